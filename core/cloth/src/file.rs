//! Cloths as they are written, under a tuning's `extensions`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tonus_core::Error;

/// The key of the cloths under a tuning's `extensions`.
pub const EXTENSION: &str = "tonus_cloth";
/// The newest format that this release reads, and the one that it writes.
pub const VERSION: u32 = 1;
const MOST_CLOTHS: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Extension<Sheets> {
    pub version: u32,
    pub cloths: Sheets,
}

/// One cloth. Lengths are metres, from its bone, along the axes that rest space has in the rest pose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    /// No other cloth of the tuning has it.
    pub name: String,
    /// What it is sewn to.
    pub bone: String,
    /// The mesh of the rig that it moves. With none, its own points are what is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<String>,
    /// Points along the seam.
    pub columns: usize,
    /// Points from the seam to the hem.
    pub rows: usize,
    /// From 0, which folds as silk does, to 1.
    pub stiffness: f32,
    /// kg/m².
    pub weight: f32,
    /// How much air it catches; 1 is a cape's usual.
    pub drag: f32,
    /// From 0 to 1: how much the air that passes it eddies.
    pub flutter: f32,
    /// How far it stays from bodies and the ground.
    pub gap: f32,
    /// sRGB.
    pub color: [u8; 3],
    /// Its shape at rest: lines across it of equally many points, from the seam to the hem.
    pub ribs: Vec<Vec<[f32; 3]>>,
    /// The two ends of the pole that it flies from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pole: Option<[[f32; 3]; 2]>,
    /// From 0, pinned at its place in the rest shape, to 1, which is what an empty map gives.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub freedom: Map,
    /// From 0, which is what an empty map gives, to 1: the share of the way from `stiffness` to 1.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub stiffening: Map,
    /// What the editor made `ribs` and `pole` from. The runtime does not read it.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub cut: Value,
}

impl Default for Sheet {
    fn default() -> Self {
        Self {
            name: String::new(),
            bone: String::new(),
            mesh: None,
            columns: 15,
            rows: 16,
            stiffness: 0.35,
            weight: 0.5,
            drag: 1.0,
            flutter: 0.5,
            gap: 0.025,
            color: [170, 28, 36],
            ribs: Vec::new(),
            pole: None,
            freedom: Map::default(),
            stiffening: Map::default(),
            cut: Value::Null,
        }
    }
}

/// Painted values in rows from the seam. It is stretched over the cloth, so it outlasts a change of resolution.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Map(pub Vec<Vec<f32>>);

impl Map {
    /// Whether nothing is painted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn at(&self, [across, along]: [f32; 2]) -> Option<f32> {
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let (row, down) = between(self.0.len().checked_sub(2)?, along);
        let [above, below] = [&self.0[row], &self.0[row + 1]].map(|values| {
            let (column, share) = between(values.len().checked_sub(2)?, across);
            Some(mix(values[column], values[column + 1], share))
        });
        Some(mix(above?, below?, down))
    }
}

/// Which of the spans up to `last` is `share` of the way along them all, and how far through it that is.
pub(crate) fn between(last: usize, share: f32) -> (usize, f32) {
    /// Of a span. Rounding must not mix a neighbour into a point that was painted 0.
    const SNAP: f32 = 1e-4;
    let place = share * (last + 1) as f32;
    let place = if (place - place.round()).abs() < SNAP { place.round() } else { place };
    let span = (place as usize).min(last);
    (span, place - span as f32)
}

impl Sheet {
    /// Per point, row by row: the share of the way along the seam, and from the seam to the hem.
    pub fn uvs(&self) -> impl Iterator<Item = [f32; 2]> + use<> {
        let (columns, rows) = (self.columns, self.rows);
        let share = |index: usize, count: usize| index as f32 / (count - 1) as f32;
        (0..columns * rows).map(move |point| [share(point % columns, columns), share(point / columns, rows)])
    }

    /// Per point. The seam's is always 0.
    pub fn freedoms(&self) -> impl Iterator<Item = f32> {
        self.uvs().map(|uv| if uv[1] == 0.0 { 0.0 } else { self.freedom.at(uv).unwrap_or(1.0) })
    }

    /// Per point.
    pub fn stiffenings(&self) -> impl Iterator<Item = f32> {
        self.uvs().map(|uv| self.stiffening.at(uv).unwrap_or(0.0))
    }
}

/// The validated cloths in the value of [`EXTENSION`].
pub fn read(extension: &Value) -> Result<Vec<Sheet>, Error> {
    let invalid = |reason: String| Error::Invalid { place: format!("extensions.{EXTENSION}"), reason };
    if let Some(found) = extension["version"].as_u64().filter(|found| *found > VERSION.into()) {
        return Err(Error::NewerVersion { found, supported: VERSION });
    }
    let Extension::<Vec<Sheet>> { cloths, .. } = Deserialize::deserialize(extension)
        .map_err(|error| invalid(format!("{error}. Correct it, or make the cloth again")))?;
    if cloths.len() > MOST_CLOTHS {
        return Err(invalid(format!("it has {} cloths, and may have {MOST_CLOTHS}", cloths.len())));
    }
    for (index, sheet) in cloths.iter().enumerate() {
        if sheet.name.is_empty() || cloths[..index].iter().any(|other| other.name == sheet.name) {
            return Err(invalid(format!("give cloth {} a name that no other has", index + 1)));
        }
        sheet.validate()?;
    }
    Ok(cloths)
}

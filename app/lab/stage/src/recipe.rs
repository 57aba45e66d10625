//! What a project saves of a stage. Lengths are in metres, and a point is `[x, z]` with the stage's middle at 0.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use std::path::PathBuf;

/// Everything that a [`Stage`](crate::Stage) is made from. Equal recipes give equal stages.
/// The default is gentle hills, with nothing drawn on them.
#[serde_with::apply(Vec => #[serde(skip_serializing_if = "Vec::is_empty")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    #[default(1)]
    pub seed: u32,
    /// A side of the square: a multiple of 64, up to 1,024.
    #[default(256)]
    pub size: u32,
    /// From the valleys to the hilltops, 0 to 300. Unused with a heightmap.
    #[default(30.0)]
    pub relief: f32,
    /// 0 is rolling, and 1 craggy. Unused with a heightmap.
    #[default(0.4)]
    pub roughness: f32,
    /// 0 to 1: how far the hills give way to a valley that winds down along X. Unused with a heightmap.
    pub valley: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heightmap: Option<Heightmap>,
    pub cliffs: Cliffs,
    /// 0 to 1: how deeply rain has cut gullies, and how many rocks it has left below them.
    #[default(0.5)]
    pub erosion: f32,
    /// 0 to 8: how thickly grass, flowers and bushes grow. At 1 there are about 0.7 to a square metre.
    #[default(1.0)]
    pub plants: f32,
    /// 0 to 1: about the share of the ground that is wooded.
    #[default(0.3)]
    pub woods: f32,
    pub escarpments: Vec<Escarpment>,
    pub lakes: Vec<Lake>,
    pub rivers: Vec<River>,
    pub roads: Vec<Road>,
    pub fences: Vec<Fence>,
    pub power_lines: Vec<PowerLine>,
    /// Oldest first.
    pub strokes: Vec<Stroke>,
}

/// A 16-bit grey PNG, stretched over the stage with its top row at -Z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heightmap {
    /// From the folder that is passed to [`Stage::generate`](crate::Stage::generate).
    pub path: PathBuf,
    /// The height of black.
    pub low: f32,
    /// The height of white.
    pub high: f32,
}

/// Where ground turns to layered rock.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Cliffs {
    /// 0 to 100: of the plateaus that the seed scatters. Unused with a heightmap.
    pub height: f32,
    /// Degrees, 20 to 90. Anything steeper is cliff.
    #[default(40.0)]
    pub slope: f32,
    /// 1 to 20: the thickness of a layer, which is the rise from one ledge to the next.
    #[default(6.0)]
    pub strata: f32,
}

/// A step in the ground along a spline: a cliff where you want one. Drawn towards +X, its high side is -Z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Escarpment {
    pub points: Vec<[f32; 2]>,
    #[default(16.0)]
    pub height: f32,
}

/// Still water in a basin of its own, as high as the lowest part of its shore.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Lake {
    pub center: [f32; 2],
    /// The shore wanders within this.
    #[default(24.0)]
    pub radius: f32,
    #[default(3.0)]
    pub depth: f32,
}

/// Water that runs from the first point to the last, and cuts through whatever rises in its way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct River {
    pub points: Vec<[f32; 2]>,
    #[default(10.0)]
    pub width: f32,
    #[default(1.6)]
    pub depth: f32,
    /// m/s in midstream where it is flat. It runs faster where it falls.
    #[default(1.5)]
    pub speed: f32,
}

/// A dirt road that evens out the ground under it, and fords any water.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Road {
    pub points: Vec<[f32; 2]>,
    #[default(5.0)]
    pub width: f32,
}

/// Posts and rails, with gaps for roads and water.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Fence {
    pub points: Vec<[f32; 2]>,
    #[default(1.15)]
    pub height: f32,
}

/// Poles that carry three wires.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct PowerLine {
    pub points: Vec<[f32; 2]>,
    #[default(8.0)]
    pub height: f32,
    /// The most from one pole to the next.
    #[default(28.0)]
    pub span: f32,
    /// How far the middle of a wire hangs below its ends.
    #[default(1.2)]
    pub sag: f32,
}

/// One drag of a brush. It acts once on each place, by its distance from the nearest part of the path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub brush: Brush,
    /// One or more, joined by straight lines.
    pub points: Vec<[f32; 2]>,
    /// 1 to 64.
    pub radius: f32,
    /// 0 to 1. At 1, the ground under the path rises or sinks by half the radius.
    pub strength: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
pub enum Brush {
    Raise,
    Lower,
    Smooth,
    /// More trees, bushes and grass, wherever they can grow.
    Plant,
    /// Fewer plants and rocks; at full strength, none.
    Clear,
}

impl Brush {
    pub const ALL: [Self; 5] = [Self::Raise, Self::Lower, Self::Smooth, Self::Plant, Self::Clear];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn moves_ground(self) -> bool {
        matches!(self, Self::Raise | Self::Lower | Self::Smooth)
    }
}

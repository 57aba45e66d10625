//! Layers: further clips and poses, laid over the game's pose before the physics follows it.

use super::ranges::{SECONDS, validate_rotation, within};
use crate::Error;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Of a layer: from its mirror image to twice itself.
pub const LAYER_WEIGHTS: RangeInclusive<f32> = -1.0..=2.0;
/// Several times what a character plays at once. Each is sampled when it is bound.
const MAX_LAYERS: usize = 256;

/// One layer. A later one lies over an earlier one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    /// What the game calls it.
    pub name: String,
    /// What it plays.
    pub source: Source,
    /// How it meets what is under it.
    pub blend: Blend,
    /// -1 to 2, unless the game gives another.
    pub weight: f32,
    /// A game parameter that multiplies the weight. It is 0 while the game does not pass it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// A game event at which it plays once. With none, it repeats for ever.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// Seconds in which it fades in after its event, and out before its end.
    pub fade_s: f32,
    /// Which bones it moves.
    pub mask: Mask,
    /// It comes after the aim, and so knocks the hands off their targets.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub over_aim: bool,
    /// It does nothing, and its clips are not needed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            name: String::new(),
            source: Source::Rest,
            blend: Blend::Override,
            weight: 1.0,
            parameter: None,
            event: None,
            fade_s: 0.05,
            mask: Mask::default(),
            over_aim: false,
            muted: false,
        }
    }
}

/// How a layer meets what is under it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Blend {
    /// Takes its place.
    Override,
    /// Adds the source's difference from a pose.
    Additive {
        /// That pose.
        base: Source,
    },
}

/// A clip or a single pose. Where a pose is needed, a clip gives its first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Source {
    /// The rest pose.
    Rest,
    /// By name.
    Clip(String),
    /// One instant of a clip.
    Frame {
        /// Its name.
        clip: String,
        /// Seconds into it.
        time_s: f32,
    },
    /// Embedded: by bone, its turn from the rest pose as a quaternion in the axes of rest space, so that a
    /// bone's own axes never matter.
    Pose(BTreeMap<String, [f32; 4]>),
}

impl Source {
    /// The clip that it needs.
    pub fn clip(&self) -> Option<&str> {
        match self {
            Self::Clip(clip) | Self::Frame { clip, .. } => Some(clip),
            Self::Rest | Self::Pose(_) => None,
        }
    }

    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        match self {
            Self::Rest | Self::Clip(_) => Ok(()),
            Self::Frame { time_s, .. } => within(&format!("{place}, time_s"), *time_s, SECONDS),
            Self::Pose(turns) => turns
                .iter()
                .try_for_each(|(bone, turn)| validate_rotation(&format!("{place}, {bone}"), *turn)),
        }
    }
}

/// The share of a layer, from 0 to 1, that each bone takes. A bone with no body and no value of its own goes with
/// the bone that it rides on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Mask {
    /// For every body that has no value of its own.
    pub all: f32,
    /// By name. Values for bones that the skeleton lacks are kept and ignored.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bones: BTreeMap<String, f32>,
}

impl Default for Mask {
    fn default() -> Self {
        Self { all: 1.0, bones: BTreeMap::new() }
    }
}

impl Mask {
    /// The share of the body on this bone.
    pub fn of(&self, bone: &str) -> f32 {
        self.bones.get(bone).copied().unwrap_or(self.all)
    }
}

pub(super) fn validate_layers(layers: &[Layer]) -> Result<(), Error> {
    within("the number of layers", layers.len() as f32, 0.0..=MAX_LAYERS as f32)?;
    for (index, layer) in layers.iter().enumerate() {
        let place = format!("layer \"{}\"", layer.name);
        let is_free = !layer.name.is_empty() && layers[..index].iter().all(|it| it.name != layer.name);
        Error::unless(is_free, &place, "the name is empty or taken. Choose another")?;
        within(&format!("{place}, weight"), layer.weight, LAYER_WEIGHTS)?;
        within(&format!("{place}, fade_s"), layer.fade_s, SECONDS)?;
        layer.source.validate(&format!("{place}, source"))?;
        if let Blend::Additive { base } = &layer.blend {
            base.validate(&format!("{place}, base"))?;
        }
        let shares = layer.mask.bones.iter().map(|(bone, share)| (bone.as_str(), *share));
        for (bone, share) in shares.chain([("all", layer.mask.all)]) {
            within(&format!("{place}, mask, {bone}"), share, 0.0..=1.0)?;
        }
    }
    Ok(())
}

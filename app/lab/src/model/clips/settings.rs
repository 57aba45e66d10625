//! What a project saves about a clip.

use crate::model::is_default;
use serde::{Deserialize, Serialize};

/// What the user has changed about a clip.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClipSettings {
    /// A new name.
    pub name: Option<String>,
    /// Seconds into the untrimmed clip. `None` is its start, or the frame after a T-pose that a converter added.
    pub start: Option<f32>,
    /// Seconds into the untrimmed clip. `None` is its end.
    pub end: Option<f32>,
    /// `None` loops a clip that ends in the pose in which it began.
    pub looped: Option<bool>,
    pub root_motion: RootMotion,
    /// Whether its turning is left out of its travel, and stays in the pose.
    pub turns_in_pose: bool,
    /// How many times as fast as it was keyed the game plays it. `None` is 1.
    pub speed: Option<f32>,
    /// Where the library lists it.
    pub group: Option<String>,
    /// The user's own tick.
    pub reviewed: bool,
}

impl ClipSettings {
    pub const SPEEDS: std::ops::RangeInclusive<f32> = 0.1..=10.0;
}

/// What becomes of the hips' travel along the floor, and of their turning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RootMotion {
    /// It stays in the pose.
    #[default]
    Kept,
    /// It moves the character's root, and the pose stays over the root.
    Extracted,
    /// The clip plays on the spot.
    Removed,
}

impl RootMotion {
    pub const ALL: [Self; 3] = [Self::Kept, Self::Extracted, Self::Removed];
}

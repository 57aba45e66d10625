//! How a character points its hands at targets.

use super::layer::Source;
use super::ranges::within;
use crate::Error;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Metres from a wrist: beyond any weapon.
const FURTHEST_MUZZLE: f32 = 1000.0;

/// The character's own left or right hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    /// On the side of +X in rest space.
    Left,
    /// On the side of -X.
    Right,
}

/// The arms that aim, the poses that they aim from, and the trunk's part.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Aim {
    /// One or both.
    pub arms: BTreeMap<Hand, AimArm>,
    /// The bones that share the trunk's turn evenly, from the waist up to the one that carries the arms.
    pub trunk: Vec<String>,
    /// 0 to 1: how much of the way to the targets the trunk turns.
    pub trunk_share: f32,
    /// The bone that looks toward the targets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// 0 to 1: how much of the rest of the way the head turns.
    pub head_share: f32,
    /// Each gives both arms, against the top of the trunk. One that is left out is generated.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub poses: BTreeMap<AimPose, Source>,
}

/// An arm's bones, each below the one before, and the line that it aims.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AimArm {
    /// The upper arm, the lower arm and the hand.
    pub bones: [String; 3],
    /// The way that the hand shoots, in rest space.
    pub barrel: [f32; 3],
    /// A point on that line, in metres from the wrist in rest space.
    #[serde(default)]
    pub muzzle: [f32; 3],
}

/// The poses that an animator may author. Left and right are the character's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum AimPose {
    /// Level and ahead.
    Front,
    /// 45° above that.
    Up,
    /// 45° below it.
    Down,
    /// 90° to the left.
    Left,
    /// 90° to the right.
    Right,
    /// 135° to the left.
    BackLeft,
    /// 135° to the right.
    BackRight,
}

impl AimPose {
    /// Every one, in the editor's order.
    pub const ALL: [Self; 7] =
        [Self::Front, Self::Up, Self::Down, Self::Left, Self::Right, Self::BackLeft, Self::BackRight];

    /// In the editor and in messages.
    pub fn label(self) -> &'static str {
        ["Front", "Up", "Down", "Left", "Right", "Back left", "Back right"][self as usize]
    }
}

impl Aim {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("aim.trunk_share", self.trunk_share, 0.0..=1.0)?;
        within("aim.head_share", self.head_share, 0.0..=1.0)?;
        for arm in self.arms.values() {
            let place = format!("aim, the arm of \"{}\"", arm.bones[2]);
            let length = glam::Vec3::from(arm.barrel).length();
            within(&format!("{place}, the barrel's length"), length, 0.01..=100.0)?;
            let reach = glam::Vec3::from(arm.muzzle).length();
            within(&format!("{place}, the muzzle's distance"), reach, 0.0..=FURTHEST_MUZZLE)?;
        }
        let place = |pose: &AimPose| format!("aim pose \"{}\"", pose.label());
        self.poses.iter().try_for_each(|(pose, source)| source.validate(&place(pose)))
    }
}

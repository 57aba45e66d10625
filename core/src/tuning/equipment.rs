//! What a character carries, and the sets that a game switches between.

use super::behaviours::is_default;
use super::hits::MOST_STRENGTH;
use super::ragdoll::Shape;
use crate::Transform;
use serde::{Deserialize, Serialize};

/// A weapon, a shield or a helmet. Its frame is that of a body: at its bone, with the axes of rest space.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// No other item has it. Unless it has a `model`, this is also the name of its mesh in the rig.
    pub name: String,
    /// The bone that carries it. The item follows that bone's keys, also where it has no body of its own.
    pub bone: String,
    /// Where that bone is in rest space.
    pub rest: [f32; 3],
    /// What it collides as.
    pub shape: Shape,
    /// Kilograms.
    pub mass: f32,
    /// A character starts without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stowed: bool,
    /// It is dropped as the character dies or goes limp.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drops_on_death: bool,
    /// The least strength of a hit that makes the character drop it, in m/s on a character 1.8 m tall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drops_at: Option<f32>,
    /// The other hand that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_hand: Option<SecondHand>,
    /// For an item that is not in the rig: from its own file, in metres and Y up, to the item's frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Transform>,
}

/// The other hand on a two-handed item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SecondHand {
    /// The hand's bone.
    pub bone: String,
    /// Where the hand always holds on, in the item's frame. With none, it stays where a clip keys it on the item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<[f32; 3]>,
}

impl Item {
    /// Whether a hit of this strength makes a character of this size drop it.
    pub(crate) fn is_dropped_by(&self, strength: f32, size: f32) -> bool {
        self.drops_at.is_some_and(|least| strength >= (least * size.sqrt()).min(MOST_STRENGTH))
    }
}

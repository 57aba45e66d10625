//! Named responses to a hit.

use super::behaviours::is_default;
use serde::{Deserialize, Serialize};

/// A push, a spell of weakness, and the way back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Reaction {
    /// The impulse, as the speed in m/s that it gives the struck body of a 1.8 m character. Stated so, it reads
    /// the same on a chest and on a hand, at any mass.
    pub impulse: f32,
    /// 0 to 1: the share of the impulse and the weakening that passes each joint.
    pub spread: f32,
    /// 0 to 1: how much of `muscle` the struck body loses.
    pub weakening: f32,
    /// 0 to 1: how much of `pin` the root body loses, so that the hips are knocked aside too.
    pub unpinning: f32,
    /// 0 to 1: the least influence of every body, so that a hit shows on a character that is all keyframes.
    pub influence: f32,
    /// Seconds at full effect.
    pub hold_s: f32,
    /// Seconds from there to no effect.
    pub recovery_s: f32,
    /// How the effect ebbs.
    pub recovery: Recovery,
    /// What becomes of its footing.
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Outcome,
    /// The speed in m/s that the whole of a 1.8 m character gains when the reaction is fired by name. A hit brings
    /// its own.
    #[serde(skip_serializing_if = "is_default")]
    pub shove: f32,
    /// The profile that fades in during the recovery, and stays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_profile: Option<String>,
    /// The character goes limp for good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collapse: Option<Collapse>,
}

impl Default for Reaction {
    fn default() -> Self {
        Self {
            impulse: 4.0,
            spread: 0.5,
            weakening: 0.5,
            unpinning: 0.0,
            influence: 1.0,
            hold_s: 0.15,
            recovery_s: 0.4,
            recovery: Recovery::Smooth,
            outcome: Outcome::Flinch,
            shove: 0.0,
            next_profile: None,
            collapse: None,
        }
    }
}

/// What a reaction does to a character's footing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The feet stay where they are.
    #[default]
    Flinch,
    /// It catches itself in steps, if the stagger behaviour is on.
    Stagger,
    /// It falls.
    KnockDown,
}

/// The curve along which a reaction ebbs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Recovery {
    /// Slow, fast, slow.
    Smooth,
    /// Most of the strength is back at once.
    Early,
    /// The weakness lingers.
    Late,
}

impl Recovery {
    /// The effect that is left when `progress`, from 0 to 1, of the recovery has passed.
    pub fn effect(self, progress: f32) -> f32 {
        let t = progress.clamp(0.0, 1.0);
        match self {
            Self::Smooth => 1.0 - t * t * (3.0 - 2.0 * t),
            Self::Early => (1.0 - t) * (1.0 - t).powi(2),
            Self::Late => 1.0 - t * t * t,
        }
    }
}

/// Going limp, some bodies before the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Collapse {
    /// By bone: the bodies that go first, usually the legs.
    #[serde(default)]
    pub first: Vec<String>,
    /// Seconds that they take, and the outside forces too.
    pub first_s: f32,
    /// Seconds that the others take.
    pub rest_s: f32,
}

//! What happens at set times: the calls that a game would make.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    /// Seconds. It takes effect in the step that starts then.
    pub time: f32,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Fires a reaction at the middle of a body.
    React {
        reaction: String,
        /// A bone's name or its role.
        bone: String,
        /// In the character's own axes: +Z is forward.
        direction: [f32; 3],
        scale: f32,
    },
    /// Switches profile.
    Profile { name: String, fade_s: f32 },
    /// Signals a game event to the rules.
    Signal { name: String },
    /// Hands over to a free ragdoll.
    Limp { fade_s: f32 },
    /// Comes back from a ragdoll, by one of two clips.
    GetUp { face_up: String, face_down: String, fade_s: f32 },
    /// Jumps the root.
    Teleport {
        by: [f32; 3],
        /// Degrees.
        yaw: f32,
    },
}

impl Action {
    /// Its kind, as a trace names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::React { .. } => "react",
            Self::Profile { .. } => "profile",
            Self::Signal { .. } => "signal",
            Self::Limp { .. } => "limp",
            Self::GetUp { .. } => "get-up",
            Self::Teleport { .. } => "teleport",
        }
    }

    /// Its numbers, for checking.
    pub(super) fn numbers(&self) -> Vec<f32> {
        match self {
            Self::React { direction, scale, .. } => [&direction[..], &[*scale]].concat(),
            Self::Profile { fade_s, .. } | Self::Limp { fade_s } | Self::GetUp { fade_s, .. } => {
                vec![*fade_s]
            }
            Self::Signal { .. } => Vec::new(),
            Self::Teleport { by, yaw } => [&by[..], &[*yaw]].concat(),
        }
    }
}

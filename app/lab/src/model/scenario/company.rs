//! Another character as it is stored, and what a grip may hold on to.

use super::{Action, Cue, RootPath};
use crate::model::is_default;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guest {
    pub name: String,
    /// Its project, or its rig for a fresh ragdoll. With none, it is this project's character.
    pub file: Option<PathBuf>,
    pub clip: Option<String>,
    pub profile: Option<String>,
    pub path: RootPath,
    pub cues: Vec<Cue>,
}

impl Guest {
    /// Whether a character that shares another's world can take a cue. Balls and orders are the first one's.
    pub fn takes(action: &Action) -> bool {
        !matches!(action, Action::Throw { .. } | Action::Order(_))
    }
}

/// A grip's other end. The body's middle goes to a point, and its surface to that of anything else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum GripOn {
    Point([f32; 3]),
    /// By name.
    Prop(String),
    Character {
        name: String,
        bone: String,
    },
}

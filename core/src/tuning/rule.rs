//! Rules that switch profiles on without the game's code knowing of them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// While `when` holds, `profile` is on, and the others of its priority are off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What switches it on.
    pub when: Trigger,
    /// The profile's name.
    pub profile: String,
    /// Seconds that it takes to fade in, and to fade out.
    pub fade_s: f32,
}

/// What a rule waits for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Trigger {
    /// Nothing: the profile is always on, as a tail's is.
    Always,
    /// A clip is playing.
    Clip {
        /// As the game names it.
        name: String,
        /// Only between these seconds of it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        range_s: Option<[f32; 2]>,
    },
    /// Any of some clips is playing.
    Clips {
        /// As the game names them.
        names: BTreeSet<String>,
    },
    /// The game has signalled an event.
    Event {
        /// As the game names it.
        name: String,
        /// How long the profile stays on.
        hold_s: f32,
    },
    /// A body presses on something.
    Contact {
        /// By bone; empty is any body.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        bodies: Vec<String>,
        /// Whether the ground counts.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ground: bool,
        /// How long the profile stays on after the contact ends.
        hold_s: f32,
    },
}

impl Trigger {
    /// The clips that it waits for.
    pub fn clips(&self) -> impl Iterator<Item = &String> {
        let (one, several) = match self {
            Self::Clip { name, .. } => (Some(name), None),
            Self::Clips { names } => (None, Some(names)),
            _ => (None, None),
        };
        one.into_iter().chain(several.into_iter().flatten())
    }
}

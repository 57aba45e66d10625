//! What went wrong, said once.

use bevy_ecs::prelude::*;
use std::collections::HashSet;

/// Different messages that one character may log, so that one with a changing number in it cannot flood the log.
const MOST_TROUBLES: usize = 64;

/// An error that the plug-in has logged, for a game that shows them in a console of its own. Nothing panics: a
/// character that cannot be simulated plays its keyframes.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trouble {
    /// The character, unless the fault is a file's.
    pub character: Option<Entity>,
    /// The cause and the remedy.
    pub message: String,
}

impl Trouble {
    pub(crate) fn logged(character: Option<Entity>, message: String) -> Self {
        tracing::error!("{message}");
        Self { character, message }
    }
}

/// One character's troubles.
#[derive(Debug, Default)]
pub(crate) struct Troubles {
    said: HashSet<String>,
    unsaid: Vec<String>,
}

impl Troubles {
    pub fn note(&mut self, trouble: impl std::fmt::Display) {
        let message = trouble.to_string();
        if self.said.len() < MOST_TROUBLES && self.said.insert(message.clone()) {
            self.unsaid.push(message);
        }
    }

    pub fn take_unsaid(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unsaid)
    }

    /// Under a new tuning, an old fault is news again.
    pub fn forget(&mut self) {
        self.said.clear();
    }
}

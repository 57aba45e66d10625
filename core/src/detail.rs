//! Levels of detail, which a game chooses by distance or importance.

use serde::{Deserialize, Serialize};

/// How much work a character gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// As the animator tuned it.
    #[default]
    Full,
    /// The same springs, hits and obstacles. While it touches nothing, its limbs may pass through each other
    /// and past their limits; in contact, it gets fewer substeps and solver passes.
    Reduced,
    /// The keyframes, at almost no cost, with its colliders out of the world. A character that is limp, released
    /// or balancing has no keys to show, and is [`Reduced`](Self::Reduced) meanwhile.
    KeysOnly,
}

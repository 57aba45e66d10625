//! What a game tells a character before each physics step.

use crate::Transform;

/// The keyframes at the **end** of the coming physics step.
#[derive(Debug, Clone, Copy)]
pub struct Step<'a> {
    pub(crate) pose: &'a [Transform],
    pub(crate) root: Transform,
    pub(crate) teleported: bool,
}

impl<'a> Step<'a> {
    /// `pose` has one transform per bone, relative to its parent. `root` places the character in the world,
    /// without scale.
    pub fn new(pose: &'a [Transform], root: Transform) -> Self {
        Self { pose, root, teleported: false }
    }

    /// Says that the root jumped here. The bodies jump with it and gain no velocity.
    #[must_use]
    pub fn teleported(mut self) -> Self {
        self.teleported = true;
        self
    }
}

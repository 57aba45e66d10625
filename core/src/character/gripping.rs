//! Holding on to a place, and letting go. Each host has its own call for holding on to a thing.

use super::Character;
use crate::{Error, Grip};

impl<Host> Character<Host> {
    /// Holds a body to a fixed place in the world, from the next step on. It replaces any grip that the body has.
    ///
    /// # Errors
    /// If no body moves the bone, a number is not finite, or the tuning has `always_full`.
    pub fn grip(&mut self, grip: Grip) -> Result<(), Error> {
        self.state.grip(&grip, None, false)
    }

    /// Ends the grip of the body that moves `bone`, if it has one.
    pub fn let_go(&mut self, bone: usize) {
        let body = self.state.binding.body_of(bone);
        self.state.grips.retain(|grip| Some(grip.body) != body);
    }

    /// The newtons on the grip of the body that moves `bone`, if it has one.
    pub fn grip_force(&self, bone: usize) -> Option<f32> {
        let body = self.state.binding.body_of(bone)?;
        self.state.grips.iter().find(|grip| grip.body == body).map(|grip| grip.force)
    }
}

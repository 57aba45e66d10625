//! What a step asks of the physics engine that holds a character's bodies.

use super::{Move, Scratch, State};
use crate::Error;
use crate::collision::pairs::Pair;
use crate::constants::FURTHEST_KEY;
use crate::math::{Rigid, Velocity};
use crate::world::World;
use glam::Vec3;

/// Whether a solver has left a body at a place that can be worked with.
pub(crate) fn is_sound(frame: &Rigid) -> bool {
    frame.position.length() < FURTHEST_KEY && frame.rotation.is_finite()
}

/// The engine solves the steps that the character's own solver does not. In the others it only shows the bodies to
/// the rest of its world.
pub(crate) trait Engine: World {
    /// After this, the other calls cannot fail.
    fn check_present(&self) -> Result<(), Error>;

    /// Looks at one body only: for a half of a step that touches none.
    fn check_world(&self) -> Result<(), Error>;

    /// Whether anything but the character can see or move its bodies.
    fn is_shared(&self) -> bool;

    /// Whether it solved the last step, or is to solve this one.
    fn is_solving(&self) -> bool;

    fn is_sleeping(&self, state: &State) -> bool;

    /// Whether it lets two bodies pass through each other.
    fn is_waived(&self, pair: Pair) -> bool;

    /// Takes the bodies out of the world.
    fn hide(&mut self) -> Result<(), Error>;

    /// Carries the bodies to `ends` during this step. They start it where they are, unless they `jump` or were
    /// hidden, and then at `starts`.
    fn show(&mut self, starts: impl Fn(usize) -> Rigid, ends: impl Fn(usize) -> Rigid, jump: bool);

    /// Stops the bodies that it shows, until they are next carried or driven.
    fn lull(&mut self);

    /// Where the centres of the bodies that it shows are, and will be if they coast for this step.
    fn trace_shown(&self, state: &State, paths: &mut Vec<[Vec3; 2]>);

    /// Takes the coming step.
    fn drive(&mut self, state: &mut State, movement: Move, scratch: &mut Scratch);

    /// A body's velocity now, if it is solving.
    fn velocity(&self, body: usize) -> Velocity;

    /// Gives the state the frames and contacts of a step that it solved. Returns whether all are numbers.
    fn read_back(&mut self, state: &mut State) -> bool;
}

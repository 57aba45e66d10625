//! From values and targets to motors, pins and velocities, and the solve that moves the bodies by them.

pub(crate) mod articulation;
pub(crate) mod at_rest;
pub(crate) mod bounce;
mod ceiling;
pub(crate) mod command;
pub(crate) mod falling;
pub(crate) mod grounding;
pub(crate) mod inertia;
pub(crate) mod launch;
pub(crate) mod solo;
mod tree;

use crate::math::{Rigid, Velocity};

/// How one body ended a step.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub frame: Rigid,
    pub velocity: Velocity,
    /// N·s from the ground.
    pub support: f32,
    pub at_limit: bool,
    pub saturated: bool,
}

//! From values and targets to motors, pins and velocities, and the solve that moves the bodies by them.

pub(crate) mod bounce;
pub(crate) mod command;
pub(crate) mod following;
pub(crate) mod general;
pub(crate) mod grip;
pub(crate) mod grounding;
pub(crate) mod inertia;
pub(crate) mod launch;
pub(crate) mod tree;

use crate::constants::FURTHEST_KEY;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Whether a solver has left a body at a place that can be worked with.
pub(crate) fn is_valid(frame: &Rigid) -> bool {
    frame.position.length() < FURTHEST_KEY && frame.rotation.is_finite()
}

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

/// How a body pressed on something else in one step.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub body: usize,
    pub other: ThingId,
    /// In the world.
    pub point: Vec3,
    /// Toward the body.
    pub normal: Vec3,
    /// N·s.
    pub impulse: f32,
    /// The obstacle's, if it is one that a falling character bounces off.
    pub restitution: Option<f32>,
}

/// What a character did to a loose body in one step.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Push {
    pub body: ThingId,
    /// The point that it acts at, in the world.
    pub center: Vec3,
    pub impulse: Impulse,
    /// The share of it that changed the body's motion. The rest bore its weight, or pressed it on something.
    pub blow: f32,
}

/// N·s and N·m·s.
pub(crate) type Impulse = Velocity;

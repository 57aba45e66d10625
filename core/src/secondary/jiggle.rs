//! Flesh on a spring, which shifts its bone and squashes it.

use super::Task;
use crate::math::{Rigid, rotate};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use glam::{Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// Hz at size 1, at the least jiggle and at the most.
const FREQUENCIES: [f32; 2] = [7.0, 2.5];
/// It bounces about three times.
const DAMPING_RATIO: f32 = 0.2;
/// Metres at size 1 that the most jiggle can go.
const TRAVEL: f32 = 0.07;
/// The share by which the most squash stretches flesh that has gone that far.
const STRETCH: f32 = 0.5;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Flesh {
    /// The middle of its body, and how that moves.
    anchor: Vec3A,
    anchor_velocity: Vec3A,
    /// Against those.
    offset: Vec3A,
    velocity: Vec3A,
    /// Whether the anchor's velocity is known.
    is_moving: bool,
    /// At the last step's start and at its end: the shift in the body's frame, and the stretch along it.
    pub shown: [(Vec3, f32); 2],
}

impl Flesh {
    pub fn turn_world(&mut self, turn: Quat) {
        for vector in [&mut self.anchor, &mut self.anchor_velocity, &mut self.offset, &mut self.velocity] {
            *vector = rotate(turn, *vector);
        }
    }

    /// `frame` is from an origin that has `moved` in this step.
    pub fn step(&mut self, task: &Task, (body, frame): (usize, &Rigid), values: &BodyValues, moved: Vec3A) {
        let (whole, seconds, jiggle) = (&task.bound.whole, task.seconds, values[Channel::Jiggle]);
        let (center, size) = (whole.bodies[body].center, whole.size);
        let anchor = Vec3A::from(frame.point(center));
        if task.restarts {
            *self = Self { anchor, ..Self::default() };
            return;
        }
        let velocity = (anchor + moved - std::mem::replace(&mut self.anchor, anchor)) / seconds;
        let gained = velocity - std::mem::replace(&mut self.anchor_velocity, velocity);
        self.velocity -= gained * f32::from(std::mem::replace(&mut self.is_moving, true));
        // Half of the spring acts on the step's end, which is stable at any rate and takes no energy.
        let turn =
            TAU * (FREQUENCIES[0] + (FREQUENCIES[1] - FREQUENCIES[0]) * jiggle) / size.sqrt() * seconds;
        let resistance = 1.0 + 2.0 * DAMPING_RATIO * turn + 0.25 * turn * turn;
        self.velocity = (self.velocity - self.offset * (turn * turn / seconds)) / resistance;
        let most = TRAVEL * size * jiggle;
        let offset = (self.offset + self.velocity * seconds).clamp_length_max(2.0 * most);
        (self.velocity, self.offset) = ((offset - self.offset) / seconds, offset);
        // It firms up toward the end of its travel, where a hard stop would show.
        let eased = offset * (most / (most * most + offset.length_squared()).sqrt().max(f32::MIN_POSITIVE));
        let shift =
            Vec3::from(rotate(frame.rotation.conjugate(), eased)) * (values[Channel::Influence] * task.shown);
        // Flesh stretches as it drops or leaves its bone, and flattens on its way back.
        let stretching = (center.normalize_or_zero() - Vec3::Y).normalize_or(Vec3::NEG_Y);
        let stretch = STRETCH * values[Channel::Squash] * shift.dot(stretching) / (TRAVEL * size);
        self.shown = [self.shown[1], (shift, stretch)];
    }
}

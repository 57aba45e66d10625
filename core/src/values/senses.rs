//! What responses follow: the root's motion, and what the game says of its clips and parameters.

use crate::Step;
use crate::constants::{SENSE_FALL_SECONDS, SENSE_RISE_SECONDS};
use crate::input::lookup;
use crate::math::{Velocity, exp};
use crate::tuning::response::Input;
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Senses {
    /// The root's, apart from its platform's.
    pub velocity: Vec3,
    speed: f32,
    acceleration: f32,
    turn_rate: f32,
}

impl Senses {
    pub fn moving_at(root: Velocity) -> Self {
        let (speed, turn_rate) = (root.linear.length(), root.angular.length().to_degrees());
        Self { velocity: root.linear, speed, acceleration: 0.0, turn_rate }
    }

    pub fn update(&mut self, root: Velocity, seconds: f32) {
        let follow = |sensed: &mut f32, now: f32, fall_seconds: f32| {
            let time = if now > *sensed { SENSE_RISE_SECONDS } else { fall_seconds };
            *sensed += (now - *sensed) * (1.0 - exp(-seconds / time));
        };
        follow(&mut self.speed, root.linear.length(), SENSE_RISE_SECONDS);
        follow(&mut self.acceleration, root.linear.distance(self.velocity) / seconds, SENSE_FALL_SECONDS);
        follow(&mut self.turn_rate, root.angular.length().to_degrees(), SENSE_FALL_SECONDS);
        self.velocity = root.linear;
    }

    /// `None` for a clip that is not playing.
    pub fn read(&self, input: &Input, step: &Step) -> Option<f32> {
        match input {
            Input::Speed => Some(self.speed),
            Input::Acceleration => Some(self.acceleration),
            Input::TurnRate => Some(self.turn_rate),
            Input::Parameter(name) => Some(lookup(step.parameters, name).unwrap_or(0.0)),
            Input::Clip(name) => lookup(step.clips, name),
        }
    }
}

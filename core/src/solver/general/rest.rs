//! Noticing that a character has come to lie still.

use super::constants::*;
use crate::binding::Binding;
use crate::buffers::Buffer;
use crate::math::{Packed, Rigid};
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rest {
    /// The bodies' frames when it last moved, from `origin`.
    frames: Vec<Packed>,
    pub(super) origin: Vec3,
    /// Since then, over the square root of its size.
    seconds: f32,
    /// Since anything but gravity acted on it, likewise.
    undisturbed: f32,
    /// Whether its centre of mass stayed high above its supports in the last substep.
    pub(super) is_propped: bool,
    /// How far its friction has set. It has at 1, and goes on to [`MOST_SETTLED`].
    pub(super) settled: f32,
}

impl Rest {
    pub(super) fn begin(&mut self, body_count: usize) {
        self.is_propped = false;
        self.frames.resize(body_count, Packed::default());
        self.seconds = 0.0;
    }

    pub fn disturb(&mut self) {
        (self.seconds, self.undisturbed, self.settled) = (0.0, 0.0, 0.0);
    }

    /// Wakes it, and leaves its friction set. Otherwise a corpse would slump when anybody came near.
    pub fn stir(&mut self) {
        self.seconds = 0.0;
    }

    /// Has its friction set at least this share of the way, as that of one which has long lain still.
    pub fn set(&mut self, share: f32) {
        (self.settled, self.undisturbed) = (self.settled.max(share * MOST_SETTLED), BUCKLING_SECONDS);
    }

    /// `speed` is that of its fastest point. Anything brisk lets go of the friction far sooner than it set.
    pub(super) fn settle(&mut self, speed: f32, is_touching: bool, size: f32, seconds: f32) {
        let (pace, seconds) = (speed / (SETTLING_SPEED * size.sqrt()), seconds / size.sqrt());
        self.undisturbed += seconds;
        let sets = is_touching && pace < 1.0 && self.undisturbed > UNSETTLED_SECONDS && !self.is_buckling();
        let rate = if sets { self.settled.max(1.0) } else { -(1.0 + self.settled) * (pace * pace).max(1.0) };
        self.settled = (self.settled + rate * seconds / SETTLING_SECONDS).clamp(0.0, MOST_SETTLED);
    }

    /// How many times their dry friction the joints have.
    pub fn grip(&self) -> f32 {
        1.0 + (SETTLED_FRICTION - 1.0) * self.settled
    }

    /// What is left of a speed at which one of its bodies is moved out of another, or back within its limit. Once it has
    /// settled, two that are wedged would otherwise keep pushing, and walk it along.
    pub(super) fn eased(&self, speed: f32) -> f32 {
        speed.min(speed * (1.0 - self.settled).max(0.0))
    }

    pub(super) fn is_buckling(&self) -> bool {
        self.is_propped && self.undisturbed < BUCKLING_SECONDS
    }

    pub fn is_still(&self) -> bool {
        self.seconds > REST_SECONDS
    }

    /// It goes by distance and not by speed, so that a tremor on the spot keeps nobody awake.
    pub(super) fn watch(&mut self, binding: &Binding, frames: &[Rigid], origin: Vec3, seconds: f32) {
        let moved = origin - self.origin;
        let allowed = REST_DISTANCE * binding.size * self.settled.max(1.0);
        let mut bodies = binding.bodies.iter().zip(frames.iter().zip(&self.frames));
        let has_moved = bodies.any(|(body, (now, then))| {
            (now.position + moved).distance(then.position) + now.angle_to(&then.get()) * body.span > allowed
        });
        if has_moved {
            self.frames.refill(frames.iter().map(|frame| Packed::from(*frame)));
            self.origin = origin;
            self.seconds = 0.0;
        } else {
            self.seconds += seconds / binding.size.sqrt();
        }
    }
}

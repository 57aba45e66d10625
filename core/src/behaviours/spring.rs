//! Quantities that ease toward a goal.

use crate::math::exp;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Metres or radians, and ten times as much a second: a spring this near to 0 is there.
const AT_REST: f32 = 3e-4;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Spring {
    pub value: Vec3,
    pub rate: Vec3,
}

impl Spring {
    /// Implicit, so that no stiffness makes it unstable. `omega` is in rad/s.
    pub fn pull(&mut self, goal: Vec3, omega: f32, damping_ratio: f32, seconds: f32) {
        let step = omega * seconds;
        self.rate =
            (self.rate + (goal - self.value) * omega * step) / (1.0 + step * (2.0 * damping_ratio + step));
        self.value += self.rate * seconds;
        if goal == Vec3::ZERO && self.value.length() < AT_REST && self.rate.length() < 10.0 * AT_REST {
            *self = Self::default();
        }
    }

    pub fn is_at_rest(&self) -> bool {
        *self == Self::default()
    }
}

/// The share of a gap that closes in `seconds`, at a rate per second.
pub(super) fn closing(rate: f32, seconds: f32) -> f32 {
    1.0 - exp(-rate * seconds)
}

/// Moves a share toward a goal, by `most` at most.
pub(super) fn approach(share: &mut f32, goal: f32, most: f32) {
    *share += (goal - *share).clamp(-most, most);
}

/// From 0 to 1 as a value goes from one end to the other, with no kink at either.
pub(super) fn between(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

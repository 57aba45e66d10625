//! The travel of a foot or hand in a cycle that is played in place.

use crate::spline::{ease, hermite};

/// A limb lands at phase 0, is carried back at the ground's speed, and returns through the air.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    /// Of the ground, in m/s.
    pub speed: f32,
    /// Of one cycle.
    pub seconds: f32,
    /// The share of the cycle for which the limb is planted.
    pub planted: f32,
    /// Where it lands, in metres along the line of travel.
    pub landing: f32,
}

impl Stride {
    /// Metres along the line of travel. The limb leaves and lands at the ground's speed, so it never skids.
    pub fn travel(&self, phase: f32) -> f32 {
        let (phase, length) = (phase.rem_euclid(1.0), self.speed * self.seconds);
        if phase <= self.planted {
            return self.landing - length * phase;
        }
        let slope = -length * (1.0 - self.planted);
        hermite(self.flight(phase), [self.landing - length * self.planted, slope], [self.landing, slope])
    }

    /// 0 while planted, rising smoothly to 1 when the share `peak` of the flight has passed.
    pub fn lift(&self, phase: f32, peak: f32) -> f32 {
        let flight = self.flight(phase);
        ease(flight, 0.0, peak) * ease(flight, 1.0, peak)
    }

    fn flight(&self, phase: f32) -> f32 {
        ((phase.rem_euclid(1.0) - self.planted) / (1.0 - self.planted)).max(0.0)
    }
}

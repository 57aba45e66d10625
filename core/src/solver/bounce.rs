//! The bounce of a whole falling character.
//!
//! A solver's restitution throws back only the body that touched, and its joints swallow that at once, so a
//! ragdoll lands dead whatever its material. This gives back the share of the whole landing instead.

use crate::constants::*;
use crate::math::exp;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The velocity, in m/s, that obstacles have taken from the character lately.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Landing {
    /// In this step, plain and weighted by restitution.
    pushed: Vec3,
    pushed_back: Vec3,
    /// Over the landing so far, without what only held the character up.
    lost: Vec3,
    stored: Vec3,
    /// m/s: the fastest that it has gone lately. Obstacles that squeeze it take more than it had.
    fastest: f32,
}

impl Landing {
    /// `velocity` is a contact's impulse over the character's mass.
    pub fn add_contact(&mut self, velocity: Vec3, restitution: f32) {
        self.pushed += velocity;
        self.pushed_back += velocity * restitution;
    }

    /// Ends a step, and returns the velocity to give back if the character has just landed.
    pub fn rebound(&mut self, velocity: Vec3, gravity: Vec3, size: f32, seconds: f32) -> Vec3 {
        let (pushed, pushed_back) = (std::mem::take(&mut self.pushed), std::mem::take(&mut self.pushed_back));
        let holding_up = (-gravity.dot(pushed.normalize_or_zero()) * seconds).max(0.0);
        let beyond_weight = (1.0 - holding_up / pushed.length().max(f32::MIN_POSITIVE)).max(0.0);
        let kept = exp(-seconds / BOUNCE_MEMORY_SECONDS);
        self.lost = self.lost * kept + pushed * beyond_weight;
        self.stored = self.stored * kept + pushed_back * beyond_weight;

        let (normal, lost) = self.lost.normalize_and_length();
        let leaving = velocity.dot(normal);
        self.fastest = velocity.length().max(self.fastest - gravity.length() * seconds);
        let arrival = (lost - leaving).min(self.fastest + gravity.length() * seconds);
        if arrival < BOUNCE_LEAST_SPEED * size.sqrt() || lost < BOUNCE_LANDED_SHARE * arrival {
            return Vec3::ZERO;
        }
        // Pushes from two sides cancel in `lost`, and not in `stored` if only one is on a bouncy body.
        let restitution = (self.stored.dot(normal) / lost).clamp(0.0, 1.0);
        *self = Self::default();
        // A nearly dead body is only cushioned, and goes on crumpling.
        normal
            * (restitution * BOUNCE_KEPT * arrival - leaving).max(0.0)
            * (restitution / BOUNCE_FULL_RESTITUTION).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_squeeze_gives_back_no_more_speed_than_the_character_had() {
        for (bouncy, dead) in [(40.0, -30.0), (400.0, 0.0)] {
            let mut landing = Landing::default();
            landing.rebound(Vec3::NEG_Y * 10.0, Vec3::ZERO, 1.0, 1.0 / 60.0);
            landing.add_contact(Vec3::Y * bouncy, 1.0);
            landing.add_contact(Vec3::Y * dead, 0.0);
            let speed = landing.rebound(Vec3::ZERO, Vec3::ZERO, 1.0, 1.0 / 60.0).y;
            assert!((8.0..=10.0).contains(&speed), "{speed} m/s");
        }
    }
}

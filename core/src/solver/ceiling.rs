//! How high a character may get. What the game or the world gives it, it keeps. Its own drives may lift it only a
//! little above its keys, or off the ground: a stiff muscle on a floor would otherwise throw it out of the level.

use crate::constants::{LOOSE_HEADROOM, PINNED_HEADROOM};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A centre of mass.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Center {
    pub position: Vec3,
    pub velocity: Vec3,
}

/// What has a say in a character's height in one step.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Footing {
    /// It is pinned toward targets that have this centre.
    Pinned(Center),
    /// Its muscles have something to push against.
    Grounded,
    /// It is in the air, has no drives, or is being moved by something else.
    Free,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ceiling {
    /// Metres against gravity: the highest that its centre of mass may coast to.
    pub height: f32,
}

impl Default for Ceiling {
    fn default() -> Self {
        Self { height: f32::MIN }
    }
}

impl Ceiling {
    /// The fastest that the centre may start this step rising, in m/s. `kick` is what the game adds to its velocity.
    pub fn top_speed(
        &mut self,
        center: Center,
        kick: Vec3,
        footing: Footing,
        gravity: Vec3,
        size: f32,
    ) -> f32 {
        let (up, pull) = (-gravity).normalize_and_length();
        let height = center.position.dot(up);
        // A ramp can turn any of its speed into height.
        let reach = |velocity: Vec3| height + velocity.length_squared() / (2.0 * pull);
        let (own, carried) = match footing {
            _ if pull == 0.0 => return f32::INFINITY,
            Footing::Pinned(target) => {
                (target.position.dot(up) + PINNED_HEADROOM * size, target.velocity.dot(up))
            }
            Footing::Grounded => (height + LOOSE_HEADROOM * size, 0.0),
            Footing::Free => {
                self.height = reach(center.velocity + kick);
                return f32::INFINITY;
            }
        };
        self.height = self.height.min(reach(center.velocity)).max(own);
        let top_speed = |ceiling: f32| carried.max(0.0) + (2.0 * pull * (ceiling - height).max(0.0)).sqrt();
        if kick != Vec3::ZERO {
            let excess = (center.velocity.dot(up) - top_speed(self.height)).max(0.0);
            self.height = self.height.max(reach(center.velocity - up * excess + kick));
        }
        top_speed(self.height)
    }
}

//! What every behaviour is told of one step, in upright space.

use super::figure::Figure;
use super::terrain::Terrain;
use crate::binding::Binding;
use crate::math::{Rigid, Velocity};
use crate::tuning::behaviours::Behaviours;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub binding: &'a Binding,
    pub settings: &'a Behaviours,
    pub figure: &'a Figure,
    pub terrain: Terrain<'a>,
    /// Each simulated body's frame and velocity at the step's start.
    pub bodies: &'a [(Rigid, Velocity)],
    pub severed: &'a [bool],
    /// The root that the keys stand on, with the displacement.
    pub root: Rigid,
    /// The game's own, apart from its platform's.
    pub root_velocity: Vec3,
    pub seconds: f32,
    /// m/s².
    pub gravity: f32,
    /// It differs with the character's seed, and from hit to hit.
    pub luck: u32,
}

impl Context<'_> {
    pub fn center(&self, body: usize) -> Vec3 {
        self.bodies[body].0.point(self.binding.bodies[body].center)
    }

    pub fn center_of_mass(&self) -> Vec3 {
        self.binding.mean_by_mass(self.severed, |body| self.center(body))
    }

    pub fn velocity(&self) -> Vec3 {
        self.binding.mean_by_mass(self.severed, |body| self.bodies[body].1.linear)
    }

    /// The step's length in a human's seconds.
    pub fn paced(&self) -> f32 {
        self.seconds / self.figure.pace
    }

    /// Metres: the most that a foot steps up or down.
    pub fn step_up(&self) -> f32 {
        self.settings.feet.step_up * self.figure.leg.max(self.figure.standing.min(self.figure.stature()))
    }

    /// From −1 to 1, and the same for the same `question` until the next hit.
    pub fn chance(&self, question: u64) -> f32 {
        // A checksum is the same in every release, as no generator promises to be. Alone it is too regular.
        let sum = crc32fast::hash(&(u64::from(self.luck) << 32 | question).to_le_bytes());
        sum.wrapping_mul(sum | 1).cast_signed() as f32 / i32::MAX as f32
    }
}

//! Pushes that are spread over time and along the skeleton, so that none whips the body that it lands on.

use crate::binding::Binding;
use crate::math::{Velocity, exp};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Seconds over which a blow is delivered.
const SECONDS: f32 = 0.1;
/// Blows at once. A further one joins the newest.
const MOST_BLOWS: usize = 4;
/// The share of the struck body's lead over the whole that passes each joint.
const SPREAD: f32 = 0.65;
/// That lead: against the blow's strength, and at most in m/s at size 1.
const LEAD: [f32; 2] = [0.8, 1.6];
/// Seconds in which earlier hits lose two thirds of their weight in choosing a reaction.
const MEMORY: f32 = 0.7;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Blow {
    body: usize,
    /// What it gives the centre of mass, in the world.
    velocity: Vec3,
    /// The share that is yet to be given.
    left: f32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Blows {
    blows: [Option<Blow>; MOST_BLOWS],
    /// m/s: the strengths of the recent hits, added up.
    pub reeling: f32,
}

impl Blows {
    pub fn are_over(&self) -> bool {
        self.blows.iter().all(Option::is_none)
    }

    pub fn add(&mut self, body: usize, velocity: Vec3) {
        let free = self.blows.iter().position(Option::is_none).unwrap_or(MOST_BLOWS - 1);
        let owed = self.blows[free].map_or(Vec3::ZERO, |blow| blow.velocity * blow.left);
        self.blows[free] = Some(Blow { body, velocity: velocity + owed, left: 1.0 });
    }

    /// Adds each body's lead over the whole to `kicks`, which leaves the centre of mass as it is. Returns what that
    /// gains in this step.
    pub fn deliver(
        &mut self,
        binding: &Binding,
        severed: &[bool],
        seconds: f32,
        kicks: &mut [Velocity],
    ) -> Vec3 {
        self.reeling *= exp(-seconds / MEMORY);
        if self.reeling < 0.01 {
            self.reeling = 0.0;
        }
        let mut whole = Vec3::ZERO;
        for slot in &mut self.blows {
            let Some(blow) = slot else { continue };
            let share = (seconds / SECONDS).min(blow.left);
            let nearness =
                |body| (0..binding.joints_between(blow.body, body)).map(|_| SPREAD).product::<f32>();
            let mean = binding.mean_by_mass(severed, |body| Vec3::splat(nearness(body))).x;
            let lead = (blow.velocity * LEAD[0]).clamp_length_max(LEAD[1] * binding.size.sqrt()) * share;
            for (body, kick) in kicks.iter_mut().enumerate().filter(|(body, _)| !severed[*body]) {
                kick.linear += lead * (nearness(body) - mean);
            }
            whole += blow.velocity * share;
            blow.left -= share;
            slot.take_if(|blow| blow.left < 1e-4);
        }
        whole
    }
}

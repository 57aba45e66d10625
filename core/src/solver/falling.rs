//! Steps a character that nothing holds, among obstacles that stand still.
//!
//! The joints are the coordinates, so they cannot open. Contacts, limits and friction enter the tree's solve as
//! firm springs, each of which remembers its last impulse and so needs less and less give to bear a load.

mod buckling;
mod constants;
mod contacts;
mod joints;
mod pairs;
mod rest;
mod work;

pub(crate) use contacts::Contact;
pub(crate) use work::Work;

use super::command::Drives;
use crate::binding::limits::LiveLimit;
use crate::collision::manifolds::Terrain;
use crate::collision::pairs::Pair;
use crate::math::{Rigid, Velocity};
use constants::{MOST_FALLING_SUBSTEPS, SUBSTEP_TURN};
use contacts::Remembered;
use glam::Vec3;
use joints::JointForces;
use rest::Rest;

/// What one step is solved from.
pub(crate) struct Task<'a> {
    pub drives: Drives<'a>,
    pub limits: &'a [Option<LiveLimit>],
    /// Its origin is the root body's place at the step's start.
    pub terrain: Terrain<'a>,
}

impl Task<'_> {
    /// This share of its mass times its height if it has a long run of joints, and otherwise no bound.
    fn long_run_share(&self, share: f32) -> f32 {
        let binding = self.drives.binding;
        if binding.has_long_run {
            share * binding.total_mass() * binding.tuning.0.ragdoll.height
        } else {
            f32::INFINITY
        }
    }
}

/// What one step leaves for the next.
#[derive(Debug, Clone, Default)]
pub(crate) struct Falling {
    joints: Vec<JointForces>,
    contacts: Vec<Remembered>,
    /// The pairs of bodies that press on each other, and how hard, in newtons.
    pressing: Vec<(Pair, f32)>,
    /// The pairs that pass through each other for now.
    pub passing: Vec<Pair>,
    /// What rounding took from the root's position. Far from the world's origin it would make a corpse twitch.
    remainder: Vec3,
    pub rest: Rest,
    /// What the bodies pressed on in the last step: one for each body and obstacle.
    pub touches: Vec<Contact>,
}

impl Falling {
    /// Forgets all earlier steps.
    pub fn begin(&mut self, body_count: usize, passing: impl Iterator<Item = Pair>) {
        self.joints.clear();
        self.joints.resize(body_count, JointForces::default());
        self.contacts.clear();
        self.contacts.reserve(4 * body_count);
        self.pressing.clear();
        self.pressing.reserve(2 * body_count);
        self.passing.clear();
        self.passing.reserve(2 * body_count);
        self.passing.extend(passing);
        self.touches.clear();
        self.touches.reserve(2 * body_count);
        self.remainder = Vec3::ZERO;
        self.rest.begin(body_count);
    }

    /// Takes a step from `starts`, whose velocities are launched, and writes how each body ends it.
    pub fn step(
        &mut self,
        task: &Task,
        starts: &[(Rigid, Velocity)],
        work: &mut Work,
        outcomes: &mut [super::Outcome],
    ) {
        let whole = task.drives.seconds;
        work.begin(task, starts, self.remainder);
        self.touches.clear();
        // In equal parts, of which a substep takes as many as its spin allows.
        let (part, mut left) = (whole / MOST_FALLING_SUBSTEPS as f32, MOST_FALLING_SUBSTEPS);
        let parts_for = |spin: f32, left: u32| {
            let substeps = (spin * part * left as f32 / SUBSTEP_TURN).ceil().clamp(1.0, left as f32);
            left.div_ceil((substeps as u32).max(1))
        };
        while left > 0 {
            let done = 1.0 - left as f32 / MOST_FALLING_SUBSTEPS as f32;
            let mut parts = parts_for(work.pace(task), left);
            // A landing shows only in the solution how fast it sets the limbs spinning.
            while work.solve(task, self, done, part * parts as f32) * part * parts as f32 > 2.0 * SUBSTEP_TURN
                && parts > 1
            {
                parts = parts.div_ceil(3);
            }
            work.advance(task, self, part * parts as f32);
            left -= parts;
        }
        self.remainder = work.finish(task, outcomes);
        self.rest.settle(work.swiftest, !self.touches.is_empty(), task.drives.binding.size, whole);
        self.rest.watch(task.drives.binding, &work.frames, task.terrain.origin, whole);
    }
}

//! Steps any character among anything.
//!
//! The joints are the coordinates, so they cannot open. Contacts, limits and friction enter the tree's solve as
//! firm springs, each of which remembers its last impulse and so needs less and less give to bear a load.

mod advancing;
mod buckling;
mod constants;
mod contact_rows;
mod contacts;
mod flight;
mod grips;
mod joint_rows;
mod joints;
mod neighbours;
mod pairs;
mod passes;
mod rest;
mod work;

pub(crate) use constants::{CALM_SPEED, DRIVEN_SUBSTEPS, SHARED_GRIP, WAKING_DISTANCE};
pub(crate) use work::Work;

use super::command::Drives;
use super::grip::Gripping;
use super::{Outcome, Push};
use crate::binding::limits::Limits;
use crate::buffers::Buffer;
use crate::collision::manifolds::Environment;
use crate::collision::pairs::Pair;
use crate::math::{Rigid, Velocity};
use constants::{MOST_SUBSTEPS, SUBSTEP_TURN};
use contacts::Remembered;
use glam::Vec3;
use joints::JointForces;
use rest::Rest;
use serde::{Deserialize, Serialize};

/// What one step is solved from.
pub(crate) struct Task<'a> {
    pub drives: Drives<'a>,
    pub limits: Limits<'a>,
    /// Its origin is the root body's place at the step's start.
    pub environment: Environment<'a>,
    /// Each body's frame at the step's start, and the velocity that it is launched with.
    pub starts: &'a [(Rigid, Velocity)],
    /// Per body, or empty: the part of that velocity which a steady force gives. All at once, a lift would take the
    /// feet off the ground for a substep, in which they would slip.
    pub efforts: &'a [Vec3],
    pub grips: &'a [Gripping],
    pub is_cut: &'a dyn Fn(usize) -> bool,
    /// Whether it is falling or lying, with nothing that holds it up or balances it.
    pub is_let_go: bool,
    pub least_substeps: u32,
}

impl Task<'_> {
    /// This share of its mass times its height if it has a long run of joints, and no firm pins or has left its keys.
    fn long_run_share(&self, share: f32) -> f32 {
        let binding = self.drives.binding;
        let is_loose = self.is_let_go || self.drives.pinning < 1.0 || self.drives.nearness < 1.0;
        if binding.has_long_run && is_loose {
            share * binding.total_mass() * binding.tuning.0.ragdoll.height
        } else {
            f32::INFINITY
        }
    }

    /// Seconds by which a spring acts ahead. The tuning's substeps set how much a driven character's springs damp.
    fn spring_lead(&self) -> f32 {
        if self.is_let_go { 0.0 } else { self.drives.seconds / self.drives.substeps as f32 }
    }
}

/// The part of a step that is being solved.
#[derive(Debug, Clone, Copy)]
struct Substep {
    /// The shares of the step that have passed at its start and at its end.
    from: f32,
    to: f32,
    seconds: f32,
}

/// What one step leaves for the next.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    joints: Vec<JointForces>,
    contacts: Vec<Remembered>,
    /// The pairs of bodies that press on each other, and how hard, in newtons.
    pressing: Vec<(Pair, f32)>,
    /// The pairs that pass through each other for now.
    pub passing: Vec<Pair>,
    /// What rounding took from the root's position. Far from the world's origin it would make a corpse twitch.
    remainder: Vec3,
    pub rest: Rest,

    /// One for each loose body that was near.
    pub pushes: Vec<Push>,
    /// Whether it ended the step pressing on itself, or on anything but the ground that it is keyed on.
    pub is_pressed: bool,
    /// The task's grips, as the step leaves them.
    pub grips: Vec<Gripping>,
}

impl Memory {
    /// Forgets all earlier steps.
    pub fn begin(&mut self, body_count: usize) {
        self.joints.clear();
        self.joints.resize(body_count, JointForces::default());
        self.contacts.make_room(body_count);
        self.pressing.make_room(body_count / 4);
        self.passing.make_room(body_count / 4);

        self.pushes.clear();
        self.remainder = Vec3::ZERO;
        self.rest.begin(body_count);
    }

    /// For a new origin.
    pub fn shift(&mut self, by: Vec3) {
        self.rest.origin += by;
    }

    /// Takes a step, and writes how each body ends it.
    pub fn step(&mut self, task: &Task, work: &mut Work, outcomes: &mut [Outcome]) {
        let whole = task.drives.seconds;
        work.begin(task, self);
        work.touches.clear();
        if task.environment.survey.has_mesh() {
            // A body rests on several triangles.
            self.contacts.reserve_exact((2 * task.starts.len()).saturating_sub(self.contacts.len()));
            work.manifolds.reserve_for_meshes();
        }
        self.grips.refill(task.grips.iter().map(|grip| Gripping { impulse: Vec3::ZERO, ..*grip }));
        // In equal parts, of which a substep takes as many as its spin allows.
        let (part, mut left) = (whole / MOST_SUBSTEPS as f32, MOST_SUBSTEPS);
        let parts_for = |spin: f32, left: u32| {
            let substeps = (spin * part * left as f32 / SUBSTEP_TURN).ceil().clamp(1.0, left as f32);
            left.div_ceil((substeps as u32).max((task.least_substeps * left).div_ceil(MOST_SUBSTEPS)))
        };
        while left > 0 {
            let done = |left: u32| 1.0 - left as f32 / MOST_SUBSTEPS as f32;
            let seconds = |parts: u32| part * parts as f32;
            let substep =
                |parts| Substep { from: done(left), to: done(left - parts), seconds: seconds(parts) };
            let mut parts = parts_for(work.fastest_spin(task), left);
            // A landing shows only in the solution how fast it sets the limbs spinning.
            while work.solve(task, self, substep(parts)) * part * parts as f32 > 2.0 * SUBSTEP_TURN
                && parts > 1
            {
                parts = parts.div_ceil(3);
            }
            work.advance(task, self, substep(parts));
            left -= parts;
        }
        work.measure_blows(task, self);
        self.remainder = work.finish(task, outcomes);
        self.rest.settle(work.fastest, !work.touches.is_empty(), task.drives.binding.size, whole);
        self.rest.watch(task.drives.binding, &work.frames[..outcomes.len()], task.environment.origin, whole);
    }
}

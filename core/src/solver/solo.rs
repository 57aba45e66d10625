//! Steps a driven character that touches nothing, without a physics engine.
//!
//! Each body first flies freely with the velocity that it was launched with. One exact solve of the whole tree
//! then closes the joints and applies the motors and pins, where an iterative solver needs many substeps and
//! passes. The springs, masses and launch are those that rapier is given, so either can take the next step.

mod spring;
mod stops;
mod work;

use super::Outcome;
use super::tree::Hold;
use crate::binding::limits::LiveLimit;
use crate::collision::Plane;
use crate::constants::SOLO_LEAST_MUSCLE;
use crate::math::Rigid;
use crate::math::Velocity;
use crate::prefetch::prefetch;
use crate::solver::command::{Drives, joint_spring};
use crate::tuning::channel::Channel;
use glam::{Vec3, Vec3A};
use spring::StepSpring;
pub(crate) use work::Work;

/// What one step is solved from.
pub(crate) struct Task<'a> {
    pub drives: Drives<'a>,
    pub limits: &'a [Option<LiveLimit>],
    pub planes: &'a [Plane],
    pub gravity: Vec3,
    /// Whether limits, the ground and the caps on the drives count.
    pub is_exact: bool,
}

/// One body from step to step.
#[derive(Debug, Clone, Copy, Default)]
struct Link {
    hold: Hold,
    motor: StepSpring,
    /// Along, and about.
    pin: Option<[StepSpring; 2]>,
    /// How far the motor, in its parent's frame, and the pin's two springs were off at the last step's start.
    errors: [Vec3A; 3],
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Solo {
    links: Vec<Link>,
    /// Whether the drives are of a kind that it can solve.
    pub is_able: bool,
    /// Whether it took the last step too.
    pub has_history: bool,
    /// Seconds until it is tried again.
    pub wait: f32,
    /// Of the last step that it took.
    pub outcomes: Vec<Outcome>,
}

impl Solo {
    pub fn new(body_count: usize) -> Self {
        Self {
            links: vec![Link::default(); body_count],
            is_able: false,
            has_history: false,
            wait: 0.0,
            outcomes: vec![Outcome::default(); body_count],
        }
    }

    pub fn prefetch(&self) {
        prefetch(&self.links);
        prefetch(&self.outcomes);
    }

    /// Call when the channel values, the masses or the step have changed.
    pub fn tune(&mut self, drives: &Drives) {
        let Drives { binding, values, inertias, seconds, substeps, .. } = *drives;
        self.is_able = drives.held && drives.hold == 1.0 && !drives.severed.contains(&true);
        for (index, (link, body)) in self.links.iter_mut().zip(&binding.bodies).enumerate() {
            let inertia = inertias[index].subtree;
            link.hold = if values[index].is_animated() { Hold::Fixed } else { Hold::of(binding, index) };
            self.is_able &= body.parent.is_none_or(|parent| match link.hold {
                // A body that hangs from an animated hand closes a loop, which a tree cannot.
                Hold::Fixed => values[parent].is_animated(),
                _ => values[index][Channel::Muscle] >= SOLO_LEAST_MUSCLE,
            });
            let muscle = joint_spring(binding, index, &values[index], inertia, Vec3::ZERO, 0.0);
            link.motor = StepSpring::new(&muscle, inertia, seconds, substeps);
            link.pin = drives.pin_springs(index).map(|[along, about]| {
                [(along, body.subtree_mass), (about, inertia)]
                    .map(|(spring, inertia)| StepSpring::new(&spring, inertia, seconds, substeps))
            });
        }
    }

    /// Takes a step from `starts`, whose joints are closed and whose velocities are launched. Returns false, and
    /// changes nothing, if rapier must take it or `is_apart` refuses the frames at its end.
    pub fn step(
        &mut self,
        task: &Task,
        starts: &[(Rigid, Velocity)],
        work: &mut Work,
        is_apart: impl FnOnce(&[(Rigid, Velocity)]) -> bool,
    ) -> bool {
        work.clear(starts.len());
        work.fly(task, &self.links, starts, !self.has_history);
        let solved = work.solve(task, &self.links, starts) && is_apart(&work.ends);
        if solved {
            self.keep(work, task.drives.seconds);
        }
        solved
    }

    fn keep(&mut self, work: &Work, seconds: f32) {
        self.has_history = true;
        for (((link, outcome), flight), &(frame, velocity)) in
            self.links.iter_mut().zip(&mut self.outcomes).zip(&work.flights).zip(&work.ends)
        {
            link.errors = flight.errors;
            *outcome = Outcome {
                frame,
                velocity,
                support: 0.0,
                at_limit: false,
                saturated: flight.pulls[0].is_spent,
            };
        }
        for stop in &work.stops {
            let (outcome, push) = (&mut self.outcomes[stop.body], stop.push(&work.nodes).max(0.0));
            match stop.plane {
                Some(_) => outcome.support += push / seconds,
                None => outcome.at_limit |= push > 0.0,
            }
        }
    }
}

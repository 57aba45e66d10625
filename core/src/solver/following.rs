//! The quick way to step a firmly pinned character that presses on nothing but the ground under its keyed feet.
//!
//! Each body first flies freely with the velocity that it was launched with. One exact solve of the whole tree
//! then closes the joints and applies the motors and pins. The springs, masses and launch are those of the
//! [general](super::general) way, so either can take the next step.

mod flight;
mod spring;
mod stops;
mod work;

use super::Outcome;
use super::tree::Hold;
use crate::binding::limits::Limits;
use crate::buffers::prefetch;
use crate::collision::Plane;
use crate::constants::FOLLOWING_LEAST_MUSCLE;
use crate::math::{Rigid, Velocity};
use crate::solver::command::Drives;
use crate::tuning::channel::Channel;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use spring::StepSpring;
pub(crate) use work::Work;

/// What one step is solved from.
pub(crate) struct Task<'a> {
    pub drives: Drives<'a>,
    pub limits: Limits<'a>,
    pub planes: &'a [Plane],
    /// Whether limits, the ground and the caps on the drives count.
    pub is_exact: bool,
}

/// One body from step to step.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Link {
    hold: Hold,
    motor: StepSpring,
    /// The part of its damping that is friction, which resists the keys' own turn too. Times the step, as the spring's is.
    friction: f32,
    /// How far the motor was off at the last step's start, in its parent's frame.
    error: Vec3,
}

/// A body's pin: along, and about.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Pin {
    body: usize,
    springs: [StepSpring; 2],
    /// How far they were off at the last step's start.
    errors: [Vec3; 2],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Following {
    links: Vec<Link>,
    /// In the order of their bodies.
    pins: Vec<Pin>,
    /// Whether the drives are of a kind that it can solve.
    pub is_able: bool,
    /// Whether it took the last step too.
    pub has_history: bool,
}

impl Following {
    pub fn new(body_count: usize) -> Self {
        Self { links: vec![Link::default(); body_count], ..Self::default() }
    }

    pub fn prefetch(&self) {
        prefetch(&self.links);
        prefetch(&self.pins);
    }

    /// Call when the channel values, the masses or the step have changed.
    pub fn tune(&mut self, drives: &Drives) {
        let Drives { binding, values, inertias, seconds, substeps, .. } = *drives;
        self.is_able = drives.pinned && drives.pinning == 1.0 && !drives.severed.contains(&true);
        for (index, body) in binding.bodies.iter().enumerate() {
            let (inertia, is_animated) = (inertias[index].subtree, values[index].is_animated());
            let hold =
                Hold::of(binding, index, is_animated, body.parent.map(|parent| self.links[parent].hold));
            let is_firm = !is_animated && values[index][Channel::Muscle] >= FOLLOWING_LEAST_MUSCLE;
            self.is_able &= matches!(hold, Hold::Fixed | Hold::Free) || is_firm;
            let link = &mut self.links[index];
            link.hold = hold;
            let muscle = drives.joint_spring(index, Vec3::ONE, 0.0);
            link.friction = muscle.damping * (1.0 - muscle.velocity.x) * seconds;
            link.motor = StepSpring::new(&muscle, inertia, seconds, substeps);
            let place = self.pins.partition_point(|pin| pin.body < index);
            let earlier =
                self.pins.get(place).is_some_and(|pin| pin.body == index).then(|| self.pins.remove(place));
            if let Some([along, about]) = drives.pin_springs(index) {
                let springs = [(along, body.subtree_mass), (about, inertia)]
                    .map(|(spring, inertia)| StepSpring::new(&spring, inertia, seconds, substeps));
                self.pins.insert(place, Pin { body: index, springs, ..earlier.unwrap_or_default() });
            }
        }
    }

    /// Takes a step from `starts`, whose joints are closed and whose velocities are launched. Returns false, and
    /// changes nothing, if it must be taken the general way, or `is_apart` refuses the frames at its end.
    pub fn step(
        &mut self,
        task: &Task,
        starts: &[(Rigid, Velocity)],
        work: &mut Work,
        outcomes: &mut [Outcome],
        is_apart: impl FnOnce(&[(Rigid, Velocity)]) -> bool,
    ) -> bool {
        work.clear(starts.len());
        work.fly(task, self, starts);
        let solved = work.solve(task, &self.links, starts) && is_apart(&work.ends);
        if solved {
            self.keep(work, outcomes, task.drives.seconds);
        }
        solved
    }

    fn keep(&mut self, work: &Work, outcomes: &mut [Outcome], seconds: f32) {
        self.has_history = true;
        for (body, (link, flight)) in self.links.iter_mut().zip(&work.flights).enumerate() {
            let ((frame, velocity), saturated) = (work.ends[body], flight.pulls[0].is_spent);
            link.error = flight.errors[0].into();
            outcomes[body] = Outcome { frame, velocity, saturated, ..Outcome::default() };
        }
        for pin in &mut self.pins {
            pin.errors = [1, 2].map(|it| work.flights[pin.body].errors[it].into());
        }
        for stop in &work.stops {
            let (outcome, push) = (&mut outcomes[stop.body], stop.push(&work.nodes).max(0.0));
            match stop.plane {
                Some(_) => outcome.support += push / seconds,
                None => outcome.at_limit |= push > 0.0,
            }
        }
    }
}

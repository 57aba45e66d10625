//! Muscles, joint friction, limits and `max_drift`.

use super::constants::*;
use super::joint_rows::{Pull, Stop};
use super::work::Work;
use super::{Memory, Task};
use crate::binding::limits::Bound;
use crate::constants::{JOINT_GRIP, STANDARD_GRAVITY};
use crate::math::{axes_of, rotate, turn_vector};
use crate::solver::tree::Hold;
use crate::tuning::channel::Channel;
use glam::{Mat3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// Those that each kind of stop has: the swing's, the twist's and that of `max_drift`.
const COORDINATES: [Vec3A; 3] = [Vec3A::new(0.0, 1.0, 1.0), Vec3A::X, Vec3A::ONE];

/// N·m in one joint in the last substep.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct JointForces {
    /// In the parent's frame.
    friction: Vec3,
    /// In the world: the force that kept the body on its keys, and the torque that did or that kept it from rolling.
    pub ties: [Vec3; 2],
    /// Of the limit, with the twist in X and the swing in Y and Z, and of `max_drift`.
    stops: [Vec3; 2],
}

impl Work {
    /// `done` is the share of the step that has passed.
    pub(super) fn tune_joints(&mut self, task: &Task, memory: &Memory, done: f32, seconds: f32) {
        let drives = &task.drives;
        self.stops.clear();
        let most_torque = task.long_run_share(LONG_RUN_TORQUE) * STANDARD_GRAVITY * drives.strength;
        if memory.rest.settled > 0.0 {
            self.resist_rolling(task, memory, seconds);
        }
        for (body, bound) in drives.binding.bodies.iter().enumerate() {
            let is_joined = matches!(self.links[body].hold, Hold::Joined | Hold::Carried);
            let Some(parent) = bound.parent.filter(|_| is_joined) else { continue };
            let (axes, forces) = (self.frames[parent].rotation, &memory.joints[body]);
            let (rotation, spin) =
                (self.joints[body], self.motions[body].angular - self.motions[parent].angular);
            let mut spring = drives.joint_spring(body, glam::Vec3::ONE, spin.length());
            spring.max_force *= drives.strength * drives.grip;
            spring.max_force = spring.max_force.min(most_torque);
            let drift = drives.drift_stop(body);
            let (mut error, mut keyed) = (Vec3A::ZERO, Vec3A::ZERO);
            if spring.stiffness > 0.0 || drift.is_some() {
                let (start, end) = (&drives.targets.start_joints[body], &drives.targets.end_joints[body]);
                error = turn_vector(rotation * start.lerp(end, done).rotation.conjugate()).into();
                keyed = (turn_vector(end.turn_from(start)) / drives.seconds).into();
            }
            let velocity = rotate(axes, keyed) * spring.velocity.x;
            let pull = Pull::new(&spring, rotate(axes, error), velocity, task.spring_lead(), seconds);
            self.pulls[body][0] = match spring.stiffness > 0.0 {
                true => pull,
                false => Pull::grip(rotate(axes, forces.friction.into()) * seconds, pull.firmness, pull.cap),
            };

            // Beyond these a stop cannot be reached within the substep.
            let near = STOP_MARGIN + (spin.length() + self.spin_margin) * seconds;
            let weight = self.weights[body].limit.min(FIRMEST_LIMIT * self.weights[body].own.min_element());
            let mut add = |kind: usize, Bound { place, most, gradients }, moving: Vec3A, cap: f32| {
                let out = place.length();
                if out + near + moving.length() * seconds < most {
                    return;
                }
                // What is outside already comes back gently.
                let undone = (OVERLAP_UNDONE * (out - most)).min(STOP_RETURN_SPIN * seconds);
                let radius = most.max(out - memory.rest.eased(undone));
                self.stops.push(Stop {
                    body,
                    kind,
                    rates: (axes_of(axes) * gradients).transpose(),
                    offset: place / seconds - moving,
                    radius: radius / seconds,
                    weight,
                    cap,
                    impulse: Vec3A::from(forces.stops[kind / 2]) * COORDINATES[kind] * seconds,
                    law: None,
                });
            };
            let bounds = task.limits.of(body).into_iter().flat_map(|limit| limit.bounds(rotation, near));
            for (kind, bound) in bounds.enumerate().filter_map(|(kind, bound)| Some((kind, bound?))) {
                add(kind, bound, Vec3A::ZERO, f32::INFINITY);
            }
            if let Some(most) = drift {
                let cap = drives.strongest_torque(body).min(most_torque) * seconds;
                add(2, Bound { place: error, most, gradients: Mat3A::IDENTITY }, keyed, cap);
            }
        }
    }

    /// Round shapes would roll on for ever.
    fn resist_rolling(&mut self, task: &Task, memory: &Memory, seconds: f32) {
        let drives = &task.drives;
        let by_body = memory.contacts.chunk_by(|a, b| a.body() == b.body());
        for loads in by_body.filter(|it| it[0].body() < task.starts.len()) {
            let (body, load) = (loads[0].body(), loads.iter().map(|it| it.force.length()).sum::<f32>());
            let lever = SETTLED_LEVER * drives.binding.size * drives.values[body][Channel::Friction].min(1.0);
            let (cap, push) = (
                load * lever * memory.rest.settled * seconds,
                Vec3A::from(memory.joints[body].ties[1]) * seconds,
            );
            let firmness = JOINT_GRIP * drives.inertias[body].subtree * seconds;
            self.pulls[body][2] = Pull::grip(push, firmness, cap);
        }
    }

    pub(super) fn keep_joints(&self, task: &Task, memory: &mut Memory, seconds: f32) {
        for (index, forces) in memory.joints.iter_mut().enumerate() {
            let dry = |pull: &Pull| if pull.is_dry { pull.push / seconds } else { Vec3A::ZERO };
            let (parent, [joint, along, about]) =
                (task.drives.binding.bodies[index].parent.unwrap_or(0), &self.pulls[index]);
            let friction = rotate(self.frames[parent].rotation.conjugate(), dry(joint));
            let force = dry(along).clamp_length_max(self.weights[index].contact * REMEMBERED_LOAD);
            *forces = JointForces {
                friction: friction.into(),
                ties: [force.into(), dry(about).into()],
                stops: [Vec3::ZERO; 2],
            };
        }
        for stop in &self.stops {
            let most = self.weights[stop.body].limit * REMEMBERED_LOAD / task.drives.binding.size;
            memory.joints[stop.body].stops[stop.kind / 2] +=
                Vec3::from((stop.impulse / seconds).clamp_length_max(most));
        }
    }
}

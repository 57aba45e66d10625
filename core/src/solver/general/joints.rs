//! Muscles, joint friction, limits and `max_drift`.

use super::constants::*;
use super::work::Work;
use super::{Memory, Task};
use crate::constants::{JOINT_GRIP, STANDARD_GRAVITY};
use crate::math::{axes_of, rotate, turn_vector};
use crate::solver::command::{Spring, joint_spring};
use crate::solver::tree::{Hold, Node, diagonal, outer};
use crate::tuning::channel::Channel;
use glam::{Mat3A, Vec3A};
use serde::{Deserialize, Serialize};

/// N·m in one joint in the last substep.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct JointForces {
    /// In the parent's frame.
    friction: Vec3A,
    /// In the world: the force that held the body on its keys, and the torque that did or that kept it from rolling.
    pub ties: [Vec3A; 2],
    /// Of the swing's stop, the twist's and that of `max_drift`, each in its own coordinates.
    stops: [Vec3A; 3],
}

/// A capped spring and damper. Its impulse is `push` − `firmness` · the rate of what it acts on.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pull {
    push: Vec3A,
    firmness: f32,
    cap: f32,
    /// The share of that which keeps it under its cap.
    share: f32,
    /// Whether it is friction, whose push is its own last impulse.
    is_dry: bool,
    /// The rate that a dry one holds to.
    goal: Vec3A,
}

impl Pull {
    /// `error` is how far it is off, and the spring's velocity is in the same axes. It acts on the error `lead` seconds ahead.
    pub fn new(spring: &Spring, error: Vec3A, velocity: Vec3A, lead: f32, seconds: f32) -> Self {
        let (stiffness, damping) = (spring.stiffness * seconds, spring.damping + spring.stiffness * lead);
        let firmness = (damping * seconds).max(LEAST_IMPLICIT_SHARE * stiffness * seconds);
        Self {
            push: velocity * firmness - error * stiffness,
            firmness,
            cap: spring.max_force * seconds,
            share: 1.0,
            ..Self::default()
        }
    }

    /// Dry friction, which last gave this `push`.
    pub fn grip(push: Vec3A, firmness: f32, cap: f32) -> Self {
        Self { push: push.clamp_length_max(cap), firmness, cap, share: 1.0, is_dry: true, goal: Vec3A::ZERO }
    }

    pub fn toward(self, goal: Vec3A) -> Self {
        Self { goal, ..self }
    }

    /// How far a rate is from one that a dry pull could still hold it to.
    pub fn shortfall(&self, rate: Vec3A) -> f32 {
        if self.is_dry && self.share == 1.0 { rate.distance(self.goal) } else { 0.0 }
    }

    pub fn judge(&mut self, rate: Vec3A, learns: bool) {
        let rate = rate - self.goal;
        if learns && self.is_dry {
            self.push = ((self.push - rate * self.firmness) * self.share).clamp_length_max(self.cap);
        }
        let wanted = self.push - rate * self.firmness;
        let strongest = if self.is_dry { wanted.length() } else { wanted.abs().max_element() };
        self.share = if strongest > self.cap { self.cap / strongest } else { 1.0 };
    }

    pub fn add_to(&self, matrix: &mut Mat3A, push: &mut Vec3A) {
        *matrix += diagonal(self.firmness * self.share);
        *push += (self.push + self.goal * self.firmness) * self.share;
    }

    pub fn is_spent(&self) -> bool {
        !self.is_dry && self.share < 1.0
    }
}

/// Keeps one, two or three coordinates of a joint within a ball. All is in rad/s: angles are over the substep.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stop {
    pub body: usize,
    /// Its place in [`JointForces::stops`].
    kind: usize,
    /// Each column is how fast the joint's spin changes one coordinate.
    gradients: Mat3A,
    /// Where the coordinates end up without any spin.
    offset: Vec3A,
    radius: f32,
    weight: f32,
    cap: f32,
    impulse: Vec3A,
    /// In this pass, if it is active: its impulse is the first less the second times the coordinates' rates.
    law: Option<(Vec3A, Mat3A)>,
}

pub(super) fn joint_spin(nodes: &[Node], body: usize) -> Vec3A {
    nodes[body].turn - nodes[nodes[body].parent].turn
}

impl Stop {
    /// Returns how far the last solution is beyond it, unless it has given all that it may.
    pub fn judge(&mut self, nodes: &[Node], learns: bool) -> f32 {
        let rates = self.gradients.transpose() * joint_spin(nodes, self.body);
        let beyond = |impulse: Vec3A| {
            let (way, length) = (self.offset + rates - impulse / self.weight).normalize_and_length();
            (length > self.radius).then_some((way, length - self.radius, length))
        };
        if learns && self.law.is_some() {
            let impulse =
                beyond(self.impulse).map(|(way, excess, _)| way * -(excess * self.weight).min(self.cap));
            self.impulse = impulse.unwrap_or_default();
        }
        self.law = beyond(self.impulse).map(|(way, excess, length)| {
            let weight = self.weight.min(self.cap / excess);
            let across = weight * excess / length;
            let firmness = diagonal(across) + outer(way * (weight - across), way);
            (firmness * rates - way * (weight * excess), firmness)
        });
        if self.cap.is_finite() { 0.0 } else { (self.offset + rates).length() - self.radius }
    }

    pub fn add_to(&self, nodes: &mut [Node]) {
        if let Some((push, firmness)) = self.law {
            nodes[self.body].joint += self.gradients * firmness * self.gradients.transpose();
            nodes[self.body].joint_torque += self.gradients * push;
        }
    }

    pub fn is_leant_on(&self) -> bool {
        self.kind < 2 && self.impulse != Vec3A::ZERO
    }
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
            let mut spring = joint_spring(
                drives.binding,
                body,
                &drives.values[body],
                drives.inertias[body].subtree,
                glam::Vec3::ONE,
                spin.length(),
            );
            spring.max_force *= drives.strength * drives.grip;
            spring.max_force = spring.max_force.min(most_torque);
            let drift = drives.drift_stop(body);
            let (mut error, mut keyed) = (Vec3A::ZERO, Vec3A::ZERO);
            if spring.stiffness > 0.0 || drift.is_some() {
                let (start, end) = (&drives.targets.start_joints[body], &drives.targets.end_joints[body]);
                error = turn_vector(rotation * start.lerp(end, done).rotation.conjugate()).into();
                keyed = (turn_vector(end.turn_from(start)) / drives.seconds).into();
            }
            let pull = Pull::new(
                &spring,
                rotate(axes, error),
                rotate(axes, keyed) * spring.velocity.x,
                task.spring_lead(),
                seconds,
            );
            self.pulls[body][0] = match spring.stiffness > 0.0 {
                true => pull,
                false => Pull::grip(rotate(axes, forces.friction) * seconds, pull.firmness, pull.cap),
            };

            // Beyond these a stop cannot be reached within the substep.
            let near = STOP_MARGIN + (spin.length() + self.spin_margin) * seconds;
            let weight = self.weights[body].limit.min(FIRMEST_LIMIT * self.weights[body].own.min_element());
            let mut add =
                |kind: usize, gradients: Mat3A, place: Vec3A, most: f32, moving: Vec3A, cap: f32| {
                    let out = place.length();
                    if out + near + moving.length() * seconds < most {
                        return;
                    }
                    // What is outside already comes back gently.
                    let radius = most.max(
                        out - memory
                            .rest
                            .eased((OVERLAP_UNDONE * (out - most)).min(STOP_RETURN_SPIN * seconds)),
                    );
                    self.stops.push(Stop {
                        body,
                        kind,
                        gradients: axes_of(axes) * gradients,
                        offset: place / seconds - moving,
                        radius: radius / seconds,
                        weight,
                        cap,
                        impulse: forces.stops[kind] * seconds,
                        law: None,
                    });
                };
            for (kind, bound) in task.limits[body].iter().flat_map(|limit| limit.bounds(rotation)).enumerate()
            {
                add(kind, bound.gradients, bound.place, bound.most, Vec3A::ZERO, f32::INFINITY);
            }
            if let Some(most) = drift {
                add(
                    2,
                    Mat3A::IDENTITY,
                    error,
                    most,
                    keyed,
                    drives.strongest_torque(body).min(most_torque) * seconds,
                );
            }
        }
    }

    /// Round shapes would roll on for ever.
    fn resist_rolling(&mut self, task: &Task, memory: &Memory, seconds: f32) {
        let drives = &task.drives;
        for loads in
            memory.contacts.chunk_by(|a, b| a.body == b.body).filter(|it| it[0].body < task.starts.len())
        {
            let (body, load) = (loads[0].body, loads.iter().map(|it| it.force.length()).sum::<f32>());
            let lever = SETTLED_LEVER * drives.binding.size * drives.values[body][Channel::Friction].min(1.0);
            let (cap, push) =
                (load * lever * memory.rest.settled * seconds, memory.joints[body].ties[1] * seconds);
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
            *forces = JointForces { friction, ties: [force, dry(about)], stops: [Vec3A::ZERO; 3] };
        }
        for stop in &self.stops {
            let most = self.weights[stop.body].limit * REMEMBERED_LOAD / task.drives.binding.size;
            memory.joints[stop.body].stops[stop.kind] = (stop.impulse / seconds).clamp_length_max(most);
        }
    }
}

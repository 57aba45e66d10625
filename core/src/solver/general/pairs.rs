//! Contacts between a character's own bodies, and with loose ones. The tree cannot hold what joins two of its nodes, so
//! each is an impulse that the solved tree answers.

use super::constants::*;
use super::contacts::{Law, least_speed};
use super::work::Work;
use super::{Memory, Task};
use crate::collision::pairs::{Pair, are_within};
use crate::constants::KEYED_OVERLAP_MARGIN;
use crate::solver::tree::{Node, Response};
use crate::tuning::file::SelfCollision;
use glam::Vec3A;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    /// It parts two of the character's bodies.
    Own,
    /// It parts a body from a loose one, for the contact at this place.
    Loose(usize),
    /// It is that contact's friction along one axis, and comes this many rows after the one that parts them.
    Friction(usize, usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    role: Role,
    pair: Pair,
    /// Per body: the force and the torque of a unit of impulse. A body that a passenger presses on feels none of it.
    pushes: [(Vec3A, Vec3A); 2],
    is_felt: [bool; 2],
    least: f32,
    weight: f32,
    /// N·s.
    pressure: f32,
    /// In this pass, once it is known: how fast a unit of impulse parts them.
    yielding: Option<f32>,
}

impl Row {
    fn sides(&self) -> impl Iterator<Item = (usize, (Vec3A, Vec3A))> {
        [0, 1].into_iter().filter(|&side| self.is_felt[side]).map(|side| (self.pair[side], self.pushes[side]))
    }

    pub fn add_to(&mut self, nodes: &mut [Node]) {
        for (body, (force, torque)) in self.sides() {
            nodes[body].force += force * self.pressure;
            nodes[body].torque += torque * self.pressure;
        }
        self.yielding = None;
    }

    fn parting(&self, motion: impl Fn(usize) -> (Vec3A, Vec3A)) -> f32 {
        let of = |side: usize| {
            let ((shift, turn), (force, torque)) = (motion(self.pair[side]), self.pushes[side]);
            shift.dot(force) + turn.dot(torque)
        };
        of(0) + of(1)
    }

    fn push(&self, nodes: &[Node], response: &mut Response, impulse: f32) {
        self.sides().for_each(|(body, (force, torque))| {
            response.push(nodes, body, force * impulse, torque * impulse)
        });
    }
}

impl Work {
    /// Lets through the pairs that the keys put inside each other, until they part.
    pub(super) fn update_passing(&mut self, task: &Task, memory: &mut Memory) {
        let (binding, drives) = (task.drives.binding, &task.drives);
        if binding.tuning.0.solver.self_collision != SelfCollision::UnlessKeyed {
            return;
        }
        memory.passing.retain(|&pair| are_within(binding, pair, |body| self.frames[body], 0.0));
        let is_driven = |body: usize| !drives.values[body].is_limp();
        if (0..binding.bodies.len()).any(is_driven) {
            let keyed = |body: usize| drives.targets.end[body];
            self.sleeves.place(binding, keyed);
            for pair in binding.colliding_pairs() {
                if self.sleeves.are_within(binding, pair, keyed, KEYED_OVERLAP_MARGIN * binding.size)
                    && pair.into_iter().all(is_driven)
                    && !memory.passing.contains(&pair)
                {
                    memory.passing.push(pair);
                }
            }
        }
    }

    pub(super) fn find_pairs(&mut self, task: &Task, memory: &Memory, seconds: f32) {
        let binding = task.drives.binding;
        self.pairs.clear();
        self.sleeves.place(binding, |body| self.frames[body]);
        let widest = CONTACT_MARGIN * binding.size + 2.0 * self.swiftest_limb * seconds;
        for pair in binding.colliding_pairs().filter(|&pair| !self.sleeves.are_far(pair, widest)) {
            let [first, second] = pair.map(|body| &self.motions[body]);
            let turning: f32 = pair
                .iter()
                .map(|&body| self.motions[body].angular.length() * binding.bodies[body].reach)
                .sum();
            let margin =
                CONTACT_MARGIN * binding.size + (first.linear.distance(second.linear) + turning) * seconds;
            if memory.passing.contains(&pair)
                || pair.iter().all(|&body| task.drives.values[body].is_animated())
            {
                continue;
            }
            let Some(gap) = self.sleeves.gap(binding, pair, &self.frames, margin) else { continue };
            let push = |body: usize, normal: Vec3A| {
                (normal, Vec3A::from(gap.point - self.frames[body].position).cross(normal))
            };
            let rides = pair.map(|body| binding.bodies[body].passenger);
            self.pairs.push(Row {
                role: Role::Own,
                pair,
                pushes: [push(pair[0], (-gap.normal).into()), push(pair[1], gap.normal.into())],
                is_felt: [rides[0] || !rides[1], rides[1] || !rides[0]],
                least: memory.rest.eased(least_speed(gap.distance, binding.size, seconds)),
                weight: self.weights[pair[0]].contact.min(self.weights[pair[1]].contact),
                pressure: memory
                    .pressing
                    .iter()
                    .find(|(known, _)| *known == pair)
                    .map_or(0.0, |(_, force)| force * seconds),
                yielding: None,
            });
        }
    }

    /// Adds three rows for each contact with a loose body.
    pub(super) fn pair_with_loose(&mut self, task: &Task) {
        for (place, contact) in self.contacts.iter().enumerate() {
            let Law::Paired(node) = contact.law else { continue };
            let (at, arm) = (contact.at, self.arm_on(node, contact));
            let (first, second) = at.normal.any_orthonormal_pair();
            let axes = [
                (Role::Loose(place), at.normal, contact.least, contact.pressure),
                (Role::Friction(place, 1), first, 0.0, contact.grip.dot(first)),
                (Role::Friction(place, 2), second, 0.0, contact.grip.dot(second)),
            ];
            self.pairs.extend(axes.map(|(role, axis, least, pressure)| Row {
                role,
                pair: [at.body, node],
                pushes: [(axis, at.arm.cross(axis)), (-axis, axis.cross(arm))],
                is_felt: [true, !task.drives.binding.bodies[at.body].passenger],
                least,
                weight: self.weights[at.body].contact,
                pressure,
                yielding: None,
            }));
        }
    }

    /// Corrects a solution, which has had the pairs' impulses so far. Returns the most that a contact with a loose
    /// body was off before the last correction, in m/s.
    pub(super) fn part_pairs(&mut self) -> f32 {
        let (nodes, response, mut off) = (&mut self.nodes, &mut self.response, 0.0_f32);
        let as_solved = |nodes: &[Node], row: &Row| row.parting(|body| (nodes[body].shift, nodes[body].turn));
        let is_idle = |row: &Row| {
            row.pressure == 0.0
                && (matches!(row.role, Role::Friction(..)) || as_solved(nodes, row) >= row.least)
        };
        if self.pairs.iter().all(is_idle) {
            return 0.0;
        }
        response.clear(nodes.len());
        for _ in 0..PAIR_SWEEPS {
            off = 0.0;
            for index in 0..self.pairs.len() {
                let grip = match self.pairs[index].role {
                    Role::Friction(contact, after) => {
                        Some(self.contacts[contact].friction * self.pairs[index - after].pressure)
                    }
                    _ => None,
                };
                let row = &mut self.pairs[index];
                let solved = as_solved(nodes, row);
                if row.pressure == 0.0
                    && grip.map_or(solved >= row.least && row.role == Role::Own, |grip| grip == 0.0)
                {
                    continue;
                }
                let answered = row.parting(|body| response.motion(nodes, body));
                if row.pressure == 0.0 && grip.is_none() && solved + answered >= row.least {
                    continue;
                }
                // A trial push finds how they yield, and is taken back with the true one.
                let trial = if row.yielding.is_none() { row.weight * 1e-3 } else { 0.0 };
                let yielding = row.yielding.unwrap_or_else(|| {
                    row.push(nodes, response, trial);
                    ((row.parting(|body| response.motion(nodes, body)) - answered) / trial).max(0.0)
                        + row.weight.recip()
                });
                let wanted = row.pressure + (row.least - solved - answered) / yielding;
                let change = grip.map_or(wanted.max(0.0), |grip| wanted.min(grip).max(-grip)) - row.pressure;
                if matches!(row.role, Role::Loose(_)) {
                    off = off.max((change * yielding).abs());
                }
                row.push(nodes, response, change - trial);
                (row.pressure, row.yielding) = (row.pressure + change, Some(yielding));
            }
        }
        response.add_to(nodes);
        off
    }

    pub(super) fn keep_pairs(&mut self, memory: &mut Memory, seconds: f32) {
        memory.pressing.clear();
        for row in &self.pairs {
            match row.role {
                Role::Own => {}
                Role::Loose(contact) => {
                    (self.contacts[contact].pressure, self.contacts[contact].grip) =
                        (row.pressure, Vec3A::ZERO)
                }
                Role::Friction(contact, _) => self.contacts[contact].grip += row.pushes[0].0 * row.pressure,
            }
        }
        let pressing = self.pairs.iter().filter(|row| row.role == Role::Own && row.pressure > 0.0);
        memory.pressing.extend(
            pressing.map(|row| (row.pair, (row.pressure / seconds).min(row.weight * REMEMBERED_LOAD))),
        );
    }
}

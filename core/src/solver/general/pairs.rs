//! Contacts between a character's own bodies, and with loose ones. The tree cannot hold what joins two of its nodes, so
//! each is an impulse that the solved tree answers.

use super::constants::*;
use super::contact_rows::{Law, PairRow, Role, least_speed};
use super::work::Work;
use super::{Memory, Task};
use crate::buffers::Buffer;
use crate::collision::pairs::are_within;
use crate::constants::{HULL_SKIN, KEYED_OVERLAP_MARGIN};
use crate::solver::tree::Node;
use glam::Vec3A;

impl Work {
    /// Lets through the pairs that the keys put inside each other, until they part.
    pub(super) fn update_passing(&mut self, task: &Task, memory: &mut Memory) {
        let (binding, drives) = (task.drives.binding, &task.drives);
        if !binding.allows_keyed_overlaps() {
            return;
        }
        memory.passing.retain(|&pair| are_within(binding, pair, |body| self.frames[body], 0.0));
        let is_driven = |body: usize| !drives.values[body].is_limp();
        if (0..binding.bodies.len()).any(is_driven) {
            let margin = KEYED_OVERLAP_MARGIN * binding.size;
            for pair in self.capsules.pairs_within(binding, |body| drives.targets.end[body], margin) {
                if pair.into_iter().all(is_driven) && !memory.passing.contains(&pair) {
                    memory.passing.push(pair);
                }
            }
        }
    }

    pub(super) fn find_pairs(&mut self, task: &Task, memory: &Memory, seconds: f32) {
        let binding = task.drives.binding;
        self.pairs.clear();
        self.capsules.place(binding, |body| self.frames[body]);
        let widest = CONTACT_MARGIN * binding.size + 2.0 * self.fastest_limb * seconds;
        for place in 0..self.capsules.find_near(binding, widest + HULL_SKIN * binding.size) {
            let pair = self.capsules.near(place);
            let [first, second] = pair.map(|body| &self.motions[body]);
            let turning = |&body: &usize| self.motions[body].angular.length() * binding.bodies[body].reach;
            let closing = first.linear.distance(second.linear) + pair.iter().map(turning).sum::<f32>();
            let margin = CONTACT_MARGIN * binding.size + closing * seconds;
            let are_animated = pair.iter().all(|&body| task.drives.values[body].is_animated());
            if are_animated || memory.passing.contains(&pair) {
                continue;
            }
            let Some(gap) = self.capsules.gap(binding, pair, &self.frames, margin) else { continue };
            let push = |body: usize, normal: Vec3A| {
                (normal, Vec3A::from(gap.point - self.frames[body].position).cross(normal))
            };
            let rides = pair.map(|body| binding.bodies[body].passenger);
            let remembered = memory.pressing.iter().find(|(known, _)| *known == pair);
            self.pairs.push(PairRow {
                role: Role::Own,
                pair,
                pushes: [push(pair[0], (-gap.normal).into()), push(pair[1], gap.normal.into())],
                is_felt: [rides[0] || !rides[1], rides[1] || !rides[0]],
                least: memory.rest.eased(least_speed(gap.distance, binding.size, seconds)),
                weight: self.weights[pair[0]].contact.min(self.weights[pair[1]].contact),
                pressure: remembered.map_or(0.0, |(_, force)| force * seconds),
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
            self.pairs.extend(axes.map(|(role, axis, least, pressure)| PairRow {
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
    pub(super) fn separate_pairs(&mut self) -> f32 {
        let (nodes, response, mut off) = (&mut self.nodes, &mut self.response, 0.0_f32);
        let as_solved = |nodes: &[Node], row: &PairRow| {
            row.separating_speed(|body| (nodes[body].shift, nodes[body].turn))
        };
        let is_idle = |row: &PairRow| {
            row.pressure == 0.0
                && !matches!(row.role, Role::Grip(..))
                && (matches!(row.role, Role::Friction(..)) || as_solved(nodes, row) >= row.least)
        };
        if self.pairs.iter().all(is_idle) {
            return 0.0;
        }
        response.clear(nodes.len());
        let has_loose = self.pairs.last().is_some_and(|row| row.role != Role::Own);
        for _ in 0..PAIR_SWEEPS[usize::from(has_loose)] {
            off = 0.0;
            for index in 0..self.pairs.len() {
                let grip = match self.pairs[index].role {
                    Role::Friction(contact, after) => {
                        Some(self.contacts[contact].friction * self.pairs[index - after].pressure)
                    }
                    Role::Grip(_, cap) => Some(cap),
                    _ => None,
                };
                let row = &mut self.pairs[index];
                let solved = as_solved(nodes, row);
                if row.pressure == 0.0
                    && grip.map_or(solved >= row.least && row.role == Role::Own, |grip| grip == 0.0)
                {
                    continue;
                }
                let answered = row.separating_speed(|body| response.motion(nodes, body));
                if row.pressure == 0.0 && grip.is_none() && solved + answered >= row.least {
                    continue;
                }
                // A trial push finds how they yield, and is taken back with the true one.
                let trial = if row.yielding.is_none() { row.weight * 1e-3 } else { 0.0 };
                let yielding = row.yielding.unwrap_or_else(|| {
                    row.push(nodes, response, trial);
                    ((row.separating_speed(|body| response.motion(nodes, body)) - answered) / trial).max(0.0)
                        + row.weight.recip()
                });
                let wanted = row.pressure + (row.least - solved - answered) / yielding;
                let change = grip.map_or(wanted.max(0.0), |grip| wanted.min(grip).max(-grip)) - row.pressure;
                if matches!(row.role, Role::Loose(_) | Role::Grip(..)) {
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
        for row in &self.pairs {
            match row.role {
                Role::Own | Role::Grip(..) => {}
                Role::Loose(contact) => {
                    (self.contacts[contact].pressure, self.contacts[contact].grip) =
                        (row.pressure, Vec3A::ZERO)
                }
                Role::Friction(contact, _) => self.contacts[contact].grip += row.pushes[0].0 * row.pressure,
            }
        }
        let pressing = self.pairs.iter().filter(|row| row.role == Role::Own && row.pressure > 0.0);
        let force = |row: &PairRow| (row.pressure / seconds).min(row.weight * REMEMBERED_LOAD);
        memory.pressing.refill(pressing.map(|row| (row.pair, force(row))));
    }
}

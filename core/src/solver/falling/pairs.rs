//! Contacts between a character's own bodies. They close loops, which the tree cannot hold, so each is an impulse
//! that the solved tree answers.

use super::constants::*;
use super::contacts::least_speed;
use super::work::Work;
use super::{Falling, Task};
use crate::collision::pairs::{Pair, are_within};
use crate::constants::KEYED_OVERLAP_MARGIN;
use crate::solver::tree::{Node, Response};
use crate::tuning::file::SelfCollision;
use glam::Vec3A;

#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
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
    pub(super) fn update_passing(&mut self, task: &Task, memory: &mut Falling) {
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

    pub(super) fn find_pairs(&mut self, task: &Task, memory: &Falling, seconds: f32) {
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
            if memory.passing.contains(&pair) {
                continue;
            }
            let Some(gap) = self.sleeves.gap(binding, pair, &self.frames, margin) else { continue };
            let push = |body: usize, normal: Vec3A| {
                (normal, Vec3A::from(gap.point - self.frames[body].position).cross(normal))
            };
            let rides = pair.map(|body| binding.bodies[body].passenger);
            self.pairs.push(Row {
                pair,
                pushes: [push(pair[0], (-gap.normal).into()), push(pair[1], gap.normal.into())],
                is_felt: [rides[0] || !rides[1], rides[1] || !rides[0]],
                least: least_speed(gap.distance, binding.size, seconds),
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

    /// Corrects a solution, which has had the pairs' impulses so far.
    pub(super) fn part_pairs(&mut self) {
        let (nodes, response) = (&mut self.nodes, &mut self.response);
        let as_solved = |nodes: &[Node], row: &Row| row.parting(|body| (nodes[body].shift, nodes[body].turn));
        if self.pairs.iter().all(|row| row.pressure == 0.0 && as_solved(nodes, row) >= row.least) {
            return;
        }
        response.clear(nodes.len());
        for _ in 0..PAIR_SWEEPS {
            for row in &mut self.pairs {
                let solved = as_solved(nodes, row);
                if row.pressure == 0.0 && solved >= row.least {
                    continue;
                }
                let answered = row.parting(|body| response.motion(nodes, body));
                // A trial push finds how they yield, and is taken back with the true one.
                let trial = if row.yielding.is_none() { row.weight * 1e-3 } else { 0.0 };
                let yielding = row.yielding.unwrap_or_else(|| {
                    row.push(nodes, response, trial);
                    ((row.parting(|body| response.motion(nodes, body)) - answered) / trial).max(0.0)
                        + row.weight.recip()
                });
                let change = ((row.least - solved - answered) / yielding).max(-row.pressure);
                row.push(nodes, response, change - trial);
                (row.pressure, row.yielding) = (row.pressure + change, Some(yielding));
            }
        }
        response.add_to(nodes);
    }

    pub(super) fn keep_pairs(&self, memory: &mut Falling, seconds: f32) {
        memory.pressing.clear();
        let pressing = self.pairs.iter().filter(|row| row.pressure > 0.0);
        memory.pressing.extend(
            pressing.map(|row| (row.pair, (row.pressure / seconds).min(row.weight * REMEMBERED_LOAD))),
        );
    }
}

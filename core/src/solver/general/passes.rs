//! One substep: the passes that find the velocities.

use super::constants::*;
use super::joint_rows::joint_spin;
use super::work::{Motion, Work};
use super::{Memory, Substep, Task};
use crate::buffers::Buffer;
use crate::solver::tree::{self, Node};
use glam::Vec3A;

impl Work {
    /// rad/s: the fastest spin. Speed counts too where an obstacle is not one flat face, whose points would go stale.
    pub(super) fn fastest_spin(&self, task: &Task) -> f32 {
        let is_rough = task.environment.survey.obstacles.iter().any(|obstacle| obstacle.flat.is_none());
        let per_metre = f32::from(is_rough) * SUBSTEP_TURN / (SUBSTEP_TRAVEL * task.drives.binding.size);
        let squared = |motion: &Motion| {
            motion.angular.length_squared().max((motion.linear * per_metre).length_squared())
        };
        self.motions[..task.starts.len()].iter().map(squared).fold(0.0, f32::max).sqrt()
    }

    /// Finds the velocities for a substep, and changes nothing else. Returns the fastest spin among them.
    pub(super) fn solve(&mut self, task: &Task, memory: &mut Memory, substep: Substep) -> f32 {
        let seconds = substep.seconds;
        self.fly(task, memory, substep);
        self.fly_neighbours(task, substep);
        if substep.from == 0.0 {
            self.update_passing(task, memory);
        }
        if task.is_let_go && memory.rest.is_buckling() {
            self.buckle(task, memory, seconds);
        }
        self.tune_joints(task, memory, substep.from, seconds);
        self.find_pairs(task, memory, seconds);
        self.find_contacts(task, memory, substep);
        self.pair_with_loose(task);
        self.tune_grips(task, memory, substep);
        let is_tied = task.drives.pinned || memory.rest.settled > 0.0;
        self.nodes.copy_from_slice(&self.free);
        self.update(false, is_tied, 0.0);
        for pass in 1..=PASSES[1] {
            self.earlier.refill(self.nodes.iter().map(|node| [node.shift, node.turn]));
            if pass > 1 {
                self.nodes.copy_from_slice(&self.free);
            }
            for (node, [joint, along, about]) in self.nodes.iter_mut().zip(&self.pulls) {
                joint.add_to(&mut node.joint, &mut node.joint_torque);
                if is_tied {
                    along.add_to(&mut node.linear, &mut node.force);
                    about.add_to(&mut node.angular, &mut node.torque);
                }
            }
            self.stops.iter().for_each(|stop| stop.add_to(&mut self.nodes));
            self.contacts.iter().for_each(|row| row.add_to(&mut self.nodes));
            self.grips.iter().for_each(|row| row.add_to(&mut self.nodes));
            self.pairs.iter_mut().for_each(|row| row.add_to(&mut self.nodes));
            let order =
                task.drives.binding.by_depth.iter().copied().chain(task.starts.len()..self.nodes.len());
            tree::solve::<true>(&mut self.nodes, order);
            let unseparated = self.separate_pairs();
            let size = task.drives.binding.size;
            let error = self.update(true, is_tied, size).max(unseparated) * seconds / size;
            let is_settled =
                || error < SOLVED_ERROR[0] && self.change(size) * seconds < SOLVED_ERROR[0] * size;
            if pass >= PASSES[0] && error < SOLVED_ERROR[1] || is_settled() {
                break;
            }
        }
        let spins = self.nodes[..task.starts.len()].iter().map(|node| node.turn.length_squared());
        spins.fold(0.0, f32::max).sqrt()
    }

    /// m/s: the most by which the last pass changed a body's motion.
    fn change(&self, size: f32) -> f32 {
        let change = |(now, &[shift, turn]): (&Node, &[Vec3A; 2])| {
            now.shift.distance_squared(shift) + now.turn.distance_squared(turn) * (STOP_LEVER * size).powi(2)
        };
        self.nodes.iter().zip(&self.earlier).map(change).fold(0.0, f32::max).sqrt()
    }

    /// Returns the furthest that a contact or a stop is from what it asks, in m/s.
    /// Unless it `is_tied`, nothing pulls on its bodies but their joints.
    fn update(&mut self, learns: bool, is_tied: bool, size: f32) -> f32 {
        let (nodes, mut unanchored) = (&self.nodes, 0.0_f32);
        for (body, [joint, along, about]) in self.pulls.iter_mut().enumerate() {
            joint.update(joint_spin(nodes, body), learns);
            if is_tied {
                along.update(nodes[body].shift, learns);
                about.update(nodes[body].turn, learns);
                unanchored = unanchored.max(along.shortfall(nodes[body].shift));
            }
        }
        let of_stops = self.stops.iter_mut().map(|stop| stop.update(nodes, learns) * STOP_LEVER * size);
        let of_contacts = self.contacts.iter_mut().map(|row| row.update(nodes, learns));
        let of_grips = self.grips.iter_mut().map(|row| row.update(nodes, learns));
        of_stops.chain(of_contacts).chain(of_grips).fold(unanchored, f32::max)
    }
}

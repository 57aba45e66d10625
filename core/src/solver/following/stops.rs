//! Joint limits, and the ground under keyed feet: one-way springs that join a step when it runs into them.

use super::Task;
use crate::collision::Plane;
use crate::constants::*;
use crate::math::{Rigid, Velocity};
use crate::solver::tree::{Node, outer};
use glam::Vec3A;

#[derive(Debug, Clone, Copy)]
pub(super) struct Stop {
    pub body: usize,
    /// The ground's plane. Without one it is the body's joint limit.
    pub plane: Option<usize>,
    /// The move and the turn that it opposes going back along, and how far along them the body has to go.
    along: Vec3A,
    about: Vec3A,
    distance: f32,
    firmness: f32,
}

impl Stop {
    pub fn add_to(&self, nodes: &mut [Node]) {
        let (node, along, about) = (&mut nodes[self.body], self.along, self.about);
        let (firm_along, firm_about) = (along * self.firmness, about * self.firmness);
        if self.plane.is_some() {
            node.linear += outer(firm_along, along);
            node.mixed += outer(firm_along, about);
            node.angular += outer(firm_about, about);
            node.force += firm_along * self.distance;
            node.torque += firm_about * self.distance;
        } else {
            node.joint += outer(firm_about, about);
            node.joint_torque += firm_about * self.distance;
        }
    }

    fn gone(&self, nodes: &[Node]) -> f32 {
        let node = &nodes[self.body];
        let turn = if self.plane.is_some() { node.turn } else { node.turn - nodes[node.parent].turn };
        self.along.dot(node.shift) + self.about.dot(turn)
    }

    /// Times the step squared. Below 0 it is holding the body in, which a stop must not.
    pub fn push(&self, nodes: &[Node]) -> f32 {
        (self.distance - self.gone(nodes)) * self.firmness
    }
}

/// How a solution stands to the stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Clear,
    /// Better solved again, and good enough if there is no pass left.
    Close,
    Outside,
    /// It touches something that needs the general solver.
    Touching,
}

/// One pass's solution, and the stops that it has run into so far.
pub(super) struct Solution<'a> {
    pub nodes: &'a [Node],
    pub ends: &'a [(Rigid, Velocity)],
    pub stops: &'a mut Vec<Stop>,
}

impl Solution<'_> {
    /// Adds a stop wherever it has gone too far. `strayed` is a joint's turn from its target in free flight.
    pub fn find_stops(&mut self, task: &Task, strayed: impl Fn(usize) -> Vec3A) -> Fit {
        let mut fit = Fit::Clear;
        for (index, plane) in task.planes.iter().enumerate() {
            fit = fit.max(self.meet_plane(task, index, plane));
        }
        for body in (1..self.nodes.len()).filter(|_| task.is_exact) {
            fit = fit.max(self.meet_limit(task, body, strayed(body)));
        }
        fit
    }

    fn meet_plane(&mut self, task: &Task, index: usize, plane: &Plane) -> Fit {
        let (binding, body) = (task.drives.binding, plane.body);
        let (bound, frame) = (&binding.bodies[body], &self.ends[body].0);
        if task.drives.values[body].is_animated() || bound.is_clear_of(plane, frame, 0.0) {
            return Fit::Clear;
        }
        let (point, depth) = bound.depth_in(plane, frame);
        let depth = depth / binding.size;
        if !plane.is_ground {
            return if depth > WALL_PRESS_DEPTH { Fit::Touching } else { Fit::Clear };
        }
        if depth < GROUND_STOP_DEPTH || !task.is_exact {
            return Fit::Clear;
        }
        if !task.drives.is_keyed_on(plane) {
            return Fit::Touching;
        }
        let along = Vec3A::from(plane.normal);
        let about = Vec3A::from(point - frame.position).cross(along);
        let firmness = STOP_FIRMNESS * bound.subtree_mass;
        let distance = depth * binding.size;
        self.add_stop(Stop { body, plane: Some(index), along, about, distance, firmness });
        if depth < DRAWN_SLOP { Fit::Close } else { Fit::Outside }
    }

    fn meet_limit(&mut self, task: &Task, body: usize, strayed: Vec3A) -> Fit {
        let (node, Some(limit)) = (&self.nodes[body], task.limits.of(body)) else { return Fit::Clear };
        let strayed = strayed + node.turn - self.nodes[node.parent].turn;
        // A limit is always open that far around the keys.
        if strayed.length_squared() < (0.5 * LIMIT_MARGIN).powi(2) {
            return Fit::Clear;
        }
        let (parent, mut fit) = (self.ends[node.parent].0.rotation, Fit::Clear);
        for (back, excess) in
            limit.excesses(parent.conjugate() * self.ends[body].0.rotation, LIMIT_STOP_ANGLE)
        {
            let firmness = STOP_FIRMNESS * task.drives.inertias[body].subtree;
            let about = Vec3A::from(parent * back);
            self.add_stop(Stop { body, plane: None, along: Vec3A::ZERO, about, distance: excess, firmness });
            fit = fit.max(if excess < LIMIT_NEAR { Fit::Close } else { Fit::Outside });
        }
        fit
    }

    /// `stop` has its distance from the present solution.
    fn add_stop(&mut self, mut stop: Stop) {
        stop.distance += stop.gone(self.nodes);
        self.stops.push(stop);
    }
}

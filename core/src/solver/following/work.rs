//! One step: free flight, the solve, and where that leaves the bodies.

use super::flight::{self, Flight, Flights};
use super::stops::{Fit, Solution, Stop};
use super::{Following, Link, Task};
use crate::buffers::Buffer;
use crate::constants::FOLLOWING_PASSES;
use crate::math::lanes::{Rotations, Vectors, fours};
use crate::math::{Rigid, Velocity};
use crate::solver::command::Drives;

use crate::solver::tree::{self, Hold, Node, diagonal, outer, skew};
use glam::{Vec3, Vec3A};

/// Buffers for one step.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(super) flights: Vec<Flight>,
    groups: Vec<Flights>,
    pub(super) nodes: Vec<Node>,
    pub(super) stops: Vec<Stop>,
    pub(super) ends: Vec<(Rigid, Velocity)>,
}

impl Work {
    pub fn clear(&mut self, body_count: usize) {
        self.flights.resize(body_count, Flight::default());
        self.groups.resize(body_count.div_ceil(4), Flights::default());
        self.nodes.resize(body_count, Node::default());
        self.ends.resize(body_count, Default::default());
        self.stops.make_room(4 * body_count);
    }

    pub(super) fn fly(&mut self, task: &Task, following: &Following, starts: &[(Rigid, Velocity)]) {
        flight::fly(task, starts, &following.links, &mut self.flights, &mut self.groups);
        flight::pull(task, starts, following, &mut self.flights, &mut self.groups);
    }

    pub(super) fn solve(&mut self, task: &Task, links: &[Link], starts: &[(Rigid, Velocity)]) -> bool {
        for pass in 1..=FOLLOWING_PASSES {
            self.assemble(task, links);
            tree::solve::<false>(&mut self.nodes, task.drives.binding.by_depth.iter().copied());
            if !self.land(task, starts) {
                return false;
            }
            let nodes = &self.nodes;
            let stops = self.stops.len();
            self.stops.retain(|stop| stop.push(nodes) >= 0.0);
            let released = if self.stops.len() < stops { Fit::Close } else { Fit::Clear };
            let capped = if task.is_exact && self.hold_to_caps() { Fit::Outside } else { Fit::Clear };
            let found = self.stops.len();
            let mut solution = Solution { nodes: &self.nodes, ends: &self.ends, stops: &mut self.stops };
            match solution.find_stops(task, |body| self.flights[body].strayed).max(released).max(capped) {
                Fit::Clear => return true,
                Fit::Close if pass == FOLLOWING_PASSES => {
                    self.stops.truncate(found);
                    return true;
                }
                Fit::Close | Fit::Outside => {}
                Fit::Touching => break,
            }
        }
        false
    }

    fn assemble(&mut self, task: &Task, links: &[Link]) {
        let bodies = task.drives.binding.bodies.iter().zip(task.drives.inertias);
        for ((node, flight), (link, (body, inertia))) in
            self.nodes.iter_mut().zip(&self.flights).zip(links.iter().zip(bodies))
        {
            let ([motor, along, about], center) = (&flight.pulls, flight.mean_center);
            let mut angular = diagonal(body.mass * center.length_squared() + about.firmness + inertia.own.x)
                - outer(center * body.mass, center);
            tree::add_uneven(&mut angular, inertia.own, || flight.end * body.inertia.1);
            (node.linear, node.mixed) = (diagonal(body.mass + along.firmness), skew(center * -body.mass));
            (node.angular, node.force, node.torque) = (angular, along.push, about.push);
            (node.joint, node.joint_torque) = (diagonal(motor.firmness), motor.push);
            (node.arm, node.gap) = (flight.mean_arm, flight.gap);
            (node.parent, node.hold) = (body.parent.unwrap_or(0), link.hold);
            (node.shift, node.turn) = (Vec3A::ZERO, Vec3A::ZERO);
        }
        self.stops.iter().for_each(|stop| stop.add_to(&mut self.nodes));
    }

    /// Turns the bodies as solved, and hangs each from its parent. Returns whether all are numbers.
    fn land(&mut self, task: &Task, starts: &[(Rigid, Velocity)]) -> bool {
        let (Drives { targets, seconds, .. }, Self { flights, groups, nodes, ends, .. }) =
            (&task.drives, self);
        let (rate, mut sum) = (seconds.recip(), Vec3A::ZERO);
        for (four, group) in fours(starts.len()).zip(&*groups) {
            let rotation =
                (Rotations::of_turns(Vectors::of(four, |it| nodes[it].turn)) * group.end).renormalized();
            for (body, rotation) in four.into_iter().zip(rotation.apart()) {
                ends[body].0.rotation =
                    if nodes[body].hold == Hold::Fixed { targets.end[body].rotation } else { rotation };
            }
            let (centers, swings) =
                (group.center.apart(), (rotation.rotate(group.own_center) - group.center).apart());
            let spins = ((rotation * group.start.inverse()).turns() * rate).apart();
            let parents = Rotations::of(four, |it| ends[nodes[it].parent].0.rotation);
            let arm_swings = (parents.rotate(group.anchor) - group.arm).apart();
            for (lane, body) in four.into_iter().enumerate() {
                let (node, flight, (start, launched)) = (&nodes[body], &flights[body], &starts[body]);
                let moved = match node.hold {
                    Hold::Fixed => (targets.end[body].position - start.position).into(),
                    Hold::Free => {
                        let centered = flight.travel + 2.0 * (flight.mean_center - centers[lane]);
                        centered + node.shift + node.turn.cross(flight.mean_center) - swings[lane]
                    }
                    Hold::Joined | Hold::Carried => nodes[node.parent].gap + arm_swings[lane],
                };
                let (linear, end) = ((moved + swings[lane]) * rate, &mut ends[body]);
                (end.0.position, end.1) = match node.hold {
                    Hold::Fixed => (targets.end[body].position, *launched),
                    _ => (
                        start.position + Vec3::from(moved),
                        Velocity { linear: linear.into(), angular: spins[lane].into() },
                    ),
                };
                // The solve has used it up, so it can tell the children how far this joint moved.
                nodes[body].gap = moved;
                sum += linear;
            }
        }
        sum.is_finite()
    }

    /// Weakens each spring that is over its cap. Returns whether any was.
    fn hold_to_caps(&mut self) -> bool {
        let mut any = false;
        for (flight, node) in
            self.flights.iter_mut().zip(&self.nodes).filter(|(_, node)| node.hold != Hold::Fixed)
        {
            let given = [node.turn - self.nodes[node.parent].turn, node.shift, node.turn];
            for (pull, given) in flight.pulls.iter_mut().zip(given).filter(|(pull, _)| pull.firmness > 0.0) {
                any |= pull.hold_to_cap(given);
            }
        }
        any
    }
}

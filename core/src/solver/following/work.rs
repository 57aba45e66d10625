//! One step: free flight, the solve, and where that leaves the bodies.

use super::spring::Pull;
use super::stops::{Fit, Solution, Stop};
use super::{Link, Task};
use crate::buffers::Buffer;
use crate::constants::FOLLOWING_PASSES;
use crate::math::{Rigid, Velocity, renormalize, rotate, turn_of, turn_vector};
use crate::solver::command::Drives;
use crate::solver::tree::{self, Hold, Node, diagonal, outer, skew};
use crate::tuning::channel::Channel;
use glam::{Quat, Vec3, Vec3A};

/// One body's free flight, and what pulls on it meanwhile.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Flight {
    start: Quat,
    end: Quat,
    /// How far its centre of mass and its joint move.
    travel: Vec3A,
    joint_travel: Vec3A,
    /// From its joint to its centre of mass, and from its parent's joint to its own, at the start.
    center: Vec3A,
    arm: Vec3A,
    /// The same halfway through, where a push neither adds energy nor takes any.
    mean_center: Vec3A,
    mean_arm: Vec3A,
    gap: Vec3A,
    /// The joint's turn away from its target at the end.
    pub strayed: Vec3A,
    /// The motor, and the pin's two springs.
    pub pulls: [Pull; 3],
    pub errors: [Vec3A; 3],
}

/// Buffers for one step.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(super) flights: Vec<Flight>,
    pub(super) nodes: Vec<Node>,
    pub(super) stops: Vec<Stop>,
    pub(super) ends: Vec<(Rigid, Velocity)>,
}

impl Work {
    pub fn clear(&mut self, body_count: usize) {
        self.flights.resize(body_count, Flight::default());
        self.nodes.resize(body_count, Node::default());
        self.ends.resize(body_count, Default::default());
        // Two limits and two faces of the ground for each body, in each pass.
        self.stops.make_room(4 * FOLLOWING_PASSES * body_count);
    }

    pub(super) fn fly(&mut self, task: &Task, links: &[Link], starts: &[(Rigid, Velocity)], is_first: bool) {
        let Drives { binding, values, targets, seconds, gravity, .. } = task.drives;
        for (index, (body, (link, (frame, velocity)))) in
            binding.bodies.iter().zip(links.iter().zip(starts)).enumerate()
        {
            let (above, rest) = self.flights.split_at_mut(index);
            let (flight, weight) = (&mut rest[0], 1.0 - values[index][Channel::Support]);
            let falling = if link.hold == Hold::Fixed { Vec3::ZERO } else { gravity * (weight * seconds) };
            let (travel, turn) =
                (Vec3A::from(velocity.linear + falling) * seconds, Vec3A::from(velocity.angular) * seconds);
            let (start, end) = (frame.rotation, turn_of(turn) * frame.rotation);
            let (center, end_center) = (rotate(start, body.center.into()), rotate(end, body.center.into()));
            (flight.start, flight.end, flight.travel) = (start, end, travel);
            (flight.center, flight.mean_center) = (center, 0.5 * (center + end_center));
            flight.joint_travel = travel + center - end_center;
            flight.pulls = Default::default();
            let earlier = |which: usize, now: Vec3A| if is_first { now } else { link.errors[which] };
            let off = |rotation: Quat, target: Quat| Vec3A::from(turn_vector(rotation * target.conjugate()));

            if let Some(parent) = body.parent.map(|parent| &above[parent]) {
                let anchor = Vec3A::from(targets.end_joints[index].position);
                let (arm, end_arm) = (rotate(parent.start, anchor), rotate(parent.end, anchor));
                (flight.arm, flight.mean_arm) = (arm, 0.5 * (arm + end_arm));
                flight.gap = parent.joint_travel + (end_arm - arm) - flight.joint_travel;
                let now = off(parent.start.conjugate() * start, targets.start_joints[index].rotation);
                let then = off(parent.end.conjugate() * end, targets.end_joints[index].rotation);
                flight.pulls[0] = Pull::new(&link.motor, [earlier(0, now), now, then]);
                if link.friction > 0.0 {
                    flight.pulls[0].push -=
                        off(targets.end_joints[index].rotation, targets.start_joints[index].rotation)
                            * link.friction;
                }
                flight.pulls[0].push = rotate(parent.end, flight.pulls[0].push);
                (flight.errors[0], flight.strayed) = (now, rotate(parent.end, then));
            }
            if let Some([along, about]) = &link.pin {
                let (from, to) = (&targets.start[index], &targets.end[index]);
                let now = Vec3A::from(frame.position - from.position);
                let then = now + flight.joint_travel - Vec3A::from(to.position - from.position);
                flight.pulls[1] = Pull::new(along, [earlier(1, now), now, then]);
                let turned = off(start, from.rotation);
                flight.pulls[2] = Pull::new(about, [earlier(2, turned), turned, off(end, to.rotation)]);
                (flight.errors[1], flight.errors[2]) = (now, turned);
            } else {
                (flight.errors[1], flight.errors[2]) = (Vec3A::ZERO, Vec3A::ZERO);
            }
        }
    }

    pub(super) fn solve(&mut self, task: &Task, links: &[Link], starts: &[(Rigid, Velocity)]) -> bool {
        for pass in 1..=FOLLOWING_PASSES {
            self.assemble(task, links);
            tree::solve::<false>(&mut self.nodes);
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
        let Drives { binding, targets, seconds, .. } = task.drives;
        let (rate, mut sum) = (seconds.recip(), Vec3A::ZERO);
        for (index, (body, flight)) in binding.bodies.iter().zip(&self.flights).enumerate() {
            let (node, (start, launched)) = (self.nodes[index].hold, &starts[index]);
            if node == Hold::Fixed {
                self.ends[index] = (targets.end[index], *launched);
                self.nodes[index].gap = (targets.end[index].position - start.position).into();
                continue;
            }
            let Node { shift, turn, parent, .. } = self.nodes[index];
            let rotation = renormalize(turn_of(turn) * flight.end);
            let center = rotate(rotation, body.center.into());
            let moved = if node == Hold::Free {
                flight.travel + shift + turn.cross(flight.mean_center) + flight.center - center
            } else {
                let arm = rotate(self.ends[parent].0.rotation, targets.end_joints[index].position.into());
                self.nodes[parent].gap + (arm - flight.arm)
            };
            // The solve has used it up, so it can tell the children how far this joint moved.
            self.nodes[index].gap = moved;
            let linear = (moved + (center - flight.center)) * rate;
            let angular = turn_vector(rotation * flight.start.conjugate()) * rate;
            self.ends[index] = (
                Rigid::new(start.position + Vec3::from(moved), rotation),
                Velocity { linear: linear.into(), angular },
            );
            sum += linear;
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

//! Steps a driven character that touches nothing, without a physics engine.
//!
//! Each body first flies freely with the velocity that it was launched with. One exact solve of the whole tree
//! then closes the joints and applies the motors and pins, where an iterative solver needs many substeps and
//! passes. The springs, masses and launch are those that rapier is given, so either can take the next step.

mod spring;
mod stops;
mod tree;

use crate::constants::{SOLO_LEAST_MUSCLE, SOLO_PASSES};
use crate::drive::command::{Drives, joint_spring};
use crate::drive::targets::Velocity;
use crate::pose::limits::LiveLimit;
use crate::pose::push_out::Plane;
use crate::transform::math::{Rigid, axes_of, renormalize, rotate, turn_of, turn_vector};
use crate::tuning::channel::Channel;
use glam::{Quat, Vec3, Vec3A};
use spring::{Pull, StepSpring};
use std::cell::RefCell;
use stops::{Fit, Stop};
use tree::{Hold, Node, crossing, diagonal, outer};

/// What a step is taken in.
pub(crate) struct Scene<'a> {
    pub drives: Drives<'a>,
    pub limits: &'a [Option<LiveLimit>],
    pub planes: &'a [Plane],
    pub gravity: Vec3,
    /// Whether limits, the ground and the caps on the drives count.
    pub is_exact: bool,
}

/// One body from step to step.
#[derive(Debug, Clone, Copy, Default)]
struct Link {
    hold: Hold,
    motor: StepSpring,
    /// Along, and about.
    pin: Option<[StepSpring; 2]>,
    /// How far the motor, in its parent's frame, and the pin's two springs were off at the last step's start.
    errors: [Vec3A; 3],
}

/// How one body ended a step.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub frame: Rigid,
    pub velocity: Velocity,
    /// N·s from the ground.
    pub support: f32,
    pub at_limit: bool,
    pub saturated: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Solo {
    links: Vec<Link>,
    /// Whether the drives are of a kind that it can solve.
    pub is_able: bool,
    /// Whether it took the last step too.
    pub has_history: bool,
    /// Of the last step that it took.
    pub outcomes: Vec<Outcome>,
}

/// One body's free flight, and what pulls on it meanwhile.
#[derive(Debug, Clone, Copy, Default)]
struct Flight {
    start: Quat,
    end: Quat,
    /// How far its centre of mass and its joint move, and how far it turns.
    travel: Vec3A,
    joint_travel: Vec3A,
    turn: Vec3A,
    /// From its joint to its centre of mass, and from its parent's joint to its own, at the start.
    center: Vec3A,
    arm: Vec3A,
    /// The same halfway through, where a push neither adds energy nor takes any.
    mean_center: Vec3A,
    mean_arm: Vec3A,
    gap: Vec3A,
    /// The joint's turn away from its target at the end.
    strayed: Vec3A,
    /// The motor, and the pin's two springs.
    pulls: [Pull; 3],
    errors: [Vec3A; 3],
}

/// Buffers for one step. A thread's characters share them, so that a crowd fits the cache.
#[derive(Debug, Default)]
struct Work {
    flights: Vec<Flight>,
    nodes: Vec<Node>,
    stops: Vec<Stop>,
    ends: Vec<(Rigid, Velocity)>,
}

thread_local! {
    static WORK: RefCell<Work> = RefCell::default();
}

impl Solo {
    pub fn new(body_count: usize) -> Self {
        WORK.with_borrow_mut(|work| work.clear(body_count));
        Self {
            links: vec![Link::default(); body_count],
            is_able: false,
            has_history: false,
            outcomes: vec![Outcome::default(); body_count],
        }
    }

    /// Call when the channel values, the masses or the step have changed.
    pub fn tune(&mut self, drives: &Drives) {
        let Drives { binding, values, inertias, seconds, substeps, .. } = *drives;
        self.is_able = drives.held && !drives.severed.contains(&true);
        for (index, (link, body)) in self.links.iter_mut().zip(&binding.bodies).enumerate() {
            let inertia = inertias[index].subtree;
            link.hold = match body.parent {
                _ if values[index].is_animated() => Hold::Fixed,
                None => Hold::Free,
                Some(_) if binding.boards_at(index) => Hold::Carried,
                Some(_) => Hold::Joined,
            };
            self.is_able &= body.parent.is_none_or(|parent| match link.hold {
                // A body that hangs from an animated hand closes a loop, which a tree cannot.
                Hold::Fixed => values[parent].is_animated(),
                _ => values[index][Channel::Muscle] >= SOLO_LEAST_MUSCLE,
            });
            let muscle = joint_spring(binding, index, &values[index], inertia, Vec3::ZERO, 0.0);
            link.motor = StepSpring::new(&muscle, inertia, seconds, substeps);
            link.pin = drives.pin_springs(index).map(|[along, about]| {
                [(along, body.subtree_mass), (about, inertia)]
                    .map(|(spring, inertia)| StepSpring::new(&spring, inertia, seconds, substeps))
            });
        }
    }

    /// Takes a step from `starts`, whose joints are closed and whose velocities are launched. Returns false, and
    /// changes nothing, if rapier must take it or `is_apart` refuses the frames at its end.
    pub fn step(
        &mut self,
        scene: &Scene,
        starts: &[(Rigid, Velocity)],
        is_apart: impl FnOnce(&[(Rigid, Velocity)]) -> bool,
    ) -> bool {
        WORK.with_borrow_mut(|work| {
            work.clear(starts.len());
            work.fly(scene, &self.links, starts, !self.has_history);
            let solved = work.solve(scene, &self.links, starts) && is_apart(&work.ends);
            if solved {
                self.keep(work, scene.drives.seconds);
            }
            solved
        })
    }

    fn keep(&mut self, work: &Work, seconds: f32) {
        self.has_history = true;
        for (((link, outcome), flight), &(frame, velocity)) in
            self.links.iter_mut().zip(&mut self.outcomes).zip(&work.flights).zip(&work.ends)
        {
            link.errors = flight.errors;
            *outcome = Outcome {
                frame,
                velocity,
                support: 0.0,
                at_limit: false,
                saturated: flight.pulls[0].is_spent,
            };
        }
        for stop in &work.stops {
            let (outcome, push) = (&mut self.outcomes[stop.body], stop.push(&work.nodes).max(0.0));
            match stop.plane {
                Some(_) => outcome.support += push / seconds,
                None => outcome.at_limit |= push > 0.0,
            }
        }
    }
}

impl Work {
    fn clear(&mut self, body_count: usize) {
        self.flights.resize(body_count, Flight::default());
        self.nodes.resize(body_count, Node::default());
        self.ends.resize(body_count, Default::default());
        self.stops.clear();
        // Two limits and two faces of the ground for each body, in each pass.
        self.stops.reserve(4 * SOLO_PASSES * body_count);
    }

    fn fly(&mut self, scene: &Scene, links: &[Link], starts: &[(Rigid, Velocity)], is_first: bool) {
        let Drives { binding, values, targets, seconds, .. } = scene.drives;
        for (index, (body, (link, (frame, velocity)))) in
            binding.bodies.iter().zip(links.iter().zip(starts)).enumerate()
        {
            let (above, rest) = self.flights.split_at_mut(index);
            let (flight, weight) = (&mut rest[0], 1.0 - values[index][Channel::Support]);
            let falling =
                if link.hold == Hold::Fixed { Vec3::ZERO } else { scene.gravity * (weight * seconds) };
            let (travel, turn) =
                (Vec3A::from(velocity.linear + falling) * seconds, Vec3A::from(velocity.angular) * seconds);
            let (start, end) = (frame.rotation, turn_of(turn) * frame.rotation);
            let (center, end_center) = (rotate(start, body.center.into()), rotate(end, body.center.into()));
            (flight.start, flight.end, flight.travel, flight.turn) = (start, end, travel, turn);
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

    fn solve(&mut self, scene: &Scene, links: &[Link], starts: &[(Rigid, Velocity)]) -> bool {
        for pass in 1..=SOLO_PASSES {
            self.assemble(scene, links);
            tree::solve(&mut self.nodes);
            if !self.land(scene, starts) {
                return false;
            }
            let nodes = &self.nodes;
            let stops = self.stops.len();
            self.stops.retain(|stop| stop.push(nodes) >= 0.0);
            let released = if self.stops.len() < stops { Fit::Close } else { Fit::Clear };
            let capped = if scene.is_exact && self.hold_to_caps() { Fit::Outside } else { Fit::Clear };
            let found = self.stops.len();
            match self.find_stops(scene).max(released).max(capped) {
                Fit::Clear => return true,
                Fit::Close if pass == SOLO_PASSES => {
                    self.stops.truncate(found);
                    return true;
                }
                Fit::Close | Fit::Outside => {}
                Fit::Touching => break,
            }
        }
        false
    }

    fn assemble(&mut self, scene: &Scene, links: &[Link]) {
        let bodies = scene.drives.binding.bodies.iter().zip(scene.drives.inertias);
        for ((node, flight), (link, (body, inertia))) in
            self.nodes.iter_mut().zip(&self.flights).zip(links.iter().zip(bodies))
        {
            let ([motor, along, about], center) = (&flight.pulls, flight.mean_center);
            let mut angular = diagonal(body.mass * center.length_squared() + about.firmness + inertia.own.x)
                - outer(center * body.mass, center);
            // The inertia floor makes most bodies as hard to turn one way as another.
            if inertia.own != Vec3::splat(inertia.own.x) {
                let axes = axes_of(flight.end * body.inertia.1);
                angular += outer(axes.y_axis * (inertia.own.y - inertia.own.x), axes.y_axis)
                    + outer(axes.z_axis * (inertia.own.z - inertia.own.x), axes.z_axis);
            }
            (node.linear, node.mixed) = (diagonal(body.mass + along.firmness), crossing(center * -body.mass));
            (node.angular, node.force, node.torque) = (angular, along.push, about.push);
            (node.joint, node.joint_torque) = (diagonal(motor.firmness), motor.push);
            (node.arm, node.gap) = (flight.mean_arm, flight.gap);
            (node.parent, node.hold) = (body.parent.unwrap_or(0), link.hold);
        }
        self.stops.iter().for_each(|stop| stop.add_to(&mut self.nodes));
    }

    /// Turns the bodies as solved, and hangs each from its parent. Returns whether all are numbers.
    fn land(&mut self, scene: &Scene, starts: &[(Rigid, Velocity)]) -> bool {
        let Drives { binding, targets, seconds, .. } = scene.drives;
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

//! One substep: the passes that find the velocities, and where those take the bodies.

use super::constants::*;
use super::joints::{Pull, Stop, joint_spin};
use super::{Falling, Task, contacts, pairs};
use crate::collision::manifolds::{ContactPoint, Manifolds};
use crate::collision::pairs::Sleeves;
use crate::math::{Rigid, Velocity, renormalize, rotate, turn_of, turn_vector};
use crate::solver::Outcome;
use crate::solver::tree::{self, Hold, Node, Response, crossing, diagonal, outer};
use crate::tuning::channel::Channel;
use glam::{Mat3A, Quat, Vec3, Vec3A};

/// A body at a substep's start.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Motion {
    /// Of its centre of mass.
    pub linear: Vec3A,
    pub angular: Vec3A,
    /// From its joint to that centre.
    center: Vec3A,
    /// About that centre.
    inertia: Mat3A,
}

/// How firm a body's contacts and limits are, against the part of the character that they must bear.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Weights {
    /// Kilograms.
    pub contact: f32,
    /// kg·m².
    pub limit: f32,
    /// The body's principal moments.
    pub own: Vec3,
    rotor: f32,
}

/// Buffers for one step. Frames are from the task's origin, and the nodes' shifts and turns are velocities.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(super) frames: Vec<Rigid>,
    /// Each body's rotation in its parent's frame.
    pub(super) joints: Vec<Quat>,
    pub(super) motions: Vec<Motion>,
    pub(super) weights: Vec<Weights>,
    /// Per body: metres within which it may meet an obstacle in this substep.
    pub(super) margins: Vec<f32>,
    /// m/s: the fastest that any point moves, and the same against the root body.
    pub(super) swiftest: f32,
    pub(super) swiftest_limb: f32,
    /// rad/s that a joint may gain in this substep.
    pub(super) spin_margin: f32,
    /// Per body: its muscle or friction, and its pin's two springs. Once it has settled, the last is against rolling.
    pub(super) pulls: Vec<[Pull; 3]>,
    pub(super) stops: Vec<Stop>,
    pub(super) points: Vec<ContactPoint>,
    pub(super) contacts: Vec<contacts::Row>,
    pub(super) pairs: Vec<pairs::Row>,
    /// The bodies' masses and momenta, which each pass starts from.
    pub(super) free: Vec<Node>,
    /// Per body: the force that its joint passes on, in newtons.
    pub(super) loads: Vec<Vec3A>,
    pub(super) nodes: Vec<Node>,
    /// Of the pass before.
    earlier: Vec<Node>,
    pub(super) response: Response,
    pub(super) manifolds: Manifolds,
    pub(super) sleeves: Sleeves,
}

impl Work {
    /// Also makes room, so that an ordinary fall allocates nothing.
    pub fn resize(&mut self, count: usize) {
        self.frames.resize(count, Rigid::IDENTITY);
        self.joints.resize(count, Quat::IDENTITY);
        self.motions.resize(count, Motion::default());
        self.weights.resize(count, Weights::default());
        self.margins.resize(count, 0.0);
        self.pulls.resize(count, Default::default());
        self.free.resize(count, Node::default());
        self.nodes.resize(count, Node::default());
        self.earlier.resize(count, Node::default());
        self.response.clear(count);
        self.sleeves.reserve(count);
        make_room(&mut self.loads, count);
        make_room(&mut self.stops, 3 * count);
        make_room(&mut self.points, 8 * count);
        make_room(&mut self.contacts, 8 * count);
        make_room(&mut self.pairs, 4 * count);
    }

    pub(super) fn begin(&mut self, task: &Task, starts: &[(Rigid, Velocity)], remainder: Vec3) {
        let (binding, inertias) = (task.drives.binding, task.drives.inertias);
        self.resize(starts.len());
        let most_inertia = task.long_run_share(LONG_RUN_INERTIA) * binding.tuning.0.ragdoll.height;
        let heaviest_joint = (1..starts.len()).map(|body| inertias[body].subtree).fold(0.0, f32::max);
        for (index, (body, (frame, velocity))) in binding.bodies.iter().zip(starts).enumerate() {
            let (parent, subtree) = (body.parent.unwrap_or(0), inertias[index].subtree);
            self.joints[index] = if index == 0 {
                frame.rotation
            } else {
                starts[parent].0.rotation.conjugate() * frame.rotation
            };
            self.motions[index] = Motion {
                linear: velocity.linear.into(),
                angular: velocity.angular.into(),
                ..Motion::default()
            };
            let own = |inertia: f32| Weights {
                contact: CONTACT_WEIGHT * body.subtree_mass,
                limit: LIMIT_WEIGHT * inertia,
                ..Weights::default()
            };
            let mut weights = match index {
                0 => own(heaviest_joint),
                _ if binding.boards_at(index) => own(subtree),
                _ => self.weights[parent],
            };
            // A muscle is tuned for the inertia that the joint has, which has a higher floor for that.
            let is_limp = task.drives.values[index].is_limp();
            weights.rotor = if is_limp { (ROTOR_SHARE * weights.limit).min(subtree) } else { 0.0 };
            weights.own = inertias[index].own.min(body.inertia.0.max(Vec3::splat(most_inertia)));
            self.weights[index] = weights;
        }
        self.frames[0].position = remainder;
        self.place(task);
    }

    /// Hangs each body from its parent.
    fn place(&mut self, task: &Task) {
        let drives = &task.drives;
        for (index, body) in drives.binding.bodies.iter().enumerate() {
            let joint = Rigid::new(drives.targets.end_joints[index].position, self.joints[index]);
            self.frames[index] =
                body.parent.map_or(Rigid { rotation: joint.rotation, ..self.frames[0] }, |parent| {
                    self.frames[parent] * joint
                });
            let (rotation, own, motion) =
                (self.frames[index].rotation, self.weights[index].own, &mut self.motions[index]);
            (motion.center, motion.inertia) = (rotate(rotation, body.center.into()), diagonal(own.x));
            tree::add_uneven(&mut motion.inertia, own, || rotation * body.inertia.1);
        }
    }

    /// rad/s: the fastest spin. Speed counts too where an obstacle is not one flat face, whose points would go stale.
    pub(super) fn pace(&self, task: &Task) -> f32 {
        let is_rough = task.terrain.obstacles.iter().any(|obstacle| obstacle.flat.is_none());
        let per_metre = f32::from(is_rough) * SUBSTEP_TURN / (SUBSTEP_TRAVEL * task.drives.binding.size);
        let squared = |motion: &Motion| {
            motion.angular.length_squared().max((motion.linear * per_metre).length_squared())
        };
        self.motions.iter().map(squared).fold(0.0, f32::max).sqrt()
    }

    /// Finds the velocities for a substep, which starts when the share `done` of the step has passed, and changes
    /// nothing else. Returns the fastest spin among them.
    pub(super) fn solve(&mut self, task: &Task, memory: &mut Falling, done: f32, seconds: f32) -> f32 {
        self.fly(task, done, seconds);
        if done == 0.0 {
            self.update_passing(task, memory);
        }
        if memory.rest.is_buckling() {
            self.buckle(task, memory, seconds);
        }
        self.tune_joints(task, memory, done, seconds);
        self.find_contacts(task, memory, seconds);
        self.find_pairs(task, memory, seconds);
        self.judge(false, 0.0);
        for pass in 1..=FALLING_PASSES[1] {
            std::mem::swap(&mut self.nodes, &mut self.earlier);
            self.nodes.copy_from_slice(&self.free);
            for (node, [joint, along, about]) in self.nodes.iter_mut().zip(&self.pulls) {
                joint.add_to(&mut node.joint, &mut node.joint_torque);
                if task.drives.held || memory.rest.settled > 0.0 {
                    along.add_to(&mut node.linear, &mut node.force);
                    about.add_to(&mut node.angular, &mut node.torque);
                }
            }
            self.stops.iter().for_each(|stop| stop.add_to(&mut self.nodes));
            self.contacts.iter().for_each(|row| row.add_to(&mut self.nodes));
            self.pairs.iter_mut().for_each(|row| row.add_to(&mut self.nodes));
            tree::solve::<true>(&mut self.nodes);
            self.part_pairs();
            let size = task.drives.binding.size;
            let error = self.judge(true, size) * seconds / size;
            let is_settled =
                || error < SOLVED_ERROR[0] && self.change(size) * seconds < SOLVED_ERROR[0] * size;
            if pass >= FALLING_PASSES[0] && error < SOLVED_ERROR[1] || is_settled() {
                break;
            }
        }
        self.nodes.iter().map(|node| node.turn.length_squared()).fold(0.0, f32::max).sqrt()
    }

    /// m/s: the most by which the last pass changed a body's motion.
    fn change(&self, size: f32) -> f32 {
        let change = |(now, then): (&Node, &Node)| {
            now.shift.distance_squared(then.shift)
                + now.turn.distance_squared(then.turn) * (STOP_LEVER * size).powi(2)
        };
        self.nodes.iter().zip(&self.earlier).map(change).fold(0.0, f32::max).sqrt()
    }

    /// Returns the furthest that a contact or a stop is from what it asks, in m/s.
    fn judge(&mut self, learns: bool, size: f32) -> f32 {
        let nodes = &self.nodes;
        for (body, [joint, along, about]) in self.pulls.iter_mut().enumerate() {
            joint.judge(joint_spin(nodes, body), learns);
            along.judge(nodes[body].shift, learns);
            about.judge(nodes[body].turn, learns);
        }
        let of_stops = self.stops.iter_mut().map(|stop| stop.judge(nodes, learns) * STOP_LEVER * size);
        of_stops.chain(self.contacts.iter_mut().map(|row| row.judge(nodes, learns))).fold(0.0, f32::max)
    }

    /// Sets the bodies up as if nothing but gravity and pins acted on them. The first guess is that they go on as they were.
    fn fly(&mut self, task: &Task, done: f32, seconds: f32) {
        let (drives, size) = (&task.drives, task.drives.binding.size);
        let (mut swiftest, root) = (0.0_f32, self.motions[0].linear);
        (self.swiftest, self.swiftest_limb) = (0.0, 0.0);
        for (index, body) in drives.binding.bodies.iter().enumerate() {
            let (Motion { linear, angular, center, inertia }, parent) =
                (self.motions[index], body.parent.unwrap_or(0));
            let falling =
                Vec3A::from(drives.gravity) * ((1.0 - drives.values[index][Channel::Support]) * seconds);
            let (momentum, rotor) = ((linear + falling) * body.mass, self.weights[index].rotor);
            self.free[index] = Node {
                linear: diagonal(body.mass),
                mixed: crossing(center * -body.mass),
                angular: inertia + diagonal(body.mass * center.length_squared())
                    - outer(center * body.mass, center),
                force: momentum,
                torque: inertia * angular + center.cross(momentum),
                joint: diagonal(if index == 0 { 0.0 } else { rotor }),
                joint_torque: (angular - self.motions[parent].angular) * rotor,
                arm: (self.frames[index].position - self.frames[parent].position).into(),
                gap: Vec3A::ZERO,
                shift: linear - angular.cross(center),
                turn: angular,
                parent,
                hold: Hold::of(drives.binding, index),
            };
            let turning = angular.length() * body.reach;
            self.margins[index] = (linear + falling).length() + turning;
            swiftest = swiftest.max(self.margins[index]);
            if !body.passenger {
                self.swiftest = self.swiftest.max(linear.length() + turning);
            }
            self.swiftest_limb = self.swiftest_limb.max(linear.distance(root) + turning);

            self.pulls[index] = Default::default();
            if let Some([along, about]) = drives.pin_springs(index) {
                let (start, end, frame) =
                    (&drives.targets.start[index], &drives.targets.end[index], &self.frames[index]);
                let (target, keyed) =
                    (start.lerp(end, done), Velocity::between(start, end, Vec3::ZERO, drives.seconds));
                let off = frame.position - (target.position - task.terrain.origin);
                self.pulls[index][1] = Pull::new(&along, off.into(), keyed.linear.into(), seconds);
                self.pulls[index][2] = Pull::new(
                    &about,
                    turn_vector(frame.turn_from(&target)).into(),
                    keyed.angular.into(),
                    seconds,
                );
            }
        }
        // One body's landing can whip another on, by about as much as the swiftest moves.
        self.margins
            .iter_mut()
            .for_each(|speed| *speed = CONTACT_MARGIN * size + (*speed + WHIP_SHARE * swiftest) * seconds);
        self.spin_margin = swiftest / (WHIP_LEVER * size);
        self.nodes.copy_from_slice(&self.free);
    }

    /// Moves the bodies by the last solution, and remembers its impulses.
    pub(super) fn advance(&mut self, task: &Task, memory: &mut Falling, seconds: f32) {
        self.keep_joints(task, memory, seconds);
        self.keep_contacts(task, memory, seconds);
        self.keep_pairs(memory, seconds);
        for (index, (motion, node)) in self.motions.iter_mut().zip(&self.nodes).enumerate() {
            (motion.linear, motion.angular) = (node.shift + node.turn.cross(motion.center), node.turn);
            let spin = match index {
                0 => node.turn,
                _ => rotate(self.frames[node.parent].rotation.conjugate(), joint_spin(&self.nodes, index)),
            };
            self.joints[index] = renormalize(turn_of(spin * seconds) * self.joints[index]);
        }
        // The velocities are left as they are, and the next solve fits them to the new pose. That needs no Coriolis
        // term, but strays from the centre of mass's straight line and loses some of the spin about it.
        let before = self.whole(task);
        memory.rest.is_propped = self.is_propped(task, before.center, before.velocity);
        self.place(task);
        let after = self.whole(task);
        let back = before.center + before.velocity * seconds - after.center;
        let spin = tree::invert_by_elimination(after.inertia) * (before.momentum - after.momentum);
        let damped =
            (SETTLED_DAMPING * memory.rest.settled * seconds / task.drives.binding.size.sqrt()).min(0.5);
        for (frame, motion) in self.frames.iter_mut().zip(&mut self.motions) {
            motion.linear += spin.cross(Vec3A::from(frame.position) + motion.center - after.center);
            motion.angular += spin;
            motion.linear += (before.velocity - motion.linear) * damped;
            motion.angular *= 1.0 - damped;
            frame.position += Vec3::from(back);
        }
    }

    fn whole(&self, task: &Task) -> Whole {
        let (mut whole, mass) =
            (Whole { inertia: Mat3A::ZERO, ..Whole::default() }, task.drives.binding.total_mass());
        let bodies = task.drives.binding.bodies.iter().zip(self.frames.iter().zip(&self.motions));
        for (body, (frame, motion)) in bodies.filter(|(body, _)| !body.passenger) {
            let place = Vec3A::from(frame.position) + motion.center;
            let weighed = place * body.mass;
            whole.center += weighed;
            whole.velocity += motion.linear * body.mass;
            whole.momentum += motion.inertia * motion.angular + weighed.cross(motion.linear);
            whole.inertia += motion.inertia + diagonal(weighed.dot(place)) - outer(weighed, place);
        }
        let (weighed, center, velocity) = (whole.center, whole.center / mass, whole.velocity / mass);
        let inertia = whole.inertia - diagonal(weighed.dot(center)) + outer(weighed, center);
        Whole { center, velocity, momentum: whole.momentum - weighed.cross(velocity), inertia }
    }

    /// Returns what rounding takes from the root's position.
    pub(super) fn finish(&self, task: &Task, outcomes: &mut [Outcome]) -> Vec3 {
        let origin = task.terrain.origin;
        for (index, outcome) in outcomes.iter_mut().enumerate() {
            let (frame, motion) = (&self.frames[index], &self.motions[index]);
            *outcome = Outcome {
                frame: Rigid::new(origin + frame.position, frame.rotation),
                velocity: Velocity { linear: motion.linear.into(), angular: motion.angular.into() },
                saturated: self.pulls[index][0].is_spent(),
                ..Outcome::default()
            };
        }
        self.stops.iter().for_each(|stop| outcomes[stop.body].at_limit |= stop.is_leant_on());
        self.frames[0].position - (outcomes[0].frame.position - origin)
    }
}

/// The character without its passengers, about its centre of mass.
#[derive(Debug, Clone, Copy, Default)]
struct Whole {
    center: Vec3A,
    velocity: Vec3A,
    /// Angular.
    momentum: Vec3A,
    inertia: Mat3A,
}

fn make_room<T>(buffer: &mut Vec<T>, count: usize) {
    buffer.clear();
    buffer.reserve(count);
}

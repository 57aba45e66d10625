//! Bends a pose until its shapes are outside nearby obstacles.
//!
//! It runs twice a step. On the target, so that the drives never fight a wall; and on the drawn pose, which
//! blending and joint gaps would otherwise leave inside one.

use super::pacing::Pacing;
use super::separation::Separation;
use super::surroundings::{Pose, Surroundings, Yield};
use crate::buffers::{Buffer, prefetch};
use crate::collision::Plane;
use crate::constants::*;
use crate::math::{Rigid, exp, turn_of, turn_toward, turn_vector};
use crate::tuning::body_values::BodyValues;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Radians that a tied body may turn for each metre that it may stray, at size 1.
const TIE_TURN: f32 = 10.0;

/// The share of a turn below which a joint at its limit has no more to give.
const SPENT: f32 = 0.5;

/// The share of its usual pace at which a bend lets go while equipment is keyed into the ground.
const PRESSED_PACE: f32 = 0.15;

/// How many times the usual passes a body with equipment gets.
const ARMED_ROUNDS: usize = 4;

/// Buffers for bending one pose.
#[derive(Debug, Default)]
pub(crate) struct PushWork {
    pub joints: Vec<Rigid>,
    pub yields: Vec<Yield>,
    pub room: Room,
}

/// Those that [`PushOut::solve`] works in.
#[derive(Debug, Default)]
pub(crate) struct Room {
    separation: Separation,
    /// Per body, before the step's pushes: its joint, and where that is in the world.
    before: Vec<(Rigid, Vec3)>,
}

impl PushWork {
    pub fn reserve(&mut self, body_count: usize) {
        self.joints.resize(body_count, Rigid::IDENTITY);
        self.yields.resize(body_count, Yield::default());
        self.room.separation.clear(body_count);
        self.room.before.make_room(body_count);
    }

    /// Starts from `joints`, with every simulated body yielding in full.
    pub fn begin(&mut self, joints: &[Rigid], values: &[BodyValues]) {
        joints.clone_into(&mut self.joints);
        self.yields.refill(values.iter().enumerate().map(|(index, values)| Yield {
            share: f32::from(!values.is_animated()),
            planted: index > 0 && values.is_pinned(),
        }));
    }
}

/// A point of a body that has to move.
#[derive(Debug, Clone, Copy)]
struct Push {
    body: usize,
    point: Vec3,
    direction: Vec3,
    depth: f32,
}

/// How the root takes part in a push.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Root {
    /// It backs away, with reluctance.
    Retreats,
    /// It goes along readily.
    Follows,
    /// It rises from the ground, and the joints above a planted body stay as they are.
    Rises,
    /// It stays, and what the joints cannot reach is left to the solver.
    Stays,
}

impl Pose<'_> {
    /// Goes back toward an earlier pose, until no joint is over `most` metres from its place in that. Returns whether any was.
    fn keep_near(&mut self, before: &[(Rigid, Vec3)], most: f32) -> bool {
        let moves = self.world.iter().zip(before).map(|(frame, (_, place))| frame.position.distance(*place));
        let share = most / moves.fold(0.0, f32::max);
        if share < 1.0 {
            self.joints
                .iter_mut()
                .zip(before)
                .for_each(|(joint, (earlier, _))| *joint = earlier.lerp(joint, share));
            self.place();
        }
        share < 1.0
    }

    /// Three rounds settle a corner whose planes are not at right angles.
    fn back_away(&mut self) {
        for _ in 0..3 {
            if !self.shift_root(|_| true, 0.0) {
                break;
            }
        }
    }

    /// Moves all of it until no chosen plane is deeper than `allowed`.
    fn shift_root(&mut self, chosen: impl Fn(&Plane) -> bool, allowed: f32) -> bool {
        let (around, mut moved) = (self.around, false);
        for plane in around.planes.iter().filter(|it| chosen(it) && !around.binding.bodies[it.body].passenger)
        {
            let excess = (around.depth_in(plane, self.world).1 - allowed) * around.yields[0].share;
            if excess > 0.1 * PUSH_TOLERANCE * around.binding.size {
                self.joints[0].position += plane.normal * excess;
                self.world.iter_mut().for_each(|frame| frame.position += plane.normal * excess);
                moved = true;
            }
        }
        moved
    }
}

/// The correction in force. Carrying it from step to step keeps a limb sliding to the same side of an
/// obstacle, where a fresh solution could flip.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct PushOut {
    /// Per body: the turn applied to its joint, in its parent's frame.
    turns: Vec<Quat>,
    /// The root's displacement.
    pub shift: Vec3,
    unpushed: Vec<Rigid>,
    /// Joints that have reached a limit in this step.
    stopped: Vec<bool>,
    /// Joints that were bent in this step; the root, if anything was.
    bent: Vec<bool>,
    /// Per joint, 0 to 1: how readily it lets go. It falls while a still pose is kept off, so that the limb
    /// comes to rest and does not creep along the obstacle for ever.
    release_rate: Vec<f32>,
    pacing: Pacing,
    /// The last step's [`Surroundings::eased_by`], if that left some undone. It holds until the pose has caught up.
    behind: Option<f32>,
}

impl PushOut {
    pub fn new(body_count: usize) -> Self {
        Self {
            turns: vec![Quat::IDENTITY; body_count],
            shift: Vec3::ZERO,
            unpushed: vec![Rigid::IDENTITY; body_count],
            stopped: vec![false; body_count],
            bent: vec![false; body_count],
            release_rate: vec![1.0; body_count],
            pacing: Pacing::default(),
            behind: None,
        }
    }

    /// For a pose that will be paced.
    pub fn with_pacing(body_count: usize) -> Self {
        Self { pacing: Pacing::new(body_count), ..Self::new(body_count) }
    }

    pub fn prefetch(&self) {
        prefetch(&self.turns);
        prefetch(&self.unpushed);
        prefetch(&self.stopped);
        prefetch(&self.bent);
        prefetch(&self.release_rate);
    }

    pub fn reset(&mut self) {
        self.turns.fill(Quat::IDENTITY);
        (self.shift, self.behind) = (Vec3::ZERO, None);
        self.pacing.forget();
    }

    pub fn turn_world(&mut self, turn: Quat) {
        self.shift = turn * self.shift;
        self.pacing.forget();
    }

    pub fn shift_world(&mut self, by: Vec3) {
        self.unpushed[0].position += by;
        self.pacing.shift(by);
    }

    /// Corrects `joints`, and writes the bodies' frames to `world`.
    pub fn solve(
        &mut self,
        around: &Surroundings,
        seconds: f32,
        joints: &mut [Rigid],
        world: &mut Vec<Rigid>,
        Room { separation, before }: &mut Room,
    ) {
        self.stopped.fill(false);
        // The broad side of a shield has no one deepest point, so it would rock on the ground at the usual pace.
        let is_armed = |plane: &&Plane| plane.is_ground && around.binding.has_item(plane.body);
        let is_pressed = around.planes.iter().any(|plane| is_armed(&plane)) && {
            around.binding.to_world(joints, world);
            around.planes.iter().filter(is_armed).any(|plane| around.depth_in(plane, world).1 > 0.0)
        };
        let spin = PUSH_RELEASE_SPIN * if is_pressed { PRESSED_PACE } else { 1.0 };
        self.apply_remainder(around, [seconds, spin], joints);
        around.binding.to_world(joints, world);

        let eased_by = around.eased_by.or(self.behind.take());
        let is_inside = |plane: &Plane| around.depth_in(plane, world).1 > 0.0;
        let has_anchors =
            around.anchors.is_some_and(|(values, _)| values.iter().any(BodyValues::is_animated));
        // On its way back, too, a limb must go round the body.
        // And the simulation may leave a drawn one inside it.
        let may_overlap =
            around.separated_as.is_some() && (around.anchors.is_some() || *joints != *self.unpushed);
        if has_anchors
            || may_overlap
            || !around.ties.is_empty()
            || around.planes.iter().any(is_inside)
            || self.is_too_fast(around, world)
        {
            let pose = &mut Pose { around, joints, world };
            if eased_by.is_some() {
                before.refill(
                    pose.joints.iter().zip(&*pose.world).map(|(joint, frame)| (*joint, frame.position)),
                );
            }
            self.push(pose, separation);
            self.behind = eased_by.filter(|&most| pose.keep_near(before, most));
        }
        match around.paced_as {
            Some((keyed, _)) => self.pacing.note(joints, world, keyed),
            None => self.pacing.forget(),
        }
        self.shift = joints[0].position - self.unpushed[0].position;
        for ((turn, pushed), unpushed) in self.turns.iter_mut().zip(&*joints).zip(&self.unpushed) {
            *turn = pushed.turn_from(unpushed);
        }
    }

    fn push(&mut self, pose: &mut Pose, separation: &mut Separation) {
        let around = pose.around;
        pose.shift_root(|plane| around.is_lifted_by(plane), GROUND_BEND_DEPTH * around.binding.size);
        self.bend_out(pose);
        if let Some(keyed) = around.separated_as {
            separation.separate(pose, keyed, &mut self.bent);
        }
        for _ in 0..PUSH_PASSES {
            if !self.hold_back(pose) {
                break;
            }
            self.stopped.fill(false);
            self.bend_out(pose);
        }
        pose.back_away();
        // The root does not turn to give way, so what is still too fast has all of its pose slowed.
        for _ in 0..PUSH_PASSES {
            if !self.is_too_fast(around, pose.world) {
                break;
            }
            self.pacing.hold_back(pose.joints);
            pose.place();
            pose.back_away();
        }
    }

    fn bend_out(&mut self, pose: &mut Pose) {
        // A weapon's tip goes a metre in a step.
        let is_armed = pose.around.planes.iter().any(|plane| pose.around.binding.has_item(plane.body));
        for pass in 0..PUSH_PASSES * if is_armed { ARMED_ROUNDS } else { 1 } {
            if pass > 0 && pass % PUSH_PASSES == 0 {
                self.stopped.fill(false);
            }
            let mut moved = self.hold_anchors(pose) | self.hold_ties(pose);
            for plane in pose.around.planes {
                let (point, depth) = pose.around.depth_in(plane, pose.world);
                let root = if pose.around.is_lifted_by(plane) { Root::Rises } else { Root::Retreats };
                moved |=
                    self.bend(pose, Push { body: plane.body, point, direction: plane.normal, depth }, root);
            }
            if !moved {
                break;
            }
        }
    }

    fn excess(&self, around: &Surroundings, world: &[Rigid], body: usize) -> Option<(Vec3, f32)> {
        let (keyed, gain) = around.paced_as.filter(|_| around.yields[body].share > 0.0)?;
        let excess = self.pacing.excess(body, world[body].position, keyed, gain);
        excess.filter(|(_, excess)| *excess > PACING_GIVE * gain)
    }

    fn is_too_fast(&self, around: &Surroundings, world: &[Rigid]) -> bool {
        around.paced_as.is_some() && (0..world.len()).any(|body| self.excess(around, world, body).is_some())
    }

    /// Draws each joint that has gone too far back toward where it was. Returns whether any had.
    fn hold_back(&mut self, pose: &mut Pose) -> bool {
        let mut moved = false;
        for (index, body) in pose.around.binding.bodies.iter().enumerate() {
            if let Some((direction, depth)) = self.excess(pose.around, pose.world, index) {
                let (body, point) = (body.parent.unwrap_or(0), pose.world[index].position);
                self.stopped.fill(false);
                moved |= self.bend(pose, Push { body, point, direction, depth }, Root::Retreats);
            }
        }
        moved
    }

    fn is_pushing(&self) -> bool {
        self.shift != Vec3::ZERO
            || self.bent.contains(&true)
            || self.turns.iter().any(|turn| *turn != Quat::IDENTITY)
    }

    /// Starts from what is left of the last step's correction. It lets go by small steps, which the solver
    /// undoes exactly where the obstacle is still there; large ones would never settle. `spin` is in rad/s.
    fn apply_remainder(&mut self, around: &Surroundings, [seconds, spin]: [f32; 2], joints: &mut [Rigid]) {
        let settling = (seconds / PUSH_SETTLE_SECONDS).min(1.0);
        if !self.is_pushing() {
            self.unpushed.copy_from_slice(joints);
            return self.release_rate.iter_mut().for_each(|rate| *rate += (1.0 - *rate) * settling);
        }
        let share = 1.0 - exp(-seconds / PUSH_RELEASE_SECONDS);
        let is_still = joints.iter().zip(&self.unpushed).all(|(now, earlier)| {
            let travel = now.position.distance(earlier.position) / around.binding.size;
            travel.max(now.angle_to(earlier)) < STILL_SPEED * seconds
        });
        for (index, joint) in joints.iter_mut().enumerate() {
            let earlier = std::mem::replace(&mut self.unpushed[index], *joint);
            let goal = f32::from(!(is_still && std::mem::take(&mut self.bent[index])));
            self.release_rate[index] += (goal - self.release_rate[index]) * settling;
            let release_rate = self.release_rate[index].powi(2);
            let remainder = |correction: Vec3, fastest: f32| {
                correction - (correction * share).clamp_length_max(fastest * seconds) * release_rate
            };
            if around.yields[index].share == 0.0 {
                continue;
            }
            let turn =
                if self.turns[index] == Quat::IDENTITY { Vec3::ZERO } else { turn_vector(self.turns[index]) };
            if turn.length_squared() > (0.2 * PUSH_TOLERANCE).powi(2) {
                // Where the pose has come toward the corrected one, that much less correction is needed.
                let to_stay = turn_vector(self.turns[index] * earlier.turn_from(joint));
                let needed = turn * (to_stay.dot(turn) / turn.length_squared()).clamp(0.0, 1.0);
                joint.rotation = turn_of(remainder(needed, spin)) * joint.rotation;
            }
            if index == 0 && self.shift.length() > 0.1 * PUSH_TOLERANCE * around.binding.size {
                joint.position += remainder(self.shift, PUSH_RELEASE_SPEED * around.binding.size);
            }
        }
    }

    /// Draws the simulated bodies above an animated one toward it, and turns it back onto its keys.
    fn hold_anchors(&mut self, pose: &mut Pose) -> bool {
        let Surroundings { binding, yields, anchors: Some((values, keyed)), .. } = *pose.around else {
            return false;
        };
        let mut moved = false;
        for (index, body) in binding.bodies.iter().enumerate().filter(|(it, _)| values[*it].is_animated()) {
            let Some(parent) = body.parent.filter(|&parent| yields[parent].share > 0.0) else { continue };
            let point = pose.world[index].position;
            let (direction, depth) = (keyed[index].position - point).normalize_and_length();
            moved |= self.bend(pose, Push { body: parent, point, direction, depth }, Root::Follows);
            pose.joints[index].rotation = pose.world[parent].rotation.conjugate() * keyed[index].rotation;
            pose.place();
        }
        moved
    }

    /// Draws each tied body to its place. What it cannot reach of another body, that one makes up.
    fn hold_ties(&mut self, pose: &mut Pose) -> bool {
        let (around, mut moved) = (pose.around, false);
        for tie in around.ties.iter().filter(|tie| around.yields[tie.body].share > 0.0) {
            let Some(parent) = around.binding.bodies[tie.body].parent else { continue };
            let goal = |world: &[Rigid]| tie.to.map_or(tie.place, |other| world[other] * tie.place);
            if tie.turns {
                let wanted = pose.world[parent].rotation.conjugate() * goal(pose.world).rotation;
                let most = tie.give * TIE_TURN / around.binding.size;
                pose.joints[tie.body].rotation = turn_toward(wanted, pose.joints[tie.body].rotation, most);
                pose.place();
            }
            let (point, place) = (pose.world[tie.body].point(tie.point), goal(pose.world).position);
            let ((direction, gap), body) =
                ((place - point).normalize_and_length(), if tie.turns { parent } else { tie.body });
            moved |= self.bend(pose, Push { body, point, direction, depth: gap - tie.give }, Root::Stays);
            if let Some(body) = tie.to {
                let (place, point) = (pose.world[tie.body].point(tie.point), goal(pose.world).position);
                let (direction, gap) = (place - point).normalize_and_length();
                self.bend(pose, Push { body, point, direction, depth: 0.5 * (gap - tie.give) }, Root::Stays);
            }
        }
        moved
    }

    /// Shares a push among the joints between its body and the root, by least squares. Returns whether it was
    /// deep enough to call for another pass.
    fn bend(&mut self, Pose { around, joints, world }: &mut Pose, push: Push, root: Root) -> bool {
        let (binding, Push { point, direction, depth, .. }) = (around.binding, push);
        if depth <= 0.01 * PUSH_TOLERANCE * binding.size {
            return false;
        }
        let is_planted = |body: usize| root == Root::Rises && around.yields[body].planted;
        let planted = binding.pulled_chain(push.body).position(is_planted);
        let bending = || {
            let chain = binding.pulled_chain(push.body).take(planted.map_or(usize::MAX, |place| place + 1));
            chain.filter_map(|body| Some((body, binding.bodies[body].parent?)))
        };
        // How fast the joint should turn per unit of push, in the world, and how fast that moves the point out.
        let response = |stopped: &[bool], body: usize| {
            if stopped[body] {
                return (Vec3::ZERO, 0.0);
            }
            let (lever, mobility) = (around.lever(world, body, point, direction), around.mobility(body));
            (lever * mobility, lever.length_squared() * mobility)
        };

        let root_lever = if root == Root::Retreats { ROOT_RETREAT_LEVER } else { ROOT_LIFT_LEVER };
        let root_lever = if binding.bodies[push.body].passenger || root == Root::Stays {
            0.0
        } else {
            root_lever * binding.size
        };
        let root_mobility = root_lever * root_lever * around.yields[0].share;
        let (mut mobility, mut fastest) = (root_mobility, 0.0_f32);
        for (body, _) in bending() {
            let (turn, outward) = response(&self.stopped, body);
            mobility += outward;
            fastest = fastest.max(turn.length());
        }
        if mobility <= 0.0 {
            return false;
        }
        let is_armed = binding.has_item(push.body);
        let effort = (depth / mobility).min(PUSH_MAX_TURN / fastest);
        for (body, parent) in bending() {
            let (turn, outward) = response(&self.stopped, body);
            if outward > 0.0 {
                let turn = world[parent].rotation.conjugate() * (turn * effort);
                let before = joints[body];
                let is_at_limit = around.turn_joint(body, turn, &mut joints[body]);
                // A long weapon gives the wrist nearly all of a push, which the arm must take once the wrist has no more.
                let is_spent = || {
                    is_armed
                        && turn_vector(joints[body].turn_from(&before)).dot(turn)
                            < SPENT * turn.length_squared()
                };
                self.stopped[body] = is_at_limit
                    && (around.limits[body].is_some_and(|limit| limit.hinge_axis().is_some()) || is_spent());
                (self.bent[body], self.bent[0]) = (true, true);
            }
        }
        joints[0].position += direction * (effort * root_mobility);
        binding.to_world(joints, world);
        depth > PUSH_TOLERANCE * binding.size
    }
}

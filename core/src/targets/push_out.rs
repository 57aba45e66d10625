//! Bends a pose until its shapes are outside nearby obstacles.
//!
//! It runs twice a step. On the target, so that the drives never fight a wall; and on the drawn pose, which
//! blending and joint gaps would otherwise leave inside one.

use super::pacing::Pacing;
use super::pose::Pose;
use super::remainder::{Remainder, Strain};
use super::separation::Separation;
use super::surroundings::{Surroundings, Yield};
use crate::buffers::Buffer;
use crate::collision::Plane;
use crate::constants::*;
use crate::math::{Rigid, rotate, turn_toward, turn_vector};
use crate::tuning::body_values::BodyValues;
use glam::{Quat, Vec3, Vec3A};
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
    pub separation: Separation,
    /// Per body: its joint as it was given.
    unpushed: Vec<Rigid>,
    /// The same with the last step's correction, and where that is in the world.
    before: Vec<(Rigid, Vec3)>,
    strains: Vec<Strain>,
    near: Vec<usize>,
    /// The joints that share a push, and how fast each turns by it.
    sharing: Vec<(usize, Vec3A)>,
}

impl PushWork {
    pub fn reserve(&mut self, body_count: usize) {
        self.joints.resize(body_count, Rigid::IDENTITY);
        self.yields.resize(body_count, Yield::default());
        let Room { separation, unpushed, before, strains, near, sharing } = &mut self.room;
        separation.reserve(body_count);
        unpushed.make_room(body_count);
        before.make_room(body_count);
        strains.make_room(body_count);
        near.make_room(PLANES_PER_BODY * body_count);
        sharing.make_room(body_count);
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

/// What one step's pushes leave for the next.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct PushOut {
    pub remainder: Remainder,
    pacing: Pacing,
    /// The last step's [`Surroundings::eased_by`], if that left some undone. It holds until the pose has caught up.
    behind: Option<f32>,
}

/// One pose's pushes.
struct Pushing<'a> {
    pacing: &'a Pacing,
    strains: &'a mut [Strain],
    sharing: &'a mut Vec<(usize, Vec3A)>,
}

impl PushOut {
    pub fn reset(&mut self) {
        self.remainder.clear();
        self.pacing.forget();
        self.behind = None;
    }

    pub fn turn_world(&mut self, turn: Quat) {
        self.remainder.shift = turn * self.remainder.shift;
        self.pacing.forget();
    }

    pub fn shift_world(&mut self, by: Vec3) {
        self.remainder.shift_world(by);
        self.pacing.shift(by);
    }

    /// Corrects `joints`, and writes the bodies' frames to `world`.
    pub fn solve(
        &mut self,
        around: &Surroundings,
        seconds: f32,
        joints: &mut [Rigid],
        world: &mut Vec<Rigid>,
        room: &mut Room,
    ) {
        let (Room { separation, unpushed, before, strains, near, sharing }, was_pushing) =
            (room, self.remainder.is_some());
        joints.clone_into(unpushed);
        strains.refill(std::iter::repeat_n(Strain::NONE, joints.len()));
        if was_pushing {
            self.remainder.apply(around, [seconds, release_spin(around, joints, world)], joints, strains);
        }
        match around.placed.filter(|_| !was_pushing) {
            Some(placed) => placed.clone_into(world),
            None => around.binding.to_world(joints, world),
        }
        let (pose, eased_by) =
            (&mut Pose::new(around, joints, world, near), around.eased_by.or(self.behind.take()));
        let mut pushing = Pushing { pacing: &self.pacing, strains, sharing };
        let has_anchors =
            around.anchors.is_some_and(|(values, _)| values.iter().any(BodyValues::is_animated));
        // On its way back, too, a limb must go round the body. And the simulation may leave a drawn one inside it.
        let may_overlap = around.separated_as.is_some() && (around.anchors.is_some() || was_pushing);
        let pushes = pose.is_inside()
            || has_anchors
            || may_overlap
            || !around.ties.is_empty()
            || pushing.is_too_fast(around, pose.world);
        if pushes {
            if eased_by.is_some() {
                before.refill(
                    pose.joints.iter().zip(&*pose.world).map(|(joint, frame)| (*joint, frame.position)),
                );
            }
            pushing.push(pose, separation);
            self.behind = eased_by.filter(|&most| pose.keep_near(before, most));
        }
        match around.paced_as {
            Some((keyed, _)) => self.pacing.note(joints, world, keyed),
            None => self.pacing.forget(),
        }
        if pushes || was_pushing {
            self.remainder.note(unpushed, joints, strains);
        }
    }
}

/// rad/s. The broad side of a shield has no one deepest point, so it would rock on the ground at the usual pace.
fn release_spin(around: &Surroundings, joints: &[Rigid], world: &mut Vec<Rigid>) -> f32 {
    let is_armed = |plane: &&Plane| plane.is_ground && around.binding.has_item(plane.body);
    let is_pressed =
        !around.binding.props.is_empty() && around.planes.iter().any(|plane| is_armed(&plane)) && {
            around.binding.to_world(joints, world);
            around.planes.iter().filter(is_armed).any(|plane| around.depth_in(plane, world).1 > 0.0)
        };
    PUSH_RELEASE_SPIN * if is_pressed { PRESSED_PACE } else { 1.0 }
}

impl Pushing<'_> {
    fn release_stops(&mut self) {
        self.strains.iter_mut().for_each(|strain| strain.is_stopped = false);
    }

    fn push(&mut self, pose: &mut Pose, separation: &mut Separation) {
        let around = pose.around;
        pose.shift_root(|plane| around.is_lifted_by(plane), GROUND_BEND_DEPTH * around.binding.size);
        self.bend_out(pose);
        if let Some(keyed) = around.separated_as {
            separation.separate(pose, keyed, self.strains);
        }
        for _ in 0..PUSH_PASSES {
            if !self.hold_back(pose) {
                break;
            }
            self.release_stops();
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
        let Surroundings { binding, planes, .. } = pose.around;
        let is_armed = !binding.props.is_empty() && planes.iter().any(|plane| binding.has_item(plane.body));
        for pass in 0..PUSH_PASSES * if is_armed { ARMED_ROUNDS } else { 1 } {
            if pass > 0 && pass % PUSH_PASSES == 0 {
                self.release_stops();
            }
            let mut moved = self.hold_anchors(pose) | self.hold_ties(pose);
            // Any bend takes this back.
            let (was_clear, mut place) = (std::mem::replace(&mut pose.is_clear, true), 0);
            while !was_clear && let Some(plane) = pose.next_near(&mut place) {
                let (point, depth) = pose.around.depth_in(plane, pose.world);
                if depth <= 0.0 {
                    continue;
                }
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
        if pose.around.paced_as.is_none() {
            return false;
        }
        let mut moved = false;
        for (index, body) in pose.around.binding.bodies.iter().enumerate() {
            if let Some((direction, depth)) = self.excess(pose.around, pose.world, index) {
                let (body, point) = (body.parent.unwrap_or(0), pose.world[index].position);
                self.release_stops();
                moved |= self.bend(pose, Push { body, point, direction, depth }, Root::Retreats);
            }
        }
        moved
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
    fn bend(&mut self, pose: &mut Pose, push: Push, root: Root) -> bool {
        let (around, Push { point, direction, depth, .. }) = (pose.around, push);
        let binding = around.binding;
        if depth <= 0.01 * PUSH_TOLERANCE * binding.size {
            return false;
        }
        let root_lever = if root == Root::Retreats { ROOT_RETREAT_LEVER } else { ROOT_LIFT_LEVER };
        let root_lever = if binding.bodies[push.body].passenger || root == Root::Stays {
            0.0
        } else {
            root_lever * binding.size
        };
        let root_mobility = root_lever * root_lever * around.yields[0].share;
        let (mut mobility, mut fastest) = (root_mobility, 0.0_f32);
        self.sharing.clear();
        for body in binding.pulled_chain(push.body).take_while(|&body| body > 0) {
            // How fast the joint should turn per unit of push, in the world, and how fast that moves the point out.
            let lever = around.lever(pose.world, body, point.into(), direction.into());
            let turn = lever * around.mobility(body);
            let outward = turn.dot(lever);
            if outward > 0.0 && !self.strains[body].is_stopped {
                (mobility, fastest) = (mobility + outward, fastest.max(turn.length_squared()));
                self.sharing.push((body, turn));
            }
            if root == Root::Rises && around.yields[body].planted {
                break;
            }
        }
        if mobility <= 0.0 {
            pose.is_clear = false;
            return false;
        }
        let (is_armed, effort) =
            (binding.has_item(push.body), (depth / mobility).min(PUSH_MAX_TURN / fastest.sqrt()));
        for &(body, turn) in &*self.sharing {
            let turn = rotate(
                pose.world[binding.bodies[body].parent.unwrap_or(0)].rotation.conjugate(),
                turn * effort,
            );
            let (before, joint) = (pose.joints[body], &mut pose.joints[body]);
            let is_at_limit = around.turn_joint(body, turn, joint);
            // A long weapon gives the wrist nearly all of a push, which the arm must take once the wrist has no more.
            let is_spent = || {
                is_armed
                    && turn.dot(turn_vector(joint.turn_from(&before)).into()) < SPENT * turn.length_squared()
            };
            self.strains[body].is_stopped = is_at_limit && (around.hinge_axis(body).is_some() || is_spent());
            (self.strains[body].is_bent, self.strains[0].is_bent) = (true, true);
        }
        pose.joints[0].position += direction * (effort * root_mobility);
        pose.place();
        depth > PUSH_TOLERANCE * binding.size
    }
}

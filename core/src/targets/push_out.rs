//! Bends a pose until its shapes are outside nearby obstacles.
//!
//! It runs twice a step. On the target, so that the drives never fight a wall; and on the drawn pose, which
//! blending and joint gaps would otherwise leave inside one.

use super::pacing::Pacing;
use super::parting::Parting;
use crate::binding::Binding;
use crate::binding::joints::to_world;
use crate::binding::limits::LiveLimit;
use crate::collision::Plane;
use crate::constants::*;
use crate::math::{Rigid, exp, turn_of, turn_vector};
use crate::prefetch::prefetch;
use crate::tuning::body_values::BodyValues;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// How a body takes part in pushing.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Yield {
    /// The share of its depth that is corrected. At 0 it passes through, and its joint does not bend.
    pub share: f32,
    /// The ground may lift it and turn it, but not move it along: a planted foot.
    pub planted: bool,
}

/// Buffers for bending one pose.
#[derive(Debug, Default)]
pub(crate) struct PushWork {
    pub joints: Vec<Rigid>,
    pub yields: Vec<Yield>,
    pub parting: Parting,
}

impl PushWork {
    pub fn reserve(&mut self, body_count: usize) {
        self.joints.resize(body_count, Rigid::IDENTITY);
        self.yields.resize(body_count, Yield::default());
        self.parting.clear(body_count);
    }

    /// Starts from `joints`, with every simulated body yielding in full.
    pub fn begin(&mut self, joints: &[Rigid], values: &[BodyValues]) {
        joints.clone_into(&mut self.joints);
        self.yields.clear();
        self.yields.extend(values.iter().enumerate().map(|(index, values)| Yield {
            share: f32::from(!values.is_animated()),
            planted: index > 0 && values.is_held(),
        }));
    }
}

/// What to push, and against what.
pub(crate) struct Surroundings<'a> {
    pub binding: &'a Binding,
    pub planes: &'a [Plane],
    pub yields: &'a [Yield],
    pub limits: &'a [Option<LiveLimit>],
    /// Metres of depth in the ground that are left alone. Walls, which bear no weight, get a quarter.
    pub slop: f32,
    /// Whether the ground lifts the whole character, as it should a standing one, and not just its limbs.
    pub lifts: bool,
    /// The values and the keyed frames, to hold animated bodies on their keys below simulated ones.
    pub anchors: Option<(&'a [BodyValues], &'a [Rigid])>,
    /// Near a wall, the keyed frames: the bodies must not be bent further into each other than they are there.
    pub parted_as: Option<&'a [Rigid]>,
    /// Near a wall, the keyed frames and the metres by which a body may outdo them in gaining speed. See [`Pacing`].
    pub paced_as: Option<(&'a [Rigid], f32)>,
}

impl Surroundings<'_> {
    /// Whether a plane lifts the whole character. Small gaps in a snake's joints add up to a drawn tail that is deep
    /// in the ground, and that bends out instead.
    fn is_lifted_by(&self, plane: &Plane) -> bool {
        self.lifts && plane.is_ground && !(self.anchors.is_some() && self.binding.is_far_end(plane.body))
    }

    /// How readily a joint gives way, from 0 to 1.
    pub(super) fn mobility(&self, body: usize) -> f32 {
        let carried = self.binding.bodies[body].subtree_mass / self.binding.total_mass();
        self.yields[body].share * (FREE_JOINT_MASS_SHARE / carried).min(1.0)
    }

    /// Turns a body's joint, in its parent's frame, as far as its limit allows. Returns whether that stopped it.
    pub(super) fn turn_joint(&self, body: usize, turn: Vec3, joint: &mut Rigid) -> bool {
        let turned = (turn_of(turn) * joint.rotation).normalize();
        let clamped = self.limits[body].and_then(|limit| limit.clamp(turned));
        joint.rotation = clamped.unwrap_or(turned);
        clamped.is_some()
    }

    /// How fast a turn of a joint about each of the world's axes moves a point along a direction.
    pub(super) fn lever(
        &self,
        world: &[Rigid],
        body: usize,
        parent: usize,
        point: Vec3,
        direction: Vec3,
    ) -> Vec3 {
        let lever = (point - world[body].position).cross(direction);
        let hinge = self.limits[body].as_ref().and_then(LiveLimit::hinge_axis);
        hinge.map_or(lever, |axis| lever.project_onto_normalized(world[parent].rotation * axis))
    }
}

/// A point of a body that has to move.
#[derive(Debug, Clone, Copy)]
struct Push {
    body: usize,
    point: Vec3,
    direction: Vec3,
    depth: f32,
    /// How readily the root moves instead.
    root_lever: f32,
    /// Whether the joints above a planted body stay as they are.
    stop_at_planted: bool,
}

/// The correction in force. Carrying it from step to step keeps a limb sliding to the same side of an
/// obstacle, where a fresh solution could flip.
#[derive(Debug, Clone, Serialize, Deserialize)]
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
    /// Per joint, 0 to 1: how readily it lets go. It falls while a still pose is held off, so that the limb
    /// comes to rest and does not creep along the obstacle for ever.
    restlessness: Vec<f32>,
    pacing: Pacing,
}

impl PushOut {
    pub fn new(body_count: usize) -> Self {
        Self {
            turns: vec![Quat::IDENTITY; body_count],
            shift: Vec3::ZERO,
            unpushed: vec![Rigid::IDENTITY; body_count],
            stopped: vec![false; body_count],
            bent: vec![false; body_count],
            restlessness: vec![1.0; body_count],
            pacing: Pacing::default(),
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
        prefetch(&self.restlessness);
    }

    pub fn reset(&mut self) {
        self.turns.fill(Quat::IDENTITY);
        self.shift = Vec3::ZERO;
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
        parting: &mut Parting,
    ) {
        self.stopped.fill(false);
        self.apply_remainder(around, seconds, joints);
        to_world(around.binding, joints, world);

        let is_inside = |plane: &Plane| depth_in(around, plane, world).1 > 0.0;
        let has_anchors =
            around.anchors.is_some_and(|(values, _)| values.iter().any(BodyValues::is_animated));
        // On its way back, too, a limb must go round the body.
        // And the simulation may leave a drawn one inside it.
        let may_overlap =
            around.parted_as.is_some() && (around.anchors.is_some() || *joints != *self.unpushed);
        if has_anchors || may_overlap || around.planes.iter().any(is_inside) || self.outruns(around, world) {
            self.push(around, joints, world, parting);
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

    fn push(
        &mut self,
        around: &Surroundings,
        joints: &mut [Rigid],
        world: &mut Vec<Rigid>,
        parting: &mut Parting,
    ) {
        shift_root(
            around,
            |plane| around.is_lifted_by(plane),
            GROUND_BEND_DEPTH * around.binding.size,
            joints,
            world,
        );
        self.bend_out(around, joints, world);
        if let Some(keyed) = around.parted_as {
            parting.part(around, keyed, joints, world, &mut self.bent);
        }
        for _ in 0..PUSH_PASSES {
            if !self.hold_back(around, joints, world) {
                break;
            }
            self.stopped.fill(false);
            self.bend_out(around, joints, world);
        }
        back_away(around, joints, world);
        // The root does not turn to give way, so what is still too fast has all of its pose held back.
        for _ in 0..PUSH_PASSES {
            if !self.outruns(around, world) {
                break;
            }
            self.pacing.hold_back(joints);
            to_world(around.binding, joints, world);
            back_away(around, joints, world);
        }
    }

    fn bend_out(&mut self, around: &Surroundings, joints: &mut [Rigid], world: &mut Vec<Rigid>) {
        for _ in 0..PUSH_PASSES {
            let mut moved = self.hold_anchors(around, joints, world);
            for plane in around.planes {
                let (point, depth) = depth_in(around, plane, world);
                let lifts = around.is_lifted_by(plane);
                let root_lever = if lifts { ROOT_LIFT_LEVER } else { ROOT_RETREAT_LEVER };
                let (body, direction) = (plane.body, plane.normal);
                moved |= self.bend(
                    around,
                    &Push { body, point, direction, depth, root_lever, stop_at_planted: lifts },
                    joints,
                    world,
                );
            }
            if !moved {
                break;
            }
        }
    }

    fn excess(&self, around: &Surroundings, world: &[Rigid], body: usize) -> Option<(Vec3, f32)> {
        let (keyed, gain) = around.paced_as.filter(|_| around.yields[body].share > 0.0)?;
        self.pacing
            .excess(body, world[body].position, keyed, gain)
            .filter(|(_, excess)| *excess > PACING_GIVE * gain)
    }

    fn outruns(&self, around: &Surroundings, world: &[Rigid]) -> bool {
        around.paced_as.is_some() && (0..world.len()).any(|body| self.excess(around, world, body).is_some())
    }

    /// Draws each joint that has gone too far back toward where it was. Returns whether any had.
    fn hold_back(&mut self, around: &Surroundings, joints: &mut [Rigid], world: &mut Vec<Rigid>) -> bool {
        let mut moved = false;
        for (index, body) in around.binding.bodies.iter().enumerate() {
            if let Some((direction, depth)) = self.excess(around, world, index) {
                let (body, point) = (body.parent.unwrap_or(0), world[index].position);
                self.stopped.fill(false);
                moved |= self.bend(
                    around,
                    &Push {
                        body,
                        point,
                        direction,
                        depth,
                        root_lever: ROOT_RETREAT_LEVER,
                        stop_at_planted: false,
                    },
                    joints,
                    world,
                );
            }
        }
        moved
    }

    /// Starts from what is left of the last step's correction. It lets go by small steps, which the solver
    /// undoes exactly where the obstacle is still there; large ones would never settle.
    fn apply_remainder(&mut self, around: &Surroundings, seconds: f32, joints: &mut [Rigid]) {
        let share = 1.0 - exp(-seconds / PUSH_RELEASE_SECONDS);
        let is_still = joints.iter().zip(&self.unpushed).all(|(now, earlier)| {
            let travel = now.position.distance(earlier.position) / around.binding.size;
            travel.max(now.angle_to(earlier)) < STILL_SPEED * seconds
        });
        for (index, joint) in joints.iter_mut().enumerate() {
            let earlier = std::mem::replace(&mut self.unpushed[index], *joint);
            let goal = f32::from(!(is_still && std::mem::take(&mut self.bent[index])));
            self.restlessness[index] +=
                (goal - self.restlessness[index]) * (seconds / PUSH_SETTLE_SECONDS).min(1.0);
            let restlessness = self.restlessness[index].powi(2);
            let remainder = |correction: Vec3, fastest: f32| {
                correction - (correction * share).clamp_length_max(fastest * seconds) * restlessness
            };
            if around.yields[index].share == 0.0 {
                continue;
            }
            let turn = turn_vector(self.turns[index]);
            if turn.length_squared() > (0.2 * PUSH_TOLERANCE).powi(2) {
                // Where the pose has come toward the corrected one, that much less correction is needed.
                let to_stay = turn_vector(self.turns[index] * earlier.turn_from(joint));
                let needed = turn * (to_stay.dot(turn) / turn.length_squared()).clamp(0.0, 1.0);
                joint.rotation = turn_of(remainder(needed, PUSH_RELEASE_SPIN)) * joint.rotation;
            }
            if index == 0 && self.shift.length() > 0.1 * PUSH_TOLERANCE * around.binding.size {
                joint.position += remainder(self.shift, PUSH_RELEASE_SPEED * around.binding.size);
            }
        }
    }

    /// Draws the simulated bodies above an animated one toward it, and turns it back onto its keys.
    fn hold_anchors(&mut self, around: &Surroundings, joints: &mut [Rigid], world: &mut Vec<Rigid>) -> bool {
        let Some((values, keyed)) = around.anchors else { return false };
        let mut moved = false;
        for (index, body) in
            around.binding.bodies.iter().enumerate().filter(|(index, _)| values[*index].is_animated())
        {
            let Some(parent) = body.parent.filter(|&parent| around.yields[parent].share > 0.0) else {
                continue;
            };
            let point = world[index].position;
            let (direction, depth) = (keyed[index].position - point).normalize_and_length();
            let push = Push {
                body: parent,
                point,
                direction,
                depth,
                root_lever: ROOT_LIFT_LEVER,
                stop_at_planted: false,
            };
            moved |= self.bend(around, &push, joints, world);
            joints[index].rotation = world[parent].rotation.conjugate() * keyed[index].rotation;
            to_world(around.binding, joints, world);
        }
        moved
    }

    /// Shares a push among the joints between its body and the root, by least squares. Returns whether it was
    /// deep enough to call for another pass.
    fn bend(
        &mut self,
        around: &Surroundings,
        push: &Push,
        joints: &mut [Rigid],
        world: &mut Vec<Rigid>,
    ) -> bool {
        let (binding, Push { point, direction, depth, .. }) = (around.binding, *push);
        if depth <= 0.01 * PUSH_TOLERANCE * binding.size {
            return false;
        }
        let planted = binding
            .pulled_chain(push.body)
            .position(|body| push.stop_at_planted && around.yields[body].planted);
        let bending = || {
            let chain = binding.pulled_chain(push.body).take(planted.map_or(usize::MAX, |place| place + 1));
            chain.filter_map(|body| Some((body, binding.bodies[body].parent?)))
        };
        // How fast the joint should turn per unit of push, in the world, and how fast that moves the point out.
        let response = |stopped: &[bool], body: usize, parent: usize| {
            if stopped[body] {
                return (Vec3::ZERO, 0.0);
            }
            let (lever, mobility) =
                (around.lever(world, body, parent, point, direction), around.mobility(body));
            (lever * mobility, lever.length_squared() * mobility)
        };

        let root_lever =
            if binding.bodies[push.body].passenger { 0.0 } else { push.root_lever * binding.size };
        let root_mobility = root_lever * root_lever * around.yields[0].share;
        let (mut mobility, mut fastest) = (root_mobility, 0.0_f32);
        for (body, parent) in bending() {
            let (turn, outward) = response(&self.stopped, body, parent);
            mobility += outward;
            fastest = fastest.max(turn.length());
        }
        if mobility <= 0.0 {
            return false;
        }
        let effort = (depth / mobility).min(PUSH_MAX_TURN / fastest);
        for (body, parent) in bending() {
            let (turn, outward) = response(&self.stopped, body, parent);
            if outward > 0.0 {
                let turn = world[parent].rotation.conjugate() * (turn * effort);
                self.stopped[body] = around.turn_joint(body, turn, &mut joints[body])
                    && around.limits[body].is_some_and(|limit| limit.hinge_axis().is_some());
                (self.bent[body], self.bent[0]) = (true, true);
            }
        }
        joints[0].position += direction * (effort * root_mobility);
        to_world(binding, joints, world);
        depth > PUSH_TOLERANCE * binding.size
    }
}

/// The deepest point of a plane's body, and how far it has to come out.
fn depth_in(around: &Surroundings, plane: &Plane, world: &[Rigid]) -> (Vec3, f32) {
    let (body, frame) = (&around.binding.bodies[plane.body], &world[plane.body]);
    if body.is_clear_of(plane, frame, 0.0) {
        return (frame.position, 0.0);
    }
    let point = body.deepest_point(frame, plane.normal);
    let slop = if plane.is_ground { around.slop } else { 0.25 * around.slop };
    (point, (plane.offset - plane.normal.dot(point) - slop) * around.yields[plane.body].share)
}

/// Three rounds settle a corner whose planes are not at right angles.
fn back_away(around: &Surroundings, joints: &mut [Rigid], world: &mut [Rigid]) {
    for _ in 0..3 {
        if !shift_root(around, |_| true, 0.0, joints, world) {
            break;
        }
    }
}

/// Moves the whole pose until no chosen plane is deeper than `allowed`.
fn shift_root(
    around: &Surroundings,
    chosen: impl Fn(&Plane) -> bool,
    allowed: f32,
    joints: &mut [Rigid],
    world: &mut [Rigid],
) -> bool {
    let mut moved = false;
    for plane in
        around.planes.iter().filter(|plane| chosen(plane) && !around.binding.bodies[plane.body].passenger)
    {
        let excess = (depth_in(around, plane, world).1 - allowed) * around.yields[0].share;
        if excess > 0.1 * PUSH_TOLERANCE * around.binding.size {
            joints[0].position += plane.normal * excess;
            world.iter_mut().for_each(|frame| frame.position += plane.normal * excess);
            moved = true;
        }
    }
    moved
}

//! A hand that goes to where the character was hit.

use super::context::Context;
use super::gait::wrapped;
use super::limb::Chain;
use super::pose::Pose;
use super::recoil::Posture;
use super::spring::between;
use crate::binding::Binding;
use crate::math::{Rigid, atan2, cos, sin, slerp, turn_between, turn_of, turn_toward};
use crate::tuning::hits::Zone;
use crate::values::fade::ease;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// Seconds in which the hand gets there, and in which it leaves.
const REACHING: f32 = 0.45;
const LEAVING: f32 = 0.45;
/// Arm lengths by which it passes outside the body on its way.
const DETOUR: f32 = 0.2;
/// Radians by which the wrist bends to lay the hand on it.
const WRIST_BEND: f32 = 0.8;
/// rad/s of the waves in which it folds over a wound.
const PANGS: f32 = 6.0;
/// 1/s at which it moves on to a newer wound.
const MOVING_RATE: f32 = 12.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Wound {
    body: usize,
    /// In that body's frame.
    point: Vec3,
    normal: Vec3,
    age: f32,
    /// The arm that goes to it.
    pub side: Option<usize>,
    /// From 0 to 1: how far each arm is on its way, and where to, in the frame of the body that it hangs from.
    progress: [f32; 2],
    goals: [[Vec3; 2]; 2],
    /// Radians from each elbow's keyed way to its way at the wound. It is kept, so that it goes on past half a turn.
    swivels: [f32; 2],
}

/// Where a blow along `way` through `point` enters a body, and the normal there, in the body's frame.
fn entry(binding: &Binding, body: usize, point: Vec3, way: Vec3) -> (Vec3, Vec3) {
    let bound = &binding.bodies[body];
    let (pose, shape) = (bound.geometry[0].offset, &bound.geometry[0].shape);
    let ray = rapier3d::parry::query::Ray::new(point - way * 2.0 * bound.reach, way);
    let inside =
        shape.contains_point(&pose, point).then(|| shape.cast_ray(&pose, &ray, f32::MAX, true)).flatten();
    let point =
        inside.map_or_else(|| shape.project_point(&pose, point, false).point, |time| ray.point_at(time));
    let outside = point + (point - bound.center).normalize_or(-way) * 0.2 * bound.reach;
    (point, (outside - shape.project_point(&pose, outside, true).point).normalize_or(-way))
}

impl Wound {
    /// `point` and `way` are in the body's frame. It takes the arms over from an `earlier` wound.
    pub fn new(context: &Context, body: usize, point: Vec3, way: Vec3, earlier: Option<Self>) -> Self {
        let (binding, (point, normal)) = (context.binding, entry(context.binding, body, point, way));
        let place = context.bodies[body].0.point(point);
        let strain = |side: usize| {
            let arm = context.figure.biped.as_ref()?.arms[side]?;
            let is_free = binding.props.iter().all(|prop| prop.body != arm.end) && !context.severed[arm.end];
            let distance = context.bodies[arm.upper].0.position.distance(place) / arm.length;
            let strain = (distance - 0.85).max(0.45 - distance).max(0.0) + 0.1 * distance;
            (is_free && binding.chain(body).all(|it| it != arm.upper)).then_some((side, strain))
        };
        let side = (0..2).filter_map(strain).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side);
        let (progress, goals, swivels) =
            earlier.map(|it| (it.progress, it.goals, it.swivels)).unwrap_or_default();
        let age = if earlier.is_some() { context.settings.wounds.delay_s } else { 0.0 };
        Self { body, point, normal, age, side, progress, goals, swivels }
    }

    /// How far an arm has left what it was doing.
    pub fn share(&self, side: usize) -> f32 {
        ease(self.progress[side])
    }

    /// Returns whether it goes on. It `is_held` past its time by a dying character, and let go by a falling one.
    pub fn advance(&mut self, context: &Context, is_held: Option<bool>, posture: &mut Posture) -> bool {
        let settings = &context.settings.wounds;
        self.age += context.seconds;
        let is_wanted = is_held.unwrap_or(self.age < settings.delay_s + REACHING + settings.hold_s);
        let is_reaching = is_wanted && self.age > settings.delay_s;
        for (side, progress) in self.progress.iter_mut().enumerate() {
            let is_used = is_reaching && (self.side == Some(side) || settings.pose.is_some());
            let change = context.seconds / if is_used { REACHING } else { -LEAVING };
            *progress = (*progress + change).clamp(0.0, 1.0);
        }
        if is_reaching && settings.pose.is_none() && context.figure.biped.is_some() {
            let fold = match context.figure.zones[self.body] {
                // It arches from a wound in the back.
                Zone::Trunk if self.normal.z < -0.5 => -0.4,
                Zone::Trunk | Zone::Head => 1.0,
                Zone::Legs => 1.6,
                Zone::Arms => 0.5,
            };
            // The pain comes in waves, and it turns the hurt side away.
            let pang = settings.fold.to_radians() * (1.0 + 0.6 * cos(PANGS * (self.age - settings.delay_s)));
            posture.hunch += fold * pang;
            posture.crouch += 0.2 * pang;
            posture.twist += if self.side == Some(0) { 0.5 } else { -0.5 } * pang;
        }
        is_wanted || self.progress != [0.0; 2]
    }

    pub fn clutch(&mut self, context: &Context, pose: &mut Pose) {
        let figure = context.figure;
        if let Some(acted) = &context.settings.wounds.pose {
            return pose.act(acted, self.age, self.share(0), |body| figure.is_upper(body));
        }
        for (side, arm) in figure.biped.iter().flat_map(|biped| biped.arms).enumerate() {
            let (Some(arm), share) = (arm, self.share(side)) else { continue };
            let base = pose.frames[arm.base];
            if self.side == Some(side) {
                let wound: Rigid = base.seeing(&pose.frames[self.body]);
                let kept = if share < 0.05 { 0.0 } else { (1.0 - MOVING_RATE * context.seconds).max(0.0) };
                let [point, normal] = self.goals[side];
                self.goals[side] = [
                    wound.point(self.point).lerp(point, kept),
                    (wound.rotation * self.normal).lerp(normal, kept),
                ];
            }
            if share > 0.0 {
                let [point, normal] = self.goals[side];
                press(
                    pose,
                    &arm,
                    [base.point(point), base.rotation * normal],
                    share,
                    &mut self.swivels[side],
                );
            }
        }
    }
}

/// Lays a hand on a point of the body. No limit stops it: they are fitted for falling, and a hand strains further.
fn press(pose: &mut Pose, arm: &Chain, [point, normal]: [Vec3; 2], share: f32, swivel: &mut f32) {
    let (hand, chest) = (&pose.binding.bodies[arm.end], pose.frames[arm.base].rotation);
    let (thickness, palm) =
        if arm.end == arm.lower { (0.0, 0.0) } else { (0.25 * hand.reach, 0.6 * hand.center.length()) };
    let (shoulder, outward) = (pose.frames[arm.upper].position, chest * Vec3::X * arm.side);
    // To the far side, the arm goes around the front of the ribs.
    let around = chest
        * Vec3::Z
        * between(0.0, 0.7, -normal.dot(outward))
        * between(-0.6, -0.3, normal.dot(chest * Vec3::Z));
    let goal = point + normal * thickness + around * 0.12 * arm.length;
    let elbow = outward * 0.6 + chest * Vec3::NEG_Y * 0.7 + normal * 0.5 + around * 1.6;
    let axis = elbow.cross(goal - shoulder).normalize_or_zero();
    let ([_, forearm], wrist) = arm.solve(shoulder, goal, axis);
    let goal = goal - (wrist - forearm.position).reject_from(normal).normalize_or_zero() * palm;
    // It goes there through space and around the body. Joint by joint, it could take the wrong way round.
    let (from, hinge) = (pose.frames[arm.end].point(arm.wrist), arm.hinge(pose.frames));
    let detour =
        (normal + outward * 0.3 * (1.0 + normal.dot(outward))) * DETOUR * arm.length * sin(PI * share);
    let target = from.lerp(goal, share) + detour;
    let [way, keyed, held] = [target, from, goal].map(|it| (it - shoulder).normalize_or(Vec3::NEG_Y));
    let [hinge, axis] = [turn_between(keyed, way) * hinge, turn_between(held, way) * axis];
    let angle = atan2(way.dot(hinge.cross(axis)), hinge.dot(axis));
    *swivel = if share < 0.05 { angle } else { *swivel + wrapped(angle - *swivel) };
    let ([upper, lower], wrist) = arm.solve(shoulder, target, turn_of(way * *swivel * share) * hinge);
    let (pointing, wanted) = (lower.rotation * hand.center, point + normal * thickness - wrist);
    let laid = turn_between(pointing.normalize_or(Vec3::Y), wanted.normalize_or(Vec3::Y)) * lower.rotation;
    let laid = turn_toward(lower.rotation, laid, WRIST_BEND * share.powi(4));
    let before = [arm.upper, arm.lower, arm.end].map(|body| (body, pose.joints[body].rotation));
    arm.write([chest, upper.rotation, lower.rotation, laid], pose.joints);
    for (body, rotation) in before.into_iter().take(if arm.end == arm.lower { 2 } else { 3 }) {
        pose.joints[body].rotation = slerp(rotation, pose.joints[body].rotation, between(0.0, 0.5, share));
    }
}

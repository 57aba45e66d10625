//! Where each foot goes, and the legs that take it there. A foot keeps the clearance that it was keyed with,
//! whatever ground is under it.

mod treading;
mod weight;

pub use treading::STEEPEST;

use super::figure::{Figure, Leg};
use super::pose::Pose;
use super::spring::{Spring, approach, closing};
use crate::math::{Rigid, bend_knee, turn_between};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Of a leg's length: the most that the hips sink for it, and that it is straightened to.
const MOST_SINKING: f32 = 0.45;
const STRAIGHTEST: f32 = 0.985;
/// Legs a second. A leg that is nearly straight would ask for any speed.
const SINKING_SPEED: f32 = 1.2;
/// 1/s at which hips that sank for a foot come back up.
const RISING_RATE: f32 = 14.0;

/// How the ground differs from the floor that a clip was keyed on.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Tread {
    /// Metres.
    pub lift: f32,
    /// Rise per metre along X and Z.
    pub slope: Vec3,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Goal {
    pub ankle: Vec3,
    pub rotation: Quat,
    /// Metres from the sole down to the floor that it is keyed on.
    pub clearance: f32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Feet {
    /// Per leg.
    pub(super) goals: Vec<Goal>,
    treads: Vec<treading::Treading>,
    /// How far the hips rise with the feet, along Y.
    hips: Spring,
    /// Metres by which they are lowered, so that every leg reaches.
    dip: f32,
    /// From 0 to 1: how far that is for the ground's sake.
    trodden: f32,
    /// Metres by which the root is above all the ground near it: the greatest number, if none is in reach.
    air: f32,
    /// Whether the root has jumped under feet that stay.
    pub(super) has_new_root: bool,
    weight: weight::Weight,
}

/// The height, under a point, of the floor that a root stands on.
pub(super) fn floor_height(root: &Rigid, point: Vec3) -> f32 {
    root.position.y + floor_slope(root).dot(point - root.position)
}

fn floor_slope(root: &Rigid) -> Vec3 {
    let up = root.rotation * Vec3::Y;
    -up.with_y(0.0) / up.y.max(0.5)
}

pub(super) fn tilt_of(slope: Vec3) -> Quat {
    turn_between(Vec3::Y, (Vec3::Y - slope).normalize())
}

impl Goal {
    fn keyed(pose: &Pose, leg: &Leg, root: &Rigid) -> Self {
        let sole = leg.furthest(pose.binding, pose.frames, root.rotation * Vec3::NEG_Y);
        let clearance = sole.y - floor_height(root, sole);
        Self { ankle: leg.ankle(pose.frames), rotation: pose.frames[leg.foot].rotation, clearance }
    }

    fn tread(&mut self, Tread { lift, slope }: Tread) {
        self.ankle.y += lift;
        self.rotation = tilt_of(slope) * self.rotation;
    }
}

impl Feet {
    pub(super) fn new(figure: &Figure) -> Self {
        let count = figure.legs.len();
        Self {
            goals: vec![Goal::default(); count],
            treads: vec![Default::default(); count],
            ..Self::default()
        }
    }

    pub(super) fn reset(&mut self) {
        self.treads.fill(Default::default());
        (self.hips, self.dip, self.trodden, self.air, self.weight) = Default::default();
    }

    /// For a step in which they do not follow the ground.
    pub(super) fn leave_ground(&mut self) {
        self.treads.iter_mut().for_each(|it| it.tread = Tread::default());
        self.hips = Spring::default();
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.dip == 0.0 && self.weight.is_at_rest() && self.treads().all(|tread| tread == Tread::default())
    }

    /// Each leg's tread, and then the hips'.
    pub fn treads(&self) -> impl Iterator<Item = Tread> {
        let hips = Tread { lift: self.hips.value.y - self.dip * self.trodden, slope: Vec3::ZERO };
        self.treads.iter().map(|it| it.tread).chain([hips])
    }

    /// Sends every foot to where the pose has it.
    pub(super) fn aim(&mut self, pose: &Pose, root: &Rigid) {
        self.goals
            .iter_mut()
            .zip(&pose.figure.legs)
            .for_each(|(goal, leg)| *goal = Goal::keyed(pose, leg, root));
    }

    /// Keeps the goals' places, and takes their rotations from the pose.
    pub(super) fn turn_with(&mut self, pose: &Pose) {
        self.goals
            .iter_mut()
            .zip(&pose.figure.legs)
            .for_each(|(goal, leg)| goal.rotation = pose.frames[leg.foot].rotation);
    }

    /// Lowers the hips as far as the goals need, and bends the legs to them.
    pub(super) fn reach(&mut self, pose: &mut Pose, paced: f32, is_fresh: bool) {
        let paced = if is_fresh { 10.0 } else { paced };
        let is_uneven = self.treads.iter().any(|it| it.tread != Tread::default());
        approach(&mut self.trodden, f32::from(is_uneven), paced * if is_uneven { 10.0 } else { 2.0 });
        let needed = sinking(pose, &self.goals).min(self.dip + SINKING_SPEED * pose.figure.leg * paced);
        let eased = self.dip * (1.0 - closing(RISING_RATE, paced));
        self.dip = needed.max(if eased < 1e-4 * pose.figure.leg { 0.0 } else { eased });
        bend_legs(pose, &self.goals, self.dip);
    }

    /// Gives a pose the treads that a character had, as [`treads`](Self::treads) listed them.
    #[cfg(feature = "authoring")]
    pub fn repeat(pose: &mut Pose, root: &Rigid, treads: &[Tread]) {
        let mut feet = Self::new(pose.figure);
        feet.aim(pose, root);
        feet.goals.iter_mut().zip(treads).for_each(|(goal, tread)| goal.tread(*tread));
        pose.joints[0].position.y += treads.last().map_or(0.0, |hips| hips.lift);
        pose.place();
        bend_legs(pose, &feet.goals, 0.0);
    }
}

/// From the hip to the ankle. A leg that is keyed straighter may stay so. Any other would snap at the knee.
fn longest(pose: &Pose, leg: &Leg) -> f32 {
    let [hip, knee] = [leg.upper, leg.lower].map(|body| pose.frames[body].position);
    let ankle = leg.ankle(pose.frames);
    hip.distance(ankle).max(STRAIGHTEST * (hip.distance(knee) + knee.distance(ankle)))
}

/// How far a hip can be above an ankle that is `span` from it.
fn tallest(pose: &Pose, leg: &Leg, span: Vec3) -> f32 {
    (longest(pose, leg).powi(2) - span.with_y(0.0).length_squared()).max(0.0).sqrt()
}

fn sinking(pose: &Pose, goals: &[Goal]) -> f32 {
    let short = |(leg, goal): (&Leg, &Goal)| {
        let span = pose.frames[leg.upper].position - goal.ankle;
        // A foot in the air may fall short by as much as it is off the ground.
        (span.y - tallest(pose, leg, span) - goal.clearance.max(0.0)).min(MOST_SINKING * leg.length)
    };
    pose.figure
        .legs
        .iter()
        .zip(goals)
        .map(short)
        .filter(|short| *short > 1e-4 * pose.figure.leg)
        .fold(0.0, f32::max)
}

fn bend_legs(pose: &mut Pose, goals: &[Goal], dip: f32) {
    pose.joints[0].position.y -= dip;
    pose.frames.iter_mut().for_each(|frame| frame.position.y -= dip);
    for (leg, goal) in pose.figure.legs.iter().zip(goals) {
        let end = Rigid::new(leg.ankle(pose.frames), pose.frames[leg.end].rotation);
        let mut bent = [pose.frames[leg.upper], pose.frames[leg.lower], end];
        let ankle = bent[0].position + (goal.ankle - bent[0].position).clamp_length_max(longest(pose, leg));
        // A blend may have pushed the knee through. It must not go on bending that way.
        let knee = (bent[1].position - bent[0].position).reject_from(end.position - bent[0].position);
        let through = (-knee.dot(bent[0].rotation * leg.knee_ahead) / leg.length).max(0.0);
        bend_knee([0, 1, 2], leg.knee_ahead * (1.0 + 100.0 * through), ankle, &mut bent);
        let foot = Rigid::new(Vec3::ZERO, goal.rotation);
        // The lower body comes last, because a leg without a foot has only that.
        let turned = [(leg.end, end), (leg.foot, foot), (leg.upper, bent[0]), (leg.lower, bent[1])];
        turned.iter().for_each(|&(body, frame)| pose.frames[body] = frame);
        for (body, _) in turned {
            let parent = pose.binding.bodies[body].parent.unwrap_or(0);
            pose.joints[body].rotation = pose.frames[parent].turn_to(&pose.frames[body]);
        }
    }
    pose.place();
}

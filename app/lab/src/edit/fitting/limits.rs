//! Anatomical limits, placed by where the limbs point rather than by the rest pose or the bones' axes.

use super::feet::is_foot;
use super::plan::{Plan, Segment};
use super::proportions::trunk_axes;
use crate::model::anatomy::{Part, Role};
use glam::{Quat, Vec3};
use tonus_core::authoring::{Limit, Rigid};

/// Degrees by which the rest pose stays inside every limit.
const MARGIN: f32 = 4.0;
/// Degrees of sideways play in a knee or an elbow.
const HINGE_PLAY: f32 = 7.0;
/// Degrees. A smaller bend says little about which way a joint folds.
const CLEAR_BEND: f32 = 20.0;
/// Degrees that a knee or an elbow folds from straight.
const FOLD: f32 = 140.0;

/// The limit of each segment but the root. `poses` are samples of the clips.
pub(super) fn fit_limits(plan: &Plan, poses: &[Vec<Rigid>]) -> Vec<Option<Limit>> {
    let joints = Joints { plan, poses };
    plan.segments.iter().map(|segment| Some(joints.limit(segment, &plan.segments[segment.parent?]))).collect()
}

struct Joints<'a> {
    plan: &'a Plan<'a>,
    poses: &'a [Vec<Rigid>],
}

impl Joints<'_> {
    fn limit(&self, segment: &Segment, parent: &Segment) -> Limit {
        let plan = self.plan;
        let along = segment.direction();
        let around_rest = |swing, twist| ball(along, Quat::IDENTITY, swing, twist);
        let Role::Sided(_, part) = segment.role else {
            return match segment.role {
                Role::Spine | Role::Chest | Role::UpperChest => self.back(segment),
                Role::Neck | Role::Head => {
                    let axis = if plan.upright { trunk_axes(plan, segment) * Vec3::Y } else { along };
                    let is_shared = plan.find(Role::Neck).is_some();
                    let (swing, twist) = if is_shared { (28.0, 35.0) } else { (45.0, 60.0) };
                    ball(axis, Quat::IDENTITY, swing, twist)
                }
                Role::Limb if parent.role == Role::Limb && bend(parent.direction(), along) > CLEAR_BEND => {
                    hinge(parent.direction(), along, parent.direction().cross(along).normalize())
                }
                role @ (Role::Wing | Role::Fin) if parent.role != role => around_rest(70.0, 25.0),
                Role::Ear => around_rest(30.0, 15.0),
                _ => around_rest(45.0, 20.0),
            };
        };
        match part {
            Part::LowerArm | Part::LowerLeg => {
                hinge(parent.direction(), along, self.hinge_axis(parent, segment))
            }
            Part::UpperArm | Part::UpperLeg if plan.upright => self.socket(segment, parent),
            Part::UpperArm | Part::UpperLeg => around_rest(55.0, 20.0),
            _ if is_foot(plan, segment) => {
                ball(parent.direction(), Quat::IDENTITY, if plan.upright { 38.0 } else { 65.0 }, 20.0)
            }
            // The wrist also takes the forearm's twist.
            _ => ball(parent.direction(), Quat::IDENTITY, 55.0, 70.0),
        }
    }

    /// The back's range is shared between its joints, and an upright one bends further forward than back.
    fn back(&self, segment: &Segment) -> Limit {
        let joints = Role::SPINE.iter().filter_map(|&role| self.plan.find(role)).count() as f32;
        let axes = trunk_axes(self.plan, segment);
        let stoop = if self.plan.upright { 18.0 / joints } else { 0.0 };
        let center = Quat::from_axis_angle(axes * Vec3::X, stoop.to_radians());
        ball(axes * Vec3::Y, center, (54.0 / joints).min(35.0), (45.0 / joints).min(30.0))
    }

    /// The shoulder or hip of an upright biped, centred on where the limb can go.
    fn socket(&self, limb: &Segment, trunk: &Segment) -> Limit {
        let axes = trunk_axes(self.plan, trunk);
        let (up, forward) = (axes * Vec3::Y, axes * Vec3::Z);
        let outward = axes * Vec3::X * (limb.start - trunk.start).dot(axes * Vec3::X).signum();
        // The neutral pose, the way that its elbow or knee folds there, and the middle of its range.
        let (neutral, folds, middle, swing, twist) = match limb.role {
            Role::Sided(_, Part::UpperArm) => {
                (outward, forward, 0.75 * outward + 0.45 * forward - 0.45 * up, 85.0, 70.0)
            }
            _ => (-up, -forward, 0.2 * outward + 0.7 * forward - 0.7 * up, 68.0, 35.0),
        };
        let (along, middle) = (limb.direction(), middle.normalize());
        let excess = (bend(along, middle) - (swing - MARGIN)).max(0.0);
        let middle = middle.rotate_towards(along, excess.to_radians()).normalize();
        let swung = Quat::from_rotation_arc(along, middle);
        let lower = limb.next.map(|next| &self.plan.segments[next]);
        let roll = lower.map_or(0.0, |lower| {
            let wanted = Quat::from_rotation_arc(neutral, middle) * neutral.cross(folds);
            signed_angle(swung * self.hinge_axis(limb, lower), wanted, middle)
        });
        let roll = roll.clamp(MARGIN - twist, twist - MARGIN).to_radians();
        ball(along, Quat::from_axis_angle(middle, roll) * swung, swing, twist)
    }

    /// The axis about which a positive turn folds the joint: from the clips, else the rest pose, else anatomy.
    fn hinge_axis(&self, upper: &Segment, lower: &Segment) -> Vec3 {
        let (above, below) = (upper.direction(), lower.direction());
        let seen = self.poses.iter().map(|pose| {
            let reach = match lower.next {
                Some(next) => pose[self.plan.segments[next].bone].position - pose[lower.bone].position,
                None => pose[lower.bone].rotation * below,
            };
            (pose[upper.bone].rotation.conjugate() * reach).normalize_or(below)
        });
        let folded =
            seen.filter(|&below| bend(above, below) > CLEAR_BEND && bend(below, lower.direction()) > 5.0);
        let (sum, count) =
            folded.fold((Vec3::ZERO, 0.0), |(sum, count), below| (sum + above.cross(below), count + 1.0));
        // Folds that cancel out are a ball joint's, or noise.
        if count >= 3.0 && sum.length() > 0.25 * count {
            return sum.normalize();
        }
        let folds = if matches!(lower.role, Role::Sided(_, Part::LowerArm)) { Vec3::Z } else { Vec3::NEG_Z };
        let usual = above.cross(folds + 0.05 * Vec3::Y).normalize_or(Vec3::X);
        let clear = if self.plan.upright { CLEAR_BEND } else { CLEAR_BEND / 2.0 };
        above.cross(below).try_normalize().filter(|_| bend(above, below) > clear).unwrap_or(usual)
    }
}

/// Degrees between two directions.
fn bend(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees()
}

/// Degrees from `from` to `to`, seen along `axis`.
fn signed_angle(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    let (from, to) = (from.reject_from_normalized(axis), to.reject_from_normalized(axis));
    libm::atan2f(from.cross(to).dot(axis), from.dot(to)).to_degrees()
}

/// A cone about `along` and a twist to either side, in degrees, around the pose that `center` turns to.
pub(in crate::edit) fn ball(along: Vec3, center: Quat, swing: f32, twist: f32) -> Limit {
    let frame = Quat::from_rotation_arc(Vec3::X, along).normalize();
    Limit { frame: frame.to_array(), center: center.normalize().to_array(), swing, twist: [-twist, twist] }
}

/// From straight to folded, and wide enough for the rest pose.
fn hinge(above: Vec3, below: Vec3, axis: Vec3) -> Limit {
    let at_rest = signed_angle(above, below, axis);
    let (least, most) = ((at_rest - MARGIN).min(0.0), (at_rest + MARGIN).max(FOLD));
    let center = Quat::from_axis_angle(axis, ((least + most) / 2.0 - at_rest).to_radians());
    ball(axis, center, HINGE_PLAY, (most - least) / 2.0)
}

//! What the skeleton alone gives: the trunk's axes, and shapes for bodies that have no skin.

use super::feet::{assumed_foot, is_foot};
use super::plan::{Plan, Segment};
use super::solids::axes_along;
use crate::model::anatomy::{Part, Role};
use glam::{Quat, Vec3};
use tonus_core::authoring::Shape;

/// Metres on a 1.8 m human: thigh and shin together, and from the thighs to the shoulders.
const HUMAN_LEG: f32 = 0.86;
const HUMAN_BACK: f32 = 0.52;

/// The creature's size against a 1.8 m human, by bone lengths, which no pose changes.
pub(super) fn build_size(plan: &Plan) -> Option<f32> {
    let is_leg = |segment: &&Segment| matches!(segment.role, Role::Sided(_, Part::UpperLeg | Part::LowerLeg));
    let legs: Vec<f32> = plan.segments.iter().filter(is_leg).map(Segment::length).collect();
    let leg = 2.0 * legs.iter().sum::<f32>() / legs.len() as f32;
    Some((leg + plan.landmarks().back()?.length()) / (HUMAN_LEG + HUMAN_BACK)).filter(|size| size.is_normal())
}

pub(super) fn assumed_shape(plan: &Plan, segment: &Segment) -> Shape {
    let size = build_size(plan);
    let unit = size.unwrap_or(plan.height / 1.8);
    if is_foot(plan, segment) {
        return assumed_foot(plan, segment, unit);
    }
    let (start, direction, length) = (segment.start, segment.direction(), segment.length());
    let capsule = |radius: f32, length: f32| {
        let inset = (0.7 * radius).min(length / 2.0);
        let (a, b) = (start + direction * inset, start + direction * (length - inset));
        Shape::Capsule { a: a.into(), b: b.into(), radius }
    };
    // Beside bodies that have skin, this one only links them, and must not stick out.
    let girth = |metres: f32| metres * unit * if plan.geometry.has_skin() { 0.6 } else { 1.0 };
    let limb = |metres: f32| capsule(girth(metres).min(0.3 * length).max(girth(0.01)), length);
    let link = (0.2 * length).clamp(girth(0.015), girth(0.12));
    match segment.role {
        Role::Hips | Role::Spine | Role::Chest | Role::UpperChest if size.is_some() && plan.upright => {
            torso(plan, segment, girth(1.0))
        }
        Role::Hips | Role::Spine | Role::Chest | Role::UpperChest if size.is_some() => {
            capsule(girth(0.13).min(0.6 * (start.y - plan.floor)).max(girth(0.03)), length)
        }
        Role::Head if plan.upright => {
            let axes = trunk_axes(plan, segment);
            let points_up = segment.has_end && direction.dot(axes * Vec3::Y) > 0.7;
            let up = if points_up { direction } else { axes * Vec3::Y };
            let at = |height: f32| start + (up * height + axes * Vec3::Z * 0.015) * unit;
            Shape::Capsule { a: at(0.055).into(), b: at(0.105).into(), radius: girth(0.09) }
        }
        Role::Head => capsule(girth(0.08), length.max(girth(0.16))),
        Role::Neck => capsule(girth(0.05), length),
        // A run of capsules with no limbs would roll for ever.
        Role::Hips => Shape::Box {
            center: start.midpoint(segment.end).into(),
            rotation: axes_along(direction, Vec3::X).to_array(),
            half: [link, link.max(length / 2.0), link],
        },
        Role::Sided(_, Part::UpperLeg) => limb(0.075),
        Role::Sided(_, Part::LowerLeg) => limb(0.052),
        Role::Sided(_, Part::UpperArm) => limb(0.045),
        Role::Sided(_, Part::LowerArm) => limb(0.038),
        Role::Sided(..) => capsule(girth(0.035), length.clamp(0.14 * unit, 0.2 * unit)),
        _ => capsule(link, length),
    }
}

/// A slice of an upright trunk. The hips reach down to the seat, and the chest up to the shoulders.
fn torso(plan: &Plan, segment: &Segment, unit: f32) -> Shape {
    let axes = trunk_axes(plan, segment);
    let up = axes * Vec3::Y;
    let seat = plan.landmarks().middle(Part::UpperLeg).filter(|_| segment.role == Role::Hips);
    let below = seat.map_or(0.0, |seat| (segment.start - seat).dot(up).max(0.0) + 0.06 * unit);
    let carries_neck =
        segment.next.is_none_or(|next| matches!(plan.segments[next].role, Role::Neck | Role::Head));
    let shoulders = plan.landmarks().middle(Part::UpperArm).filter(|_| carries_neck);
    let above = shoulders.map_or(0.0, |shoulders| ((shoulders - segment.end).dot(up) + 0.03 * unit).max(0.0));
    let (bottom, top) = (segment.start - up * below, segment.end + up * above);
    let width = if segment.role == Role::Spine { 0.135 } else { 0.15 };
    let half = Vec3::new(width * unit, ((top - bottom).dot(up) / 2.0).max(0.03 * unit), 0.095 * unit);
    Shape::Box { center: bottom.midpoint(top).into(), rotation: axes.to_array(), half: half.into() }
}

/// The axes of a body of the trunk: Y along the back and X to the left.
pub(super) fn trunk_axes(plan: &Plan, segment: &Segment) -> Quat {
    let landmarks = plan.landmarks();
    let girdle =
        if matches!(segment.role, Role::Hips | Role::Spine) { Part::UpperLeg } else { Part::UpperArm };
    let left = landmarks.across(girdle).map(|left| left * left.x.signum());
    let back = landmarks.back().filter(|_| plan.upright || segment.role == Role::Hips);
    // A standing rig's slight lean is not worth a tilted shape.
    let squared = |direction: Vec3, axis: Vec3| {
        if direction.normalize_or_zero().dot(axis) > 0.985 { axis } else { direction }
    };
    let along = squared(back.unwrap_or(segment.direction()), Vec3::Y);
    axes_along(along, squared(left.unwrap_or(Vec3::X), Vec3::X))
}

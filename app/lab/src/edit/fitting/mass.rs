//! Believable masses.

use super::plan::{Plan, Segment};
use super::proportions::build_size;
use crate::model::anatomy::{Bounds, Part, Role};
use glam::Vec3;
use tonus_core::authoring::Shape;

/// Kilograms at 1.8 m.
const HUMAN_MASS: f32 = 70.0;
/// kg/m³. Under that of flesh, because shapes overlap at the joints and take in fur and air.
const DENSITY: f32 = 600.0;
/// The most that a body may outweigh its neighbour. Beyond this, joints stretch and shake.
const MOST_RATIO: f32 = 6.0;
/// How far a biped's shares follow its shapes' volumes rather than a human's proportions.
const VOLUME_WEIGHT: f32 = 0.35;

/// A part's share of a human's mass. `of_trunk` is how much of the trunk it is, if it is part of the trunk.
fn human_share(role: Role, of_trunk: f32) -> Option<f32> {
    Some(match role {
        Role::Hips | Role::Spine | Role::Chest | Role::UpperChest => 0.48 * of_trunk,
        Role::Neck => 0.02,
        Role::Head => 0.065,
        Role::Sided(_, Part::UpperArm) => 0.028,
        Role::Sided(_, Part::LowerArm) => 0.017,
        Role::Sided(_, Part::Hand) => 0.007,
        Role::Sided(_, Part::UpperLeg) => 0.11,
        Role::Sided(_, Part::LowerLeg) => 0.046,
        Role::Sided(_, Part::Foot) => 0.015,
        _ => return None,
    })
}

/// The size against a human of a skeleton with no skin: by its height, or by its bones if it crouches.
fn bare_size(plan: &Plan, shapes: &[Shape]) -> f32 {
    let extremes = shapes.iter().flat_map(|shape| {
        let (corners, radius) = shape.corners();
        corners.into_iter().flat_map(move |corner| [corner - Vec3::Y * radius, corner + Vec3::Y * radius])
    });
    let has_crown = plan.find(Role::Head).is_some_and(|head| head.has_end);
    let standing = if has_crown { plan.height } else { Bounds::of(extremes).size().y } / 1.8;
    standing.max(0.9 * build_size(plan).unwrap_or_default())
}

/// Kilograms per segment, given its shape's volume.
pub(super) fn fit_masses(plan: &Plan, shapes: &[Shape], volumes: &[f32]) -> Vec<f32> {
    let volume: f32 = volumes.iter().sum();
    let size = if plan.geometry.has_skin() { plan.height / 1.8 } else { bare_size(plan, shapes) };
    let total = if plan.upright { HUMAN_MASS * size.powi(3) } else { DENSITY * volume };
    let trunk =
        || plan.segments.iter().zip(volumes).filter(|(segment, _)| Role::TRUNK[..4].contains(&segment.role));
    let of_trunk =
        |own: f32| f32::midpoint(1.0 / trunk().count() as f32, own / trunk().map(|body| body.1).sum::<f32>());
    let share = |(segment, own): (&Segment, &f32)| {
        let human = human_share(segment.role, of_trunk(*own)).filter(|_| plan.upright);
        human.map_or(own / volume, |human| human + VOLUME_WEIGHT * (own / volume - human))
    };
    let mut shares: Vec<f32> = plan.segments.iter().zip(volumes).map(share).collect();
    let joints =
        || plan.segments.iter().enumerate().filter_map(|(child, segment)| Some((child, segment.parent?)));
    for (child, parent) in joints().rev() {
        shares[parent] = shares[parent].max(shares[child] / MOST_RATIO * 2.0);
    }
    for (child, parent) in joints() {
        shares[child] = shares[child].max(shares[parent] / MOST_RATIO);
    }
    let sum: f32 = shares.iter().sum();
    shares.into_iter().map(|share| total * share / sum).collect()
}

//! Believable masses.

use super::plan::{Plan, Segment};
use super::proportions::build_size;
use super::role::{Part, Role};

/// Kilograms at 1.8 m.
const HUMAN_MASS: f32 = 70.0;
/// kg/m³. Under that of flesh, because shapes overlap at the joints and take in fur and air.
const DENSITY: f32 = 600.0;
/// The most that a body may outweigh its neighbour. Beyond this, joints stretch and shake.
const MOST_RATIO: f32 = 6.0;
/// How far a biped's shares follow its shapes' volumes rather than a human's proportions.
const VOLUME_WEIGHT: f32 = 0.35;

/// A part's share of a human's mass. The trunk's is shared between its bodies.
fn human_share(role: Role, trunk_bodies: usize) -> Option<f32> {
    Some(match role {
        Role::Hips => 0.15,
        Role::Spine | Role::Chest | Role::UpperChest => 0.33 / trunk_bodies as f32,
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

/// Kilograms per segment, given its shape's volume.
pub(super) fn fit_masses(plan: &Plan, volumes: &[f32]) -> Vec<f32> {
    let volume: f32 = volumes.iter().sum();
    let size = build_size(plan).filter(|_| !plan.figure.has_skin()).unwrap_or(plan.height / 1.8);
    let total = if plan.upright { HUMAN_MASS * size.powi(3) } else { DENSITY * volume };
    let trunk_bodies = Role::TRUNK[1..4].iter().filter_map(|&role| plan.find(role)).count();
    let share = |(segment, own): (&Segment, &f32)| {
        let human = human_share(segment.role, trunk_bodies).filter(|_| plan.upright);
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

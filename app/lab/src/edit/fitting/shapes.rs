//! Each body's shape in rest space, fitted to the skin.

use super::feet::{is_foot, skinned_foot};
use super::plan::{Plan, Segment};
use super::proportions::{assumed_shape, trunk_axes};
use super::skin::skin_per_segment;
use super::solids::{Cloud, axes_along, volume};
use crate::model::anatomy::{Bounds, Part, Role, best};
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::authoring::Shape;

/// Of the rig's height: 2.5 cm on a human. Skin this near to a shape counts as covered.
pub(super) const TOLERANCE: f32 = 0.014;
/// Of the rig's height: how far two sides may differ and be given one shape.
const SYMMETRY: f32 = 0.012;
/// Fewer points than this do not outline anything.
pub(super) const LEAST_POINTS: usize = 12;
/// How many times the room of a box or a hull a capsule may take, and still be chosen for being smoother and
/// cheaper. A box's corners matter little on the trunk, and catch on things at the extremities.
const CORNER_HANDICAP: f32 = 1.4;
const HULL_HANDICAP: f32 = 1.7;
const LIMB_HULL_HANDICAP: f32 = 3.0;
/// Of the rig's height: the side of a cube as large as a bulky body. A human's chest is about 0.15.
const BULKY: f32 = 0.28;

/// One shape per segment. `opposites` pairs them left and right.
pub(super) fn fit_shapes(plan: &Plan, opposites: &[usize]) -> Vec<Shape> {
    let skins = skin_per_segment(plan);
    let middle = plan.segments[0].start.x;
    let mirror = |point: Vec3| point.with_x(2.0 * middle - point.x);
    let mut shapes: Vec<Shape> = Vec::new();
    for (index, segment) in plan.segments.iter().enumerate() {
        let opposite = opposites[index];
        let other = &plan.segments[opposite];
        let (own, others) = (skins[index].bounds, skins[opposite].bounds);
        let others =
            if others.is_empty() { others } else { Bounds::of([others.min, others.max].map(mirror)) };
        let near = |a: Vec3, b: Vec3| a == b || a.distance(b) < SYMMETRY * plan.height;
        let symmetric = near(segment.start, mirror(other.start))
            && if own.is_empty() {
                others.is_empty() && near(segment.end, mirror(other.end))
            } else {
                near(own.min, others.min) && near(own.max, others.max)
            };
        if symmetric && opposite < index {
            shapes.push(mirrored(&shapes[opposite], middle));
            continue;
        }
        // A face sunk in the floor shows more than a back does.
        let tolerance = TOLERANCE * plan.height * if segment.role == Role::Head { 0.5 } else { 1.0 };
        let mut cloud = Cloud { points: skins[index].points.clone(), tolerance };
        if symmetric {
            cloud.points.extend(skins[opposite].points.iter().copied().map(mirror));
        }
        let shape = if skins[index].points.len() < LEAST_POINTS {
            assumed_shape(plan, segment)
        } else if is_foot(plan, segment) {
            skinned_foot(plan, segment, &cloud)
        } else {
            skinned_shape(plan, segment, &cloud, symmetric && opposite == index)
        };
        shapes.push(above_floor(shape, plan, segment));
    }
    shapes
}

fn skinned_shape(plan: &Plan, segment: &Segment, cloud: &Cloud, central: bool) -> Shape {
    let is_trunk = Role::TRUNK.contains(&segment.role) && plan.has_limbs();
    let mut axes =
        if is_trunk { trunk_axes(plan, segment) } else { axes_along(segment.direction(), Vec3::X) };
    if central {
        axes = axes_along((axes * Vec3::Y).with_x(0.0), Vec3::X);
    }
    let leaning = axes_along(cloud.lean(axes), axes * Vec3::X);
    let mut candidates = Vec::new();
    if is_trunk && segment.role != Role::Neck {
        let turns = [Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2), Quat::from_rotation_x(FRAC_PI_2)];
        candidates.extend(turns.map(|turn| (cloud.capsule(axes * turn, &[]), 1.0)));
        candidates.push((cloud.boxed(axes), if segment.role == Role::Head { CORNER_HANDICAP } else { 1.0 }));
        candidates.extend(cloud.hull(axes, central).map(|hull| (hull, HULL_HANDICAP)));
    } else {
        let joints = [segment.start, segment.end];
        let spans =
            &joints[..if segment.parent.is_none() { 0 } else { 1 + usize::from(segment.next.is_some()) }];
        candidates.push((cloud.capsule(axes, spans), 1.0));
        if (leaning * Vec3::Y).dot(axes * Vec3::Y) > 0.85 {
            candidates.push((cloud.capsule(leaning, spans), 1.05));
        }
        if !matches!(segment.role, Role::Sided(_, part) if part != Part::Hand) {
            let rolls = (0..if central { 1 } else { 6 })
                .map(|step| axes * Quat::from_rotation_y(step as f32 * FRAC_PI_2 / 6.0));
            candidates.extend(rolls.map(|axes| (cloud.boxed(axes), CORNER_HANDICAP)));
        }
        candidates.extend(cloud.hull(axes, central).map(|hull| (hull, LIMB_HULL_HANDICAP)));
    }
    if segment.parent.is_none() && !is_trunk {
        // A run of capsules with no limbs would roll for ever.
        candidates.retain(|(shape, _)| !matches!(shape, Shape::Capsule { .. }));
    }
    let placed =
        candidates.into_iter().map(|(shape, handicap)| (above_floor(shape, plan, segment), handicap));
    // On a bulky body the same share of spare room is a gap that shows, so the tighter shape wins sooner.
    let is_bulky = libm::cbrtf(volume(&cloud.boxed(axes))) > BULKY * plan.height;
    let tightest = best(placed, |(shape, handicap)| {
        -cloud.cost(shape) * if is_bulky { libm::powf(*handicap, 0.4) } else { *handicap }
    });
    tightest.map_or_else(|| cloud.boxed(axes), |(shape, _)| shape)
}

/// Keeps a shape from reaching under the soles, where it would hold a standing character off its keys.
fn above_floor(shape: Shape, plan: &Plan, segment: &Segment) -> Shape {
    let stands_on_foot = segment.next.is_some_and(|next| is_foot(plan, &plan.segments[next]));
    let on_the_floor = plan.floor.abs() < 0.04 * plan.height;
    let floor = match (plan.geometry.has_skin(), on_the_floor) {
        (true, true) if stands_on_foot || is_foot(plan, segment) => plan.floor.max(0.0),
        (true, _) => plan.floor,
        (false, _) if plan.floor > -0.04 * plan.height => 0.0,
        (false, _) => return shape,
    } + if stands_on_foot { 0.01 * plan.height } else { 0.0 };
    let raised = |[x, y, z]: [f32; 3], by: f32| [x, y.max(floor + by), z];
    let lowest = Bounds::of(shape.corners().0).min.y;
    match shape {
        Shape::Capsule { a, b, radius } => {
            Shape::Capsule { a: raised(a, radius), b: raised(b, radius), radius }
        }
        Shape::Box { center, rotation, half } => {
            Shape::Box { center: raised(center, center[1] - lowest), rotation, half }
        }
        Shape::Hull { points } => Shape::Hull {
            points: points.into_iter().map(|[x, y, z]| [x, y + (floor - lowest).max(0.0), z]).collect(),
        },
    }
}

/// The shape's image in the plane x = `middle`.
pub(crate) fn mirrored(shape: &Shape, middle: f32) -> Shape {
    let point = |&[x, y, z]: &[f32; 3]| [2.0 * middle - x, y, z];
    match shape {
        Shape::Capsule { a, b, radius } => Shape::Capsule { a: point(a), b: point(b), radius: *radius },
        Shape::Box { center, rotation: [x, y, z, w], half } => {
            Shape::Box { center: point(center), rotation: [*x, -y, -z, *w], half: *half }
        }
        Shape::Hull { points } => Shape::Hull { points: points.iter().map(point).collect() },
    }
}

//! Each body's shape in rest space, fitted to the skin.

use super::feet::{is_foot, skinned_foot};
use super::figure::{Bounds, best};
use super::plan::{Plan, Segment};
use super::proportions::assumed_shape;
use super::role::{Part, Role};
use super::solids::{Cloud, axes_along, volume};
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::authoring::Shape;

/// Of the rig's height: 2.5 cm on a human. Skin this near to a shape counts as covered.
const TOLERANCE: f32 = 0.014;
/// Of the rig's height: how far two sides may differ and be given one shape.
const SYMMETRY: f32 = 0.012;
/// Vertices per body. More would not move a quantile.
const MOST_POINTS: usize = 800;
/// Fewer vertices than this do not outline anything.
const LEAST_POINTS: usize = 6;
/// How much more room a capsule may take than a box or a hull, and still be chosen for being cheaper and smoother.
const BOX_HANDICAP: f32 = 1.0;
const HULL_HANDICAP: f32 = 1.7;
const LIMB_HULL_HANDICAP: f32 = 3.0;

/// One shape per segment. `opposites` pairs them left and right.
pub(super) fn fit_shapes(plan: &Plan, opposites: &[usize]) -> Vec<Shape> {
    let skins = skin_per_segment(plan);
    let middle = plan.segments[0].start.x;
    let mirror = |point: Vec3| point.with_x(2.0 * middle - point.x);
    let mut shapes: Vec<Shape> = Vec::new();
    for (index, segment) in plan.segments.iter().enumerate() {
        let opposite = opposites[index];
        let other = &plan.segments[opposite];
        let (own, others) = (
            Bounds::of(skins[index].iter().copied()),
            Bounds::of(skins[opposite].iter().copied().map(mirror)),
        );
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
        let mut cloud = Cloud { points: skins[index].clone(), tolerance: TOLERANCE * plan.height };
        if symmetric {
            cloud.points.extend(skins[opposite].iter().copied().map(mirror));
        }
        let shape = if skins[index].len() < LEAST_POINTS {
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

/// Each segment's vertices, thinned evenly, without those of props.
fn skin_per_segment(plan: &Plan) -> Vec<Vec<Vec3>> {
    let figure = plan.figure;
    let mut is_prop = vec![false; plan.roles.len()];
    for (bone, parent) in figure.parents().iter().enumerate() {
        let inherited = plan.roles[bone].is_none() && parent.is_some_and(|parent| is_prop[parent]);
        is_prop[bone] = inherited || plan.roles[bone] == Some(Role::Prop);
    }
    let mut skins = vec![Vec::new(); plan.segments.len()];
    let mut rigid_parts = Vec::new();
    for mesh in figure.skin.chunk_by(|a, b| a.mesh == b.mesh) {
        let points = mesh.iter().filter(|point| !is_prop[point.bone]);
        let owner = plan.owner[mesh[0].bone].filter(|_| mesh.iter().all(|point| point.bone == mesh[0].bone));
        match owner
            .filter(|&owner| matches!(plan.segments[owner].role, Role::Sided(_, Part::Hand | Part::LowerArm)))
        {
            Some(owner) => rigid_parts.push((owner, points.map(|point| point.position).collect::<Vec<_>>())),
            None => points.for_each(|point| {
                if let Some(owner) = plan.owner[point.bone] {
                    skins[owner].push(point.position);
                }
            }),
        }
    }
    // A rigid mesh on a hand that has its own skin is being held; without that skin, the smallest one is the hand.
    let extent = |points: &[Vec3]| Bounds::of(points.iter().copied()).size().length();
    rigid_parts.sort_by(|a, b| extent(&a.1).total_cmp(&extent(&b.1)));
    for (owner, points) in rigid_parts {
        let segment = &plan.segments[owner];
        let forearm = match (segment.role, segment.parent) {
            (Role::Sided(_, Part::Hand), Some(parent)) => plan.segments[parent].length(),
            _ => 1.6 * segment.length(),
        };
        if skins[owner].is_empty() || extent(&points) < forearm {
            skins[owner].extend(points);
        }
    }
    let thinned = |skin: Vec<Vec3>| {
        // An irrational stride, because meshes repeat in rings and quads.
        let pick =
            |index: usize| skin[((index as f64 * 0.618_033_988_75).fract() * skin.len() as f64) as usize];
        if skin.len() > MOST_POINTS { (0..MOST_POINTS).map(pick).collect() } else { skin }
    };
    skins.into_iter().map(thinned).collect()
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
    axes_along(
        squared(back.unwrap_or(segment.direction()), Vec3::Y),
        squared(left.unwrap_or(Vec3::X), Vec3::X),
    )
}

fn skinned_shape(plan: &Plan, segment: &Segment, cloud: &Cloud, central: bool) -> Shape {
    let is_trunk = Role::TRUNK.contains(&segment.role) && plan.find(Role::Chain).is_none();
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
        candidates.push((cloud.boxed(axes), BOX_HANDICAP));
        candidates.extend(cloud.hull(axes, central).map(|hull| (hull, HULL_HANDICAP)));
    } else {
        let joints = [segment.start, segment.end];
        let spans = &joints[..if segment.next.is_some() { 2 } else { 1 }];
        candidates.push((cloud.capsule(axes, spans), 1.0));
        if (leaning * Vec3::Y).dot(axes * Vec3::Y) > 0.85 {
            candidates.push((cloud.capsule(leaning, spans), 1.05));
        }
        if matches!(segment.role, Role::Wing | Role::Ear | Role::Tail | Role::Sided(_, Part::Hand)) {
            let rolls = (0..if central { 1 } else { 6 })
                .map(|step| axes * Quat::from_rotation_y(step as f32 * FRAC_PI_2 / 6.0));
            candidates.extend(rolls.map(|axes| (cloud.boxed(axes), 1.3 * BOX_HANDICAP)));
        }
        candidates.extend(cloud.hull(axes, central).map(|hull| (hull, LIMB_HULL_HANDICAP)));
    }
    let tightest = best(candidates, |(shape, handicap)| -volume(shape) * handicap);
    tightest.map_or_else(|| cloud.boxed(axes), |(shape, _)| shape)
}

/// Keeps a shape from reaching under the soles, where it would hold a standing character off its keys.
fn above_floor(shape: Shape, plan: &Plan, segment: &Segment) -> Shape {
    let stands_on_foot = segment.next.is_some_and(|next| is_foot(plan, &plan.segments[next]));
    let on_the_floor = plan.floor.abs() < 0.04 * plan.height;
    let floor = match (plan.figure.has_skin(), on_the_floor) {
        (true, true) => plan.floor.max(0.0),
        (true, false) => plan.floor,
        (false, _) if plan.floor > -0.04 * plan.height => 0.0,
        (false, _) => return shape,
    } + if stands_on_foot { 0.01 * plan.height } else { 0.0 };
    let raised = |[x, y, z]: [f32; 3], by: f32| [x, y.max(floor + by), z];
    let lowest = shape.corners().0.iter().map(|corner| corner.y).fold(f32::INFINITY, f32::min);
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
fn mirrored(shape: &Shape, middle: f32) -> Shape {
    let point = |&[x, y, z]: &[f32; 3]| [2.0 * middle - x, y, z];
    match shape {
        Shape::Capsule { a, b, radius } => Shape::Capsule { a: point(a), b: point(b), radius: *radius },
        Shape::Box { center, rotation: [x, y, z, w], half } => {
            Shape::Box { center: point(center), rotation: [*x, -y, -z, *w], half: *half }
        }
        Shape::Hull { points } => Shape::Hull { points: points.iter().map(point).collect() },
    }
}

//! Feet: boxes with flat soles, toes included, so that a character stands without rocking.

use super::plan::{Plan, Segment};
use super::solids::{Cloud, axes_along, volume};
use crate::model::anatomy::{Bounds, Part, Role, best, mean};
use glam::{Quat, Vec3};
use itertools::Itertools;
use tonus_core::authoring::Shape;

/// Radians. In a flat human foot, the line from the ankle to the ball dips by about this.
const INSTEP: f32 = 0.45;

/// Whether a segment is a foot, or the hand of a creature that walks on it.
pub(super) fn is_foot(plan: &Plan, segment: &Segment) -> bool {
    match segment.role {
        Role::Sided(_, Part::Foot) => true,
        Role::Sided(_, Part::Hand) => !plan.upright && segment.start.y - plan.floor < 0.25 * plan.height,
        _ => false,
    }
}

/// From the ankle up the shin.
fn shin(plan: &Plan, foot: &Segment) -> Vec3 {
    foot.parent.map_or(Vec3::Y, |parent| -plan.segments[parent].direction())
}

/// Axes with Y along `up` and Z toward `toes`, as far as they are off that line.
fn sole_axes(up: Vec3, toes: Vec3) -> Quat {
    let left = up.cross(toes.normalize_or_zero());
    axes_along(up, if left.length() > 0.3 { left } else { Vec3::X })
}

pub(super) fn skinned_foot(plan: &Plan, foot: &Segment, cloud: &Cloud) -> Shape {
    let bounds = Bounds::of(cloud.points.iter().copied());
    let touching =
        Bounds::of(cloud.points.iter().copied().filter(|p| p.y < bounds.min.y + 0.6 * cloud.tolerance));
    let footprint = |bounds: Bounds| bounds.size().with_y(0.0).length();
    let on_the_floor = bounds.min.y < plan.floor + 2.0 * cloud.tolerance;
    let abreast = plan
        .find(foot.role.mirrored())
        .is_some_and(|other| (other.start.y - foot.start.y).abs() < cloud.tolerance);
    let planted =
        on_the_floor && (abreast || !plan.upright || footprint(touching) > 0.55 * footprint(bounds));

    let room = |axes: &Quat| {
        let (min, max) = cloud.extent(*axes, 0.0);
        -(max - min).element_product()
    };
    let tightest = |axes: Quat, about: Vec3, steps: i32| {
        // The unturned axes come first, so that they win a tie.
        let turns = (0..=steps).flat_map(|step| [step, -step]).map(|step| (5.0 * step as f32).to_radians());
        best(turns.map(|angle| axes * Quat::from_axis_angle(about, angle)), room).unwrap_or(axes)
    };
    let toes = mean(cloud.points.iter().copied()).unwrap_or(foot.end) - foot.start;
    let axes = if planted {
        tightest(Quat::IDENTITY, Vec3::Y, 9)
    } else {
        let pitched = tightest(sole_axes(shin(plan, foot), toes), Vec3::X, 9);
        tightest(tightest(pitched, Vec3::Z, 3), Vec3::Y, 4)
    };
    let (sole, _) = cloud.extent(axes, 0.0);
    let (min, max) = cloud.extent(axes, 0.01);
    let boxed = cloud.box_between(axes, min.with_y(sole.y), max.with_y(max.y.max(sole.y + cloud.tolerance)));
    // An animal's foot is often a long slanted bone above a small paw, which a box would bloat.
    let hull = cloud.hull(axes, false).filter(|hull| !plan.upright && 2.5 * volume(hull) < volume(&boxed));
    hull.unwrap_or(boxed)
}

/// A foot from its joints alone. `unit` is the size of the creature's legs against a human's.
pub(super) fn assumed_foot(plan: &Plan, foot: &Segment, unit: f32) -> Shape {
    let shin = shin(plan, foot);
    let toes = if foot.has_end { foot.end - foot.start } else { Vec3::new(0.0, -0.065, 0.15) * unit };
    let dip = -libm::asinf(toes.normalize_or_zero().y);
    let standing = shin.y > 0.8 && (-0.1..0.9).contains(&dip) || !plan.upright;
    let axes = if standing {
        // Captures splay the legs at rest, and the soles with them.
        let splay = if plan.upright && shin.x.abs() > 0.2 { shin.with_z(0.0) } else { Vec3::Y };
        sole_axes(splay.normalize_or(Vec3::Y), toes)
    } else {
        let along = toes.normalize_or(Vec3::Z);
        let left = shin.cross(along).normalize_or(Vec3::X);
        sole_axes(Quat::from_axis_angle(left, -INSTEP) * along.cross(left), toes)
    };
    let joints = plan.owner.iter().positions(|&owner| owner == plan.owner[foot.bone]);
    let joints = joints.filter(|&bone| plan.roles[bone].is_some());
    let joints = joints.map(|bone| plan.geometry.at[bone]).chain([foot.start + toes]);
    let bounds = Bounds::of(joints.map(|joint| axes.conjugate() * (joint - foot.start)));
    let (heel, tip) = if plan.upright { (0.06, 0.18) } else { (0.04, 0.05) };
    let near_floor =
        axes * Vec3::Y == Vec3::Y && foot.start.y > 0.0 && foot.start.y + bounds.min.y < 0.04 * unit;
    let sole = if near_floor && plan.floor > -0.04 * plan.height {
        -foot.start.y
    } else {
        bounds.min.y - 0.01 * unit
    };
    let min = Vec3::new(-0.045 * unit, sole, bounds.min.z - heel * unit);
    let max = Vec3::new(0.045 * unit, (0.01 * unit).max(sole + 0.03 * unit), bounds.max.z.max(tip * unit));
    let center = foot.start + axes * min.midpoint(max);
    Shape::Box { center: center.into(), rotation: axes.to_array(), half: ((max - min) / 2.0).into() }
}

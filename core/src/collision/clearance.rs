//! How near two of a character's bodies are to each other.

use crate::binding::BoundBody;
use crate::binding::bounds::{Capsule, Gap};
use crate::math::Rigid;
use glam::Vec3;
use rapier3d::parry::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::Shape;

/// Each shape of the one body with each of the other's.
pub(super) fn shape_pairs<'a>(
    bodies: [&'a BoundBody; 2],
    frames: [&'a Rigid; 2],
) -> impl Iterator<Item = [(Pose, &'a dyn Shape); 2]> {
    let placed = move |side: usize| bodies[side].shapes_at(frames[side]);
    placed(0).flat_map(move |first| placed(1).map(move |second| [first, second]))
}

/// Whether two bodies are within `gap` of each other. Parry is asked only if the quick tests cannot tell.
pub(super) fn are_within(
    bodies: [&BoundBody; 2],
    frames: [&Rigid; 2],
    capsules: [&Capsule; 2],
    gap: f32,
) -> bool {
    let (_, toward) = capsules[0].toward(capsules[1]);
    if toward.length_squared() > (capsules[0].radius + capsules[1].radius + gap).powi(2) {
        return false;
    }
    if capsules[0].is_exact && capsules[1].is_exact {
        return true;
    }
    let is_parted_along = |axis: Vec3| {
        (bodies[1].deepest_point(frames[1], axis) - bodies[0].deepest_point(frames[0], -axis)).dot(axis) > gap
    };
    let axes = [toward, capsules[1].middle - capsules[0].middle];
    !axes.into_iter().filter_map(|axis| Vec3::from(axis).try_normalize()).any(is_parted_along)
        && shape_pairs(bodies, frames).any(|[(first_pose, first), (pose, second)]| {
            query::distance(&first_pose, first, &pose, second).is_ok_and(|found| found.distance <= gap)
        })
}

/// The gap between two bodies, if it is under `within`. It is exact for a capsule against a capsule or a box,
/// and otherwise errs on the small side.
pub(crate) fn gap_between(
    bodies: [&BoundBody; 2],
    frames: [&Rigid; 2],
    capsules: [&Capsule; 2],
    within: f32,
) -> Option<Gap> {
    let (from, toward) = capsules[0].toward(capsules[1]);
    let radii = capsules[0].radius + capsules[1].radius;
    if toward.length_squared() >= (radii + within).max(0.0).powi(2) {
        return None;
    }
    let (normal, length) = toward.normalize_and_length();
    let point = from + normal * capsules[0].radius;
    let mut gap = Gap { distance: length - radii, point: point.into(), normal: normal.into() };
    for (side, sign) in [(0, 1.0), (1, -1.0)].into_iter().filter(|&(side, _)| !capsules[side].is_exact) {
        let boxed = bodies[side].oriented_box.gap_to(frames[side], capsules[1 - side]);
        if boxed.distance > gap.distance {
            gap = Gap { normal: boxed.normal * sign, ..boxed };
        }
    }
    (gap.distance < within).then_some(gap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::binding::bounds::OrientedBox;
    use crate::binding::geometry::Geometry;
    use crate::tuning::ragdoll::Shape;
    use glam::Quat;

    #[test]
    fn a_capsules_gap_to_a_capsule_or_a_box_is_exact() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = |size: f32| Vec3::new(random.f32(), random.f32(), random.f32()) * size;
        let mut compared = 0;
        for case in 0..400 {
            let (center, turn) = (vector(0.1).to_array(), Quat::from_scaled_axis(vector(3.0)));
            let capsule =
                Shape::Capsule { a: vector(0.1).to_array(), b: vector(0.4).to_array(), radius: 0.05 };
            let other = match case % 3 {
                0 => Shape::Capsule { a: center, b: vector(0.4).to_array(), radius: 0.08 },
                _ => Shape::Box { center, rotation: turn.to_array(), half: (vector(0.2) + 0.02).to_array() },
            };
            let shapes = if case % 2 == 0 { [capsule, other] } else { [other, capsule] };
            let frames = [(); 2].map(|()| Rigid::new(vector(0.5), Quat::from_scaled_axis(vector(3.0))));
            let bodies = shapes.each_ref().map(|shape| {
                let (points, radius) = shape.corners();
                let corners: Vec<_> = points.into_iter().map(|point| (point, radius)).collect();
                let (capsule, oriented_box) =
                    (Capsule::around(&corners, turn), OrientedBox::around(&corners, turn));
                BoundBody { capsule, oriented_box, ..BoundBody::default() }
            });
            let capsules = [0, 1].map(|side| bodies[side].capsule.at(&frames[side]));
            let gap = gap_between(bodies.each_ref(), frames.each_ref(), capsules.each_ref(), 9.0).unwrap();
            // By brute force along the capsule's axis, because parry's own query is off by millimetres.
            let (own, solid) = (&capsules[case % 2], Geometry::new(&shapes[1 - case % 2]));
            let pose = solid.pose_at(&frames[1 - case % 2]);
            let from_solid = |point: Vec3| solid.shape.distance_to_point(&pose, point, false);
            let axis = (-200..=200).map(|step| Vec3::from(own.middle + own.half * (step as f32 / 200.0)));
            let nearest = axis.min_by(|a, b| from_solid(*a).total_cmp(&from_solid(*b))).unwrap();
            assert!((gap.distance - (from_solid(nearest) - own.radius)).abs() < 0.002, "{case}: {gap:?}");
            if from_solid(nearest) > 0.02 {
                compared += 1;
                let away = gap.normal * if case % 2 == 0 { -0.01 } else { 0.01 };
                assert!(from_solid(nearest + away) - from_solid(nearest) > 0.0095, "{case}: {gap:?}");
            }
        }
        assert!(compared > 200);
    }
}

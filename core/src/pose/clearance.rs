//! Quick measures of how near two of a character's bodies are to each other.

use crate::binding::BoundBody;
use crate::transform::math::{Rigid, rotate};
use glam::{Quat, Vec3, Vec3A};

/// A capsule that holds a body's shapes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sleeve {
    middle: Vec3A,
    /// From the middle to the centre of one end.
    half: Vec3A,
    radius: f32,
    /// From the middle to the tip.
    reach: f32,
    /// Whether it is the body's shape itself.
    is_exact: bool,
}

impl Sleeve {
    /// Around the hull of some balls, along the longest of `axes`.
    pub fn around(corners: &[(Vec3, f32)], axes: Quat) -> Self {
        let is_exact = matches!(corners, [(_, a), (_, b)] if a == b);
        let Brick { frame, half: extent } = Brick::around(corners, axes);
        let longest = extent.max_position();
        let across = extent[(longest + 1) % 3].min(extent[(longest + 2) % 3]);
        let (middle, half) = if is_exact {
            (0.5 * (corners[0].0 + corners[1].0), 0.5 * (corners[1].0 - corners[0].0))
        } else {
            (frame.position, axes * Vec3::AXES[longest] * (extent[longest] - across))
        };
        let from_axis = |point: Vec3| {
            let along = (point - middle).dot(half) / half.length_squared().max(f32::MIN_POSITIVE);
            point.distance(middle + half * along.clamp(-1.0, 1.0))
        };
        let radius = corners.iter().map(|&(corner, radius)| from_axis(corner) + radius).fold(0.0, f32::max);
        Self { middle: middle.into(), half: half.into(), radius, reach: half.length() + radius, is_exact }
    }

    pub fn at(&self, frame: &Rigid) -> Self {
        let middle = Vec3A::from(frame.position) + rotate(frame.rotation, self.middle);
        Self { middle, half: rotate(frame.rotation, self.half), ..*self }
    }

    /// At least the distance that any point of its axis goes to become `later`.
    pub fn way_to(&self, later: &Self) -> f32 {
        self.middle.distance(later.middle) + self.half.distance(later.half)
    }

    /// The first test, which parts most pairs.
    pub fn is_far_from(&self, other: &Self, gap: f32) -> bool {
        self.middle.distance_squared(other.middle) > (self.reach + other.reach + gap).powi(2)
    }

    /// The shortest way from this one's axis to the other's: where it starts, and how it goes.
    fn toward(&self, other: &Self) -> (Vec3A, Vec3A) {
        let apart = other.middle - self.middle;
        let (own, theirs) = (self.half.length_squared(), other.half.length_squared());
        let (both, along_own, along_theirs) =
            (self.half.dot(other.half), self.half.dot(apart), other.half.dot(apart));
        let within = |amount: f32, length: f32| (amount / length.max(f32::MIN_POSITIVE)).clamp(-1.0, 1.0);
        let here = within(along_own * theirs - along_theirs * both, own * theirs - both * both);
        let there = within(here * both - along_theirs, theirs);
        let start = self.half * within(there * both + along_own, own);
        (self.middle + start, apart + other.half * there - start)
    }
}

/// Whether two bodies are within `gap` of each other, or `None` if only an exact query can tell.
pub(crate) fn are_within(
    bodies: [&BoundBody; 2],
    frames: [&Rigid; 2],
    sleeves: [&Sleeve; 2],
    gap: f32,
) -> Option<bool> {
    let (_, toward) = sleeves[0].toward(sleeves[1]);
    if toward.length_squared() > (sleeves[0].radius + sleeves[1].radius + gap).powi(2) {
        return Some(false);
    }
    if sleeves[0].is_exact && sleeves[1].is_exact {
        return Some(true);
    }
    let is_parted_along = |axis: Vec3| {
        (bodies[1].deepest_point(frames[1], axis) - bodies[0].deepest_point(frames[0], -axis)).dot(axis) > gap
    };
    let axes = [toward, sleeves[1].middle - sleeves[0].middle];
    axes.into_iter().filter_map(|axis| Vec3::from(axis).try_normalize()).any(is_parted_along).then_some(false)
}

/// A box that holds a body's shapes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Brick {
    frame: Rigid,
    half: Vec3,
}

impl Brick {
    /// Around the hull of some balls, along `axes`.
    pub fn around(corners: &[(Vec3, f32)], axes: Quat) -> Self {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &(corner, radius) in corners {
            let local = axes.conjugate() * corner;
            (low, high) = (low.min(local - radius), high.max(local + radius));
        }
        Self { frame: Rigid::new(axes * (0.5 * (low + high)), axes), half: 0.5 * (high - low) }
    }

    /// From the brick, on a body at `frame`, to a sleeve.
    fn gap_to(&self, frame: &Rigid, sleeve: &Sleeve) -> Gap {
        let (placed, half) = (*frame * self.frame, Vec3A::from(self.half));
        let inward = placed.rotation.conjugate();
        let (middle, along) =
            (rotate(inward, sleeve.middle - Vec3A::from(placed.position)), rotate(inward, sleeve.half));
        // Inside, the way out is through the nearest face.
        let outward = |point: Vec3A| {
            let beyond = point.abs() - half;
            let way = if beyond.max_element() > 0.0 {
                beyond.max(Vec3A::ZERO)
            } else {
                Vec3A::AXES[beyond.max_position()]
            };
            way.copysign(point)
        };
        // Distance from a convex shape falls and then rises along a line, so halving finds the least.
        let (mut place, mut stride) = (0.0, 0.5_f32);
        for _ in 0..8 {
            place -= stride.copysign(outward(middle + along * place).dot(along));
            stride *= 0.5;
        }
        let nearest = middle + along * place;
        let normal = outward(nearest).normalize_or(Vec3A::X);
        Gap {
            distance: (nearest.abs() - half).dot(normal.abs()) - sleeve.radius,
            point: placed.point((nearest - normal * sleeve.radius).into()),
            normal: rotate(placed.rotation, normal).into(),
        }
    }
}

/// Where two shapes are nearest.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gap {
    /// Below 0 they overlap.
    pub distance: f32,
    pub point: Vec3,
    /// From the first toward the second.
    pub normal: Vec3,
}

impl Gap {
    /// What is left of it beyond the distance that must be `kept`.
    pub fn beyond(self, kept: f32) -> Self {
        Self { distance: self.distance - kept, ..self }
    }
}

/// The gap between two bodies, if it is under `within`. It is exact for a capsule against a capsule or a box,
/// and otherwise errs on the small side.
pub(crate) fn gap_between(
    bodies: [&BoundBody; 2],
    frames: [&Rigid; 2],
    sleeves: [&Sleeve; 2],
    within: f32,
) -> Option<Gap> {
    let (from, toward) = sleeves[0].toward(sleeves[1]);
    let radii = sleeves[0].radius + sleeves[1].radius;
    if toward.length_squared() >= (radii + within).max(0.0).powi(2) {
        return None;
    }
    let (normal, length) = toward.normalize_and_length();
    let point = from + normal * sleeves[0].radius;
    let mut gap = Gap { distance: length - radii, point: point.into(), normal: normal.into() };
    for (side, sign) in [(0, 1.0), (1, -1.0)].into_iter().filter(|&(side, _)| !sleeves[side].is_exact) {
        let boxed = bodies[side].brick.gap_to(frames[side], sleeves[1 - side]);
        if boxed.distance > gap.distance {
            gap = Gap { normal: boxed.normal * sign, ..boxed };
        }
    }
    (gap.distance < within).then_some(gap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rapier_0_36::collider_for;
    use crate::tuning::ragdoll::Shape;
    use rapier3d::prelude::Pose;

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
                let (sleeve, brick) = (Sleeve::around(&corners, turn), Brick::around(&corners, turn));
                BoundBody { sleeve, brick, ..BoundBody::default() }
            });
            let sleeves = [0, 1].map(|side| bodies[side].sleeve.at(&frames[side]));
            let gap = gap_between(bodies.each_ref(), frames.each_ref(), sleeves.each_ref(), 9.0).unwrap();
            // By brute force along the capsule's axis, because parry's own query is off by millimetres.
            let (own, solid) = (&sleeves[case % 2], collider_for(&shapes[1 - case % 2]).build());
            let pose = Pose::from_parts(frames[1 - case % 2].position, frames[1 - case % 2].rotation);
            let from_solid =
                |point: Vec3| solid.shape().distance_to_point(&(pose * *solid.position()), point, false);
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

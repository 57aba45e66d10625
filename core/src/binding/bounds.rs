//! A capsule and a box around a body's shapes, which are quick to measure between.

use crate::math::{Rigid, rotate};
use glam::{Quat, Vec3, Vec3A};

/// A capsule that holds a body's shapes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Capsule {
    pub middle: Vec3A,
    /// From the middle to the centre of one end.
    pub half: Vec3A,
    pub radius: f32,
    /// From the middle to the tip.
    reach: f32,
    /// Whether it is the body's shape itself.
    pub is_exact: bool,
}

impl Capsule {
    /// Around the hull of some balls, along the longest of `axes`.
    pub fn around(corners: &[(Vec3, f32)], axes: Quat) -> Self {
        let is_exact = matches!(corners, [(_, a), (_, b)] if a == b);
        let OrientedBox { frame, half: extent } = OrientedBox::around(corners, axes);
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

    /// One with no thickness.
    pub fn line(from: Vec3A, to: Vec3A) -> Self {
        let half = 0.5 * (to - from);
        Self { middle: from + half, half, radius: 0.0, reach: half.length(), is_exact: true }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { radius: self.radius + by, reach: self.reach + by, ..self }
    }

    #[inline]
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
    pub fn toward(&self, other: &Self) -> (Vec3A, Vec3A) {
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

/// A box that holds a body's shapes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct OrientedBox {
    frame: Rigid,
    half: Vec3,
}

impl OrientedBox {
    /// Around the hull of some balls, along `axes`.
    pub fn around(corners: &[(Vec3, f32)], axes: Quat) -> Self {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &(corner, radius) in corners {
            let local = axes.conjugate() * corner;
            (low, high) = (low.min(local - radius), high.max(local + radius));
        }
        Self { frame: Rigid::new(axes * (0.5 * (low + high)), axes), half: 0.5 * (high - low) }
    }

    /// From the box, on a body at `frame`, to a capsule.
    pub fn gap_to(&self, frame: &Rigid, capsule: &Capsule) -> Gap {
        let (placed, half) = (*frame * self.frame, Vec3A::from(self.half));
        let inward = placed.rotation.conjugate();
        let (middle, along) =
            (rotate(inward, capsule.middle - Vec3A::from(placed.position)), rotate(inward, capsule.half));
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
            distance: (nearest.abs() - half).dot(normal.abs()) - capsule.radius,
            point: placed.point((nearest - normal * capsule.radius).into()),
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

//! A capsule and a box around a body's shapes, which are quick to measure between.

use super::geometry::Geometry;
use crate::math::lanes::{Four, Vectors, numbers};
use crate::math::{Rigid, rotate};
use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};

/// A capsule that holds a body's shapes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Capsule {
    pub middle: Vec3A,
    /// From the middle to the centre of one end.
    pub half: Vec3A,
    pub radius: f32,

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
        Self { middle: middle.into(), half: half.into(), radius, is_exact }
    }

    /// One with no thickness.
    #[inline]
    pub fn line(from: Vec3A, to: Vec3A) -> Self {
        let half = 0.5 * (to - from);
        Self { middle: from + half, half, radius: 0.0, is_exact: true }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    #[inline]
    pub fn at(&self, frame: &Rigid) -> Self {
        let middle = Vec3A::from(frame.position) + rotate(frame.rotation, self.middle);
        Self { middle, half: rotate(frame.rotation, self.half), ..*self }
    }

    /// At least the distance that any point of its axis goes to become `later`.
    #[inline]
    pub fn way_to(&self, later: &Self) -> f32 {
        self.middle.distance(later.middle) + self.half.distance(later.half)
    }

    /// The shortest way from this one's axis to the other's: where it starts, and how it goes.
    #[inline]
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

/// One in each vector lane.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FourCapsules {
    middles: Vectors,
    halves: Vectors,
    radii: Vec4,
}

impl FourCapsules {
    #[inline]
    pub fn of(four: Four, capsules: &[Capsule]) -> Self {
        Self {
            middles: Vectors::of(four, |it| capsules[it].middle),
            halves: Vectors::of(four, |it| capsules[it].half),
            radii: numbers(four, |it| capsules[it].radius),
        }
    }

    #[inline]
    pub fn splat(capsule: &Capsule) -> Self {
        Self {
            middles: Vectors::splat(capsule.middle),
            halves: Vectors::splat(capsule.half),
            radii: Vec4::splat(capsule.radius),
        }
    }

    /// A bit for each that is within `gap` of the other in its lane. See [`Capsule::toward`].
    #[inline]
    pub fn within(&self, other: &Self, gap: f32) -> u32 {
        let (apart, half) = (other.middles - self.middles, other.halves);
        let (own, theirs) = (self.halves.dot(self.halves), half.dot(half));
        let (both, along_own, along_theirs) =
            (self.halves.dot(half), self.halves.dot(apart), half.dot(apart));
        let within = |amount: Vec4, length: Vec4| {
            (amount / length.max(Vec4::splat(f32::MIN_POSITIVE))).max(Vec4::NEG_ONE).min(Vec4::ONE)
        };
        let here = within(along_own * theirs - along_theirs * both, own * theirs - both * both);
        let there = within(here * both - along_theirs, theirs);
        let toward = apart + half * there - self.halves * within(there * both + along_own, own);
        let most = self.radii + other.radii + gap;
        toward.dot(toward).cmple(most * most).bitmask()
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
    #[inline]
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
        let mut nearest = middle + along * nearest_place(middle, along, half);
        if (nearest.abs() - half).max_element() < 0.02 * capsule.radius {
            // Depth in a convex shape rises and then falls along a line, so halving finds the most.
            let (mut place, mut stride) = (0.0, 0.5_f32);
            for _ in 0..8 {
                place -= stride.copysign(outward(middle + along * place).dot(along));
                stride *= 0.5;
            }
            nearest = middle + along * place;
        }
        let normal = outward(nearest).normalize_or(Vec3A::X);
        Gap {
            distance: (nearest.abs() - half).dot(normal.abs()) - capsule.radius,
            point: placed.point((nearest - normal * capsule.radius).into()),
            normal: rotate(placed.rotation, normal).into(),
        }
    }
}

/// From -1 to 1: where a line is nearest to a box about the origin. The slope of its squared distance only ever rises, and
/// is straight between the places at which the line passes a face's plane.
#[inline]
pub(crate) fn nearest_place(middle: Vec3A, along: Vec3A, half: Vec3A) -> f32 {
    let places = |side: Vec3A, end: f32| {
        let passes = Vec3A::select(along.cmpeq(Vec3A::ZERO), Vec3A::ONE, (side - middle) / along);
        passes.max(Vec3A::NEG_ONE).min(Vec3A::ONE).extend(end)
    };
    let slopes = |places: Vec4| {
        let of = |axis: usize| {
            let point = places * along[axis] + middle[axis];
            (point - point.max(Vec4::splat(-half[axis])).min(Vec4::splat(half[axis]))) * along[axis]
        };
        of(0) + of(1) + of(2)
    };
    let (first, second) = (places(-half, -1.0), places(half, 1.0));
    let slopes = [slopes(first), slopes(second)];
    let falls = slopes.map(|slopes| slopes.cmplt(Vec4::ZERO));
    let below = |[a, b]: [Vec4; 2], least: f32| {
        Vec4::select(falls[0], a, Vec4::splat(least))
            .max(Vec4::select(falls[1], b, Vec4::splat(least)))
            .max_element()
    };
    let above = |[a, b]: [Vec4; 2], most: f32| {
        Vec4::select(falls[0], Vec4::splat(most), a)
            .min(Vec4::select(falls[1], Vec4::splat(most), b))
            .min_element()
    };
    let (low, high) = (below([first, second], -1.0), above([first, second], 1.0));
    let (falling, rising) = (below(slopes, -1e9), above(slopes, 1e9));
    low + (high - low) * falling / (falling - rising)
}

/// A capsule or a box, as a middle, three ways to either side of it, and a radius around all that.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Swept {
    middle: Vec3A,
    ways: Mat3A,
    /// The same as rows.
    across: Mat3A,
    radius: f32,
}

impl Swept {
    pub fn of(geometry: &[Geometry], capsule: &Capsule) -> Option<Self> {
        let [Geometry { shape, offset }] = geometry else { return None };
        let (middle, ways, radius) = match shape.as_cuboid() {
            Some(it) => (
                offset.translation.into(),
                Mat3A::from_quat(offset.rotation) * Mat3A::from_diagonal(it.half_extents),
                0.0,
            ),
            None => (
                capsule.is_exact.then_some(capsule.middle)?,
                Mat3A::from_cols(capsule.half, Vec3A::ZERO, Vec3A::ZERO),
                capsule.radius,
            ),
        };
        Some(Self { middle, ways, across: ways.transpose(), radius })
    }

    /// Its point that lies furthest against a unit vector.
    #[inline]
    pub fn lowest(&self, up: Vec3A) -> Vec3A {
        self.middle - self.ways * Vec3A::ONE.copysign(self.across * up) - up * self.radius
    }

    /// How far along that vector the point is.
    #[inline]
    pub fn least_height(&self, up: Vec3A) -> f32 {
        (self.middle * up - (self.across * up).abs()).element_sum() - self.radius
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

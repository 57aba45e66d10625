//! Quick tests of whether two of a character's bodies are near each other.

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
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &(corner, radius) in corners {
            let local = axes.conjugate() * corner;
            (low, high) = (low.min(local - radius), high.max(local + radius));
        }
        let (extent, longest) = (0.5 * (high - low), (high - low).max_position());
        let across = extent[(longest + 1) % 3].min(extent[(longest + 2) % 3]);
        let (middle, half) = if is_exact {
            (0.5 * (corners[0].0 + corners[1].0), 0.5 * (corners[1].0 - corners[0].0))
        } else {
            (axes * (0.5 * (low + high)), axes * Vec3::AXES[longest] * (extent[longest] - across))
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

    /// The first test, which parts most pairs.
    pub fn is_far_from(&self, other: &Self, gap: f32) -> bool {
        self.middle.distance_squared(other.middle) > (self.reach + other.reach + gap).powi(2)
    }

    /// The shortest way from this one's axis to the other's.
    fn toward(&self, other: &Self) -> Vec3A {
        let apart = other.middle - self.middle;
        let (own, theirs) = (self.half.length_squared(), other.half.length_squared());
        let (both, along_own, along_theirs) =
            (self.half.dot(other.half), self.half.dot(apart), other.half.dot(apart));
        let within = |amount: f32, length: f32| (amount / length.max(f32::MIN_POSITIVE)).clamp(-1.0, 1.0);
        let here = within(along_own * theirs - along_theirs * both, own * theirs - both * both);
        let there = within(here * both - along_theirs, theirs);
        apart + other.half * there - self.half * within(there * both + along_own, own)
    }
}

/// Whether two bodies are within `gap` of each other, or `None` if only an exact query can tell.
pub(crate) fn are_within(
    bodies: [&BoundBody; 2],
    frames: [&Rigid; 2],
    sleeves: [&Sleeve; 2],
    gap: f32,
) -> Option<bool> {
    let toward = sleeves[0].toward(sleeves[1]);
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

//! A box along the world's axes, in vector registers: a step tests hundreds of them against each other.

use crate::binding::bounds::Capsule;
use crate::buffers::Buffer;
use crate::math::lanes::{Vectors, bits_of};
use glam::Vec3A;
use rapier3d::parry::bounding_volume::Aabb;
use std::ops::Range;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Extent {
    /// It meets nothing, and adds nothing to another.
    pub const NONE: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };

    #[inline]
    pub fn around(middle: Vec3A, half: Vec3A) -> Self {
        Self { low: middle - half, high: middle + half }
    }

    #[inline]
    pub fn between(a: Vec3A, b: Vec3A) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    #[inline]
    pub fn of_capsule(capsule: &Capsule) -> Self {
        Self::around(capsule.middle, capsule.half.abs() + capsule.radius)
    }

    #[inline]
    pub fn loosened(self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn shifted(self, by: Vec3A) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }
}

/// Many, which are tested four at a time.
#[derive(Debug, Default)]
pub(crate) struct Extents(Vec<[Vectors; 2]>);

impl Extents {
    pub fn make_room(&mut self, count: usize) {
        self.0.make_room(count.div_ceil(4));
    }

    pub fn fours(&self) -> usize {
        self.0.len()
    }

    /// Adds `count`, and fills up the last four with ones that meet nothing.
    #[inline]
    pub fn extend(&mut self, count: usize, mut of: impl FnMut(usize) -> Extent) {
        for first in (0..count).step_by(4) {
            let mut four = [Extent::NONE; 4];
            for (place, extent) in (first..count).zip(&mut four) {
                *extent = of(place);
            }
            self.0.push([
                Vectors::of([0, 1, 2, 3], |it| four[it].low),
                Vectors::of([0, 1, 2, 3], |it| four[it].high),
            ]);
        }
    }

    /// For each of some fours, a bit for each that meets an extent.
    #[inline]
    fn meeting(&self, fours: Range<usize>, extent: &Extent) -> impl DoubleEndedIterator<Item = u32> {
        let (low, high) = (Vectors::splat(extent.low), Vectors::splat(extent.high));
        self.0[fours]
            .iter()
            .map(move |[own_low, own_high]| (own_low.is_at_most(high) & low.is_at_most(*own_high)).bitmask())
    }

    /// The same for up to sixteen fours together. Which of them meet cannot be foreseen, so it has no branch.
    #[inline]
    pub fn meeting_bits(&self, fours: Range<usize>, extent: &Extent) -> u64 {
        self.meeting(fours, extent).rev().fold(0, |all, lanes| all << 4 | u64::from(lanes))
    }

    /// Visits the places of those among some fours that meet an extent.
    #[inline]
    pub fn each_meeting(&self, fours: Range<usize>, extent: &Extent, mut visit: impl FnMut(usize)) {
        for first in fours.clone().step_by(16) {
            bits_of(self.meeting_bits(first..fours.end.min(first + 16), extent))
                .for_each(|bit| visit(4 * first + bit));
        }
    }

    #[inline]
    pub fn any_meets(&self, extent: &Extent) -> bool {
        self.meeting(0..self.0.len(), extent).fold(0, |all, lanes| all | lanes) != 0
    }

    #[inline]
    pub fn any_holds(&self, extent: &Extent) -> bool {
        self.any_meets(&Extent { low: extent.high, high: extent.low })
    }
}

impl From<Aabb> for Extent {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self { low: bounds.mins.into(), high: bounds.maxs.into() }
    }
}

impl From<Extent> for Aabb {
    #[inline]
    fn from(extent: Extent) -> Self {
        Self::new(extent.low.into(), extent.high.into())
    }
}

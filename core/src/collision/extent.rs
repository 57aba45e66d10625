//! A box along the world's axes, in vector registers: a step tests hundreds of them against each other.

use crate::binding::bounds::Capsule;
use glam::Vec3A;
use rapier3d::parry::bounding_volume::Aabb;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    low: Vec3A,
    high: Vec3A,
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
    pub fn meets(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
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

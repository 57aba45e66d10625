//! How far around a moving shape to look.

use super::extent::Extent;
use crate::binding::bounds::Capsule;
use glam::Vec3A;

/// Where a shape may get to in a substep: anywhere along a `way`, and `around` metres to any side of that.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reach {
    pub way: Vec3A,
    pub around: f32,
}

impl Reach {
    pub fn any_way(metres: f32) -> Self {
        Self { way: Vec3A::ZERO, around: metres }
    }

    pub fn furthest(self) -> f32 {
        self.way.length() + self.around
    }

    /// How far it may go against a unit vector.
    #[inline]
    pub fn against(self, normal: Vec3A) -> f32 {
        self.around - self.way.dot(normal).min(0.0)
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { around: self.around + by, ..self }
    }

    #[inline]
    pub fn of_extent(self, extent: Extent) -> Extent {
        extent.merged(extent.shifted(self.way)).loosened(self.around)
    }

    #[inline]
    pub fn of_capsule(self, capsule: &Capsule) -> Capsule {
        Capsule {
            middle: capsule.middle + self.way * 0.5,
            ..capsule.grown(self.around + 0.5 * self.way.length())
        }
    }
}

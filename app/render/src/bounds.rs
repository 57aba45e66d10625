//! Boxes along the world's axes, for leaving out what cannot be seen.

use glam::{Affine3A, BVec3, Vec3};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    pub fn is_empty(self) -> bool {
        !(self.low.is_finite() && self.high.is_finite())
    }

    pub fn middle(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn half(self) -> Vec3 {
        (self.high - self.low) / 2.0
    }

    /// Corner `i` is high on the axes whose bits are set in `i`.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            Vec3::select(BVec3::from([1, 2, 4].map(|bit| corner & bit != 0)), self.high, self.low)
        })
    }

    pub fn grown(self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    pub fn moved(self, by: &Affine3A) -> Self {
        let (middle, half) = (by.transform_point3(self.middle()), by.matrix3.abs() * self.half());
        Self { low: middle - half, high: middle + half }
    }

    /// 0 inside.
    pub fn distance(self, point: Vec3) -> f32 {
        (self.low - point).max(point - self.high).max(Vec3::ZERO).length()
    }

    /// The distance from the origin to the furthest corner.
    pub fn reach(self) -> f32 {
        self.low.abs().max(self.high.abs()).length()
    }
}

impl FromIterator<Self> for Bounds {
    fn from_iter<Boxes: IntoIterator<Item = Self>>(boxes: Boxes) -> Self {
        let join = |all: Self, one: Self| Self { low: all.low.min(one.low), high: all.high.max(one.high) };
        boxes.into_iter().filter(|it| !it.is_empty()).fold(Self::EMPTY, join)
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<Points: IntoIterator<Item = Vec3>>(points: Points) -> Self {
        points.into_iter().map(|point| Self { low: point, high: point }).collect()
    }
}

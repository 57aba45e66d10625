//! What a body can hit on a stage, besides the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Something besides the ground that a body can hit.
#[derive(Debug, Clone, PartialEq)]
pub struct Obstacle {
    pub part: Part,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Rock,
    Trunk,
    Post,
    Rail,
    Pole,
    Wire,
}

/// In world space.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Capsule { a: Vec3, b: Vec3, radius: f32 },
    Hull { points: Vec<Vec3> },
}

impl Shape {
    /// Metres from above to its nearest part; for a hull, perhaps fewer.
    pub(crate) fn distance(&self, place: Vec2) -> f32 {
        match self {
            Self::Capsule { a, b, radius } => crate::spline::nearest([a.xz(), b.xz()], place).1 - radius,
            Self::Hull { points } => {
                let middle = points.iter().sum::<Vec3>().xz() / points.len() as f32;
                middle.distance(place) - points.iter().map(|it| it.xz().distance(middle)).fold(0.0, f32::max)
            }
        }
    }
}

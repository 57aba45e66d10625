//! Shapes that a game gives the runtime: held props, and the obstacles of a private world.

use crate::tuning::ragdoll::Shape;

/// A convex shape, in metres.
#[derive(Debug, Clone, PartialEq)]
pub struct Solid(pub(crate) Shape);

impl Solid {
    /// All points within `radius` of the line from `a` to `b`; a sphere if they are equal.
    pub fn capsule(a: impl Into<mint::Vector3<f32>>, b: impl Into<mint::Vector3<f32>>, radius: f32) -> Self {
        Self(Shape::Capsule { a: a.into().into(), b: b.into().into(), radius })
    }

    /// A box about `center`, with half its size along each axis.
    pub fn cuboid(center: impl Into<mint::Vector3<f32>>, half: impl Into<mint::Vector3<f32>>) -> Self {
        let rotation = glam::Quat::IDENTITY.to_array();
        Self(Shape::Box { center: center.into().into(), rotation, half: half.into().into() })
    }

    /// The convex hull of 4 to 256 points.
    pub fn hull(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        Self(Shape::Hull { points: points.into_iter().collect() })
    }

    /// Any solid is the convex hull of some points, grown by a radius. A capsule has two points, and a box eight.
    pub fn outline(&self) -> (Vec<[f32; 3]>, f32) {
        let (points, radius) = self.0.corners();
        (points.into_iter().map(Into::into).collect(), radius)
    }
}

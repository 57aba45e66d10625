//! Tuned shapes as parry's, for exact queries.

use crate::math::Rigid;
use crate::tuning::ragdoll::Shape;
use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::{SharedShape, TypedShape};
use serde::{Deserialize, Serialize};

/// A shape, and its place on its body.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Geometry {
    pub shape: SharedShape,
    pub offset: Pose,
}

impl Geometry {
    pub fn new(shape: &Shape) -> Self {
        let cuboid = |half: Vec3| SharedShape::cuboid(half.x, half.y, half.z);
        let (shape, offset) = match shape {
            Shape::Capsule { a, b, radius } if a == b => {
                (SharedShape::ball(*radius), Pose::from_translation(Vec3::from(*a)))
            }
            Shape::Capsule { a, b, radius } => {
                (SharedShape::capsule(Vec3::from(*a), Vec3::from(*b), *radius), Pose::IDENTITY)
            }
            Shape::Box { center, rotation, half } => (
                cuboid(Vec3::from(*half)),
                Pose::from_parts(Vec3::from(*center), Quat::from_array(*rotation).normalize()),
            ),
            Shape::Hull { .. } => {
                let (points, _) = shape.corners();
                // A validated hull is not flat; should parry still refuse one, its bounds stand in.
                SharedShape::convex_hull(&points).map(|hull| (hull, Pose::IDENTITY)).unwrap_or_else(|| {
                    let bounds = Aabb::from_points(points);
                    (cuboid(bounds.half_extents()), Pose::from_translation(bounds.center()))
                })
            }
        };
        Self { shape, offset }
    }

    /// What [`new`](Self::new) would make it from. A floor, a mesh and a heightfield have none.
    pub fn tuned_shape(&self) -> Option<Shape> {
        let shape = match self.shape.as_typed_shape() {
            TypedShape::Ball(ball) => Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius: ball.radius },
            TypedShape::Capsule(it) => {
                Shape::Capsule { a: it.segment.a.into(), b: it.segment.b.into(), radius: it.radius }
            }
            TypedShape::Cuboid(it) => {
                Shape::Box { center: [0.0; 3], rotation: Quat::IDENTITY.into(), half: it.half_extents.into() }
            }
            TypedShape::ConvexPolyhedron(it) => {
                Shape::Hull { points: it.points().iter().map(Vec3::to_array).collect() }
            }
            _ => return None,
        };
        Some(shape.moved(&Rigid::new(self.offset.translation, self.offset.rotation)))
    }

    /// Where the shape is with its body at `frame`.
    pub fn pose_at(&self, frame: &Rigid) -> Pose {
        Pose::from_parts(frame.position, frame.rotation) * self.offset
    }
}

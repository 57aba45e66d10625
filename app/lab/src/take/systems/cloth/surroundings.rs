//! What cloth meets in a scene: the ground, and all else that is solid.

use crate::take::world::SceneWorld;
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, Pose, QueryFilter, Ray, TypedShape};
use std::collections::HashMap;
use tonus_cloth::Obstacle;
use tonus_core::Transform;

/// Metres beyond a cloth's reach at which a thing is first noted, so that its motion is known when it arrives: a step
/// at 60 m/s.
const APPROACH: f32 = 1.0;

/// The things that are near a character's cloths.
#[derive(Clone, Default)]
pub(super) struct Surroundings {
    pub obstacles: Vec<Obstacle>,
    /// Each one's collider, and where that is.
    sources: Vec<(ColliderHandle, Transform)>,
}

impl Surroundings {
    /// After a step: all within `reach` of `center` but the ground and the wearer's own colliders.
    pub fn gather(
        &mut self,
        scene: &SceneWorld,
        center: Vec3,
        reach: f32,
        is_own: impl Fn(ColliderHandle) -> bool,
    ) {
        let known = self.sources.drain(..).zip(self.obstacles.drain(..));
        let mut known: HashMap<_, _> = known.map(|((handle, place), it)| (handle, (it, place))).collect();
        let around = Aabb::from_half_extents(center, Vec3::splat(reach + APPROACH));
        for (handle, collider) in scene.physics.colliders.iter_enabled() {
            let is_thing = !collider.is_sensor() && !is_ground(scene, handle, collider) && !is_own(handle);
            if is_thing && collider.compute_aabb().intersects(&around) {
                let Pose { translation, rotation, .. } = *collider.position();
                let place = Transform::new(translation.to_array(), rotation.to_array());
                let found = known.remove(&handle).or_else(|| Some((obstacle_of(collider)?, place)));
                if let Some((obstacle, earlier)) = found {
                    self.obstacles.push(obstacle.moving(earlier, place));
                    self.sources.push((handle, place));
                }
            }
        }
    }
}

/// The floor or the terrain.
fn is_ground(scene: &SceneWorld, handle: ColliderHandle, collider: &Collider) -> bool {
    let shape = collider.shape();
    shape.as_halfspace().is_some() || (shape.as_trimesh().is_some() && !scene.statics.contains(&handle))
}

fn obstacle_of(collider: &Collider) -> Option<Obstacle> {
    Some(match collider.shape().as_typed_shape() {
        TypedShape::Ball(ball) => Obstacle::capsule([0.0; 3], [0.0; 3], ball.radius),
        TypedShape::Capsule(it) => {
            Obstacle::capsule(it.segment.a.to_array(), it.segment.b.to_array(), it.radius)
        }
        TypedShape::Cuboid(it) => Obstacle::cuboid(it.half_extents.to_array()),
        TypedShape::ConvexPolyhedron(it) => Obstacle::hull(it.points().iter().map(Vec3::to_array)),
        // A static that is made of triangles is still a box.
        TypedShape::TriMesh(it) => Obstacle::cuboid(it.local_aabb().half_extents().to_array()),
        _ => return None,
    })
}

/// The point and the normal of the floor or the terrain below.
pub(super) fn ground_under(scene: &SceneWorld, from: Vec3) -> Option<[Vec3; 2]> {
    let is_ground = |handle, collider: &Collider| is_ground(scene, handle, collider);
    let (ray, filter) = (Ray::new(from, Vec3::NEG_Y), QueryFilter::new().predicate(&is_ground));
    let (_, hit) = scene.physics.cast_ray_and_get_normal(&ray, f32::MAX, true, filter)?;
    (hit.normal.y > 0.0).then(|| [ray.point_at(hit.time_of_impact), hit.normal])
}

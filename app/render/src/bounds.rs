//! What parry's boxes lack, for leaving out what cannot be seen.

use glam::{Affine3A, Vec3};
pub(crate) use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::bounding_volume::BoundingVolume;

/// Unlike those of `Aabb::new_invalid`, its corners cannot pass for places.
const EMPTY: Aabb = Aabb { mins: Vec3::INFINITY, maxs: Vec3::NEG_INFINITY };

/// Whether it is around nothing, or around something that is not finite.
pub(crate) fn is_empty(bounds: &Aabb) -> bool {
    !bounds.extents().is_finite()
}

/// Empty boxes are left out.
pub(crate) fn union(boxes: impl IntoIterator<Item = Aabb>) -> Aabb {
    boxes.into_iter().filter(|it| !is_empty(it)).fold(EMPTY, |all, one| all.merged(&one))
}

/// Unlike `Aabb::from_points`, it takes any number of points, and leaves out those that are not finite.
pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Aabb {
    union(points.into_iter().map(|point| Aabb::new(point, point)))
}

/// Unlike `Aabb::transform_by`, it takes scale and shear.
pub(crate) fn moved(bounds: &Aabb, by: &Affine3A) -> Aabb {
    Aabb::from_half_extents(by.transform_point3(bounds.center()), by.matrix3.abs() * bounds.half_extents())
}

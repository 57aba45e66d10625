//! The obstacles near a character, as behaviours feel for them.

use crate::collision::survey::Obstacle;
use crate::constants::GROUND_COSINE;
use glam::{Quat, Vec3};
use rapier3d::parry::query::{PointQuery, Ray, RayCast};

/// A place on an obstacle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Face {
    pub point: Vec3,
    /// Out of the obstacle.
    pub normal: Vec3,
}

impl Face {
    pub fn is_wall(&self) -> bool {
        self.normal.y.abs() < GROUND_COSINE
    }

    /// How far in front of it a point is.
    pub fn gap(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub obstacles: &'a [Obstacle],
    pub world_from_upright: Quat,
}

impl Terrain<'_> {
    /// Whether all that is near is level floors and plain walls.
    pub fn is_level(obstacles: &[Obstacle], up: Vec3) -> bool {
        let is_plain = |(_, normal): (Vec3, Vec3)| !(GROUND_COSINE..0.99999).contains(&normal.dot(up));
        obstacles.iter().all(|obstacle| obstacle.flat.is_some_and(is_plain))
    }

    /// The first face between two points. An obstacle that holds the first point is passed over.
    pub(super) fn cast(&self, from: Vec3, to: Vec3) -> Option<Face> {
        let ray = Ray::new(self.world_from_upright * from, self.world_from_upright * (to - from));
        let near =
            self.obstacles.iter().filter(|it| it.flat.is_some() || it.bounds.intersects_local_ray(&ray, 1.0));
        let hits =
            near.filter_map(|it| it.thing.shape.cast_ray_and_get_normal(&it.thing.pose, &ray, 1.0, true));
        let outside = hits.filter(|hit| hit.time_of_impact > 0.0 && hit.normal.is_normalized());
        let hit = outside.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        let normal = self.world_from_upright.conjugate() * hit.normal * -hit.normal.dot(ray.dir).signum();
        Some(Face { point: from.lerp(to, hit.time_of_impact), normal })
    }

    /// The highest face from `above` over a point to `below` under it.
    pub(super) fn ground(&self, point: Vec3, above: f32, below: f32) -> Option<Face> {
        self.cast(point + Vec3::Y * above, point - Vec3::Y * below)
    }

    /// The nearest place on each obstacle within `range` of a point.
    pub(super) fn near(&self, point: Vec3, range: f32) -> impl Iterator<Item = Face> {
        let (upright, from) = (self.world_from_upright.conjugate(), self.world_from_upright * point);
        let is_near =
            move |it: &&Obstacle| it.flat.is_some() || it.bounds.distance_to_local_point(from, true) < range;
        self.obstacles.iter().filter(is_near).filter_map(move |Obstacle { thing, .. }| {
            let nearest = thing.shape.project_point_with_max_dist(&thing.pose, from, true, range)?.point;
            Some(Face { point: upright * nearest, normal: upright * (from - nearest).try_normalize()? })
        })
    }
}

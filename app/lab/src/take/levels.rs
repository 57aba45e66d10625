//! A scenario's levels as a take meets them: sheets of triangles, with no inside.

use crate::model::block::to_pose;
use crate::model::models::{Model, Part};
use glam::{Affine3A, Vec3};
use rapier3d::parry::query::{self, Ray};
use rapier3d::prelude::{Aabb, Collider, SharedShape};
use std::sync::Arc;
use tonus_core::authoring::Rigid;

/// The least upward part of the normal of a face that is walked on: a slope of 50°.
const WALKABLE: f32 = 0.64;
/// Character heights that must be free about its middle, between a level's walls.
const ROOM: f32 = 0.3;
/// Along a capsule whose depth is measured.
const CAPSULE_STEPS: u8 = 12;

/// Some of a file's meshes, at a size.
#[derive(Debug, Clone)]
pub struct ModelPart {
    pub model: Arc<Model>,
    pub part: Part,
    pub scale: f32,
}

impl ModelPart {
    /// From the file's space, when its origin is at `frame`.
    pub fn matrix(&self, frame: &Rigid) -> Affine3A {
        frame.to_affine() * Affine3A::from_scale(Vec3::splat(self.scale))
    }
}

#[derive(Clone)]
pub struct PlacedLevel {
    pub name: String,
    pub meshes: ModelPart,
    pub frame: Rigid,
    pub(super) shape: SharedShape,
}

impl std::fmt::Debug for PlacedLevel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("PlacedLevel").field("name", &self.name).finish_non_exhaustive()
    }
}

impl PlacedLevel {
    pub fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&to_pose(&self.frame))
    }

    /// Whether both have one collider, which was built once.
    pub fn shares_collider_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape.0, &other.shape.0)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Levels(pub Vec<PlacedLevel>);

impl Levels {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Around all of them.
    pub fn bounds(&self) -> Option<Aabb> {
        self.0
            .iter()
            .map(PlacedLevel::bounds)
            .reduce(|a, b| Aabb::new(a.mins.min(b.mins), a.maxs.max(b.maxs)))
    }

    /// The first point on the way between two, and the normal there on the side of the first.
    pub fn crossing(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        let ray = Ray::new(from, to - from);
        let hits = self
            .0
            .iter()
            .filter_map(|it| it.shape.cast_ray_and_get_normal(&to_pose(&it.frame), &ray, 1.0, false));
        let hit = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        Some((ray.point_at(hit.time_of_impact), hit.normal * -hit.normal.dot(ray.dir).signum()))
    }

    /// Whether a character of this height can stand with its feet there, and `headroom` metres free above them.
    pub(crate) fn has_room(&self, feet: Vec3, height: f32, headroom: f32) -> bool {
        self.crossing(feet + Vec3::Y * 0.01 * height, feet + Vec3::Y * headroom).is_none()
            && self.nearest(feet + Vec3::Y * 0.6 * height, ROOM * height).is_none()
    }

    /// The first face below a point, if it can be stood on: its height and its normal.
    pub fn tread_below(&self, point: Vec3) -> Option<(f32, Vec3)> {
        let (found, normal) = self.crossing(point, point.with_y(self.bounds()?.mins.y.min(point.y) - 1.0))?;
        (normal.y > WALKABLE).then_some((found.y, normal))
    }

    /// The name of the one that is nearest to a point, and how far that is, if it is `within` so far.
    pub(crate) fn nearest(&self, point: Vec3, within: f32) -> Option<(&str, f32)> {
        let distances = self.0.iter().filter_map(|it| {
            let found = it.shape.project_point_with_max_dist(&to_pose(&it.frame), point, false, within)?;
            Some((it.name.as_str(), found.point.distance(point)))
        });
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How deep a collider on a body at `frame` is in any triangle.
    pub(crate) fn depth(&self, frame: &Rigid, collider: &Collider) -> f32 {
        let pose = to_pose(frame) * *collider.position();
        // Parry now and then puts a capsule's whole radius into a small triangle that it barely touches.
        if let Some(capsule) = collider.shape().as_capsule() {
            let along = |step: u8| {
                pose * capsule.segment.a.lerp(capsule.segment.b, f32::from(step) / f32::from(CAPSULE_STEPS))
            };
            let near = (0..=CAPSULE_STEPS).filter_map(|step| self.nearest(along(step), capsule.radius));
            return near.map(|(_, distance)| capsule.radius - distance).fold(0.0, f32::max);
        }
        let contacts = self.0.iter().filter_map(|it| {
            query::contact(&to_pose(&it.frame), &*it.shape, &pose, collider.shape(), 0.0).ok()?
        });
        contacts.map(|contact| -contact.dist).fold(0.0, f32::max)
    }
}

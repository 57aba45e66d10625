//! Rays and shape casts, and naming what a character touched.

use super::things::frame_of;
use super::{CharacterId, LooseBody, Obstacle, Scene, Shape, ThingHandle, proxy};
use crate::binding::geometry::Geometry;
use crate::event::ThingId;
use crate::math::{Rigid, from_mint};
use crate::{Contact, Transform};
use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{self, Ray, RayCast, ShapeCastOptions};

/// Something in a scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// An obstacle.
    Obstacle(Obstacle),
    /// A loose body.
    LooseBody(LooseBody),
    /// A character's body, or a prop that it holds.
    Character {
        /// Whose it is.
        id: CharacterId,
        /// The index of the body's bone in that character's skeleton.
        bone: usize,
    },
}

/// Where a ray or a moving shape first meets something.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it met.
    pub target: Target,
    /// Metres that it went. 0 if it started inside.
    pub distance: f32,
    /// In the world.
    pub point: [f32; 3],
    /// Out of the target, of unit length. Against the way that it went, if it started inside.
    pub normal: [f32; 3],
}

/// A straight way, and how far to either side of it something can be met.
struct Path {
    ray: Ray,
    length: f32,
    radius: f32,
}

impl Path {
    fn new(from: Vec3, direction: impl Into<mint::Vector3<f32>>, length: f32, radius: f32) -> Option<Self> {
        let ray = Ray::new(from, from_mint(direction).try_normalize()?);
        (from.is_finite() && length >= 0.0).then_some(Self { ray, length: length.min(f32::MAX), radius })
    }

    fn enters(&self, bounds: &Aabb) -> bool {
        Aabb::new(bounds.mins - self.radius, bounds.maxs + self.radius)
            .intersects_local_ray(&self.ray, self.length)
    }
}

impl Scene {
    /// What a contact of one of the scene's characters is with. `None` if that has been removed.
    pub fn target_of(&self, contact: &Contact) -> Option<Target> {
        self.target(contact.other)
    }

    fn target(&self, thing: ThingId) -> Option<Target> {
        Some(match proxy::owner(thing) {
            Some((id, body)) => {
                Target::Character { id, bone: self.character(id)?.state.binding.bodies.get(body)?.bone }
            }
            None if self.view.entry(thing)?.dynamics.is_some() => Target::LooseBody(LooseBody(thing)),
            None => Target::Obstacle(Obstacle(thing)),
        })
    }

    /// The first thing within `distance` metres that `counts`. Characters are where they are drawn at the last step's
    /// end, and those of [`Detail::KeysOnly`](crate::Detail::KeysOnly) are not there. A number that is not finite meets nothing.
    pub fn cast_ray(
        &self,
        from: impl Into<mint::Vector3<f32>>,
        direction: impl Into<mint::Vector3<f32>>,
        distance: f32,
        counts: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        let path = Path::new(from_mint(from), direction, distance, 0.0)?;
        self.first_on(&path, counts, |geometry, pose, length| {
            let hit = geometry.shape.cast_ray_and_get_normal(pose, &path.ray, length, true)?;
            Some((hit.time_of_impact, path.ray.point_at(hit.time_of_impact), hit.normal))
        })
    }

    /// The same for a [solid](Shape::solid) that starts at `from` and moves without turning. Other shapes meet nothing.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: Transform,
        direction: impl Into<mint::Vector3<f32>>,
        distance: f32,
        counts: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        let (own, start) = (&*shape.0.shape, shape.0.pose_at(&frame_of(&from).ok()?));
        let sphere = own.as_support_map().map(|_| own.compute_bounding_sphere(&start))?;
        let path = Path::new(sphere.center(), direction, distance, sphere.radius())?;
        self.first_on(&path, counts, |geometry, pose, length| {
            let options = ShapeCastOptions::with_max_time_of_impact(length);
            let hit =
                query::cast_shapes(pose, Vec3::ZERO, &*geometry.shape, &start, path.ray.dir, own, options)
                    .ok()??;
            let point = start * hit.witness2 + path.ray.dir * hit.time_of_impact;
            Some((hit.time_of_impact, point, -(start.rotation * hit.normal2)))
        })
    }

    /// The obstacles and loose bodies that were made from a [solid](Shape::solid) and come within about `reach` metres of a point,
    /// each with its place.
    pub fn solids_near(
        &self,
        point: impl Into<mint::Vector3<f32>>,
        reach: f32,
    ) -> impl Iterator<Item = (ThingHandle, Transform)> {
        let around = Aabb::from_half_extents(from_mint(point), Vec3::splat(reach));
        let is_near = move |geometry: &Geometry, frame: &Rigid| {
            geometry.shape.as_support_map().is_some()
                && geometry.shape.compute_aabb(&geometry.pose_at(frame)).intersects(&around)
        };
        let found = self.view.entries_within(move |bounds| bounds.intersects(&around));
        let near = found.filter(move |(_, entry)| is_near(&entry.geometry, &entry.frame));
        near.map(|(id, entry)| (Obstacle(id).into(), entry.frame.to_transform()))
    }

    /// `cast` gives the distance, the point and the normal at which a shape is met within a length.
    fn first_on(
        &self,
        path: &Path,
        counts: impl Fn(Target) -> bool,
        cast: impl Fn(&Geometry, &Pose, f32) -> Option<(f32, Vec3, Vec3)>,
    ) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        let mut meet = |target: Target, geometry: &Geometry, frame: &Rigid| {
            let length = first.map_or(path.length, |hit| hit.distance);
            if counts(target)
                && let Some((distance, point, normal)) = cast(geometry, &geometry.pose_at(frame), length)
            {
                // A triangle's is that of its winding.
                let facing = (normal * -normal.dot(path.ray.dir).signum()).try_normalize();
                let normal = facing.filter(|_| distance > 0.0).unwrap_or(-path.ray.dir);
                first = Some(Hit { target, distance, point: point.into(), normal: normal.into() });
            }
        };
        for (id, entry) in self.view.entries_within(|bounds| path.enters(bounds)) {
            meet(self.target(id)?, &entry.geometry, &entry.frame);
        }
        let characters = self.view.proxies.iter().zip(&self.characters);
        for (proxy, character) in characters.filter(|(it, _)| !it.is_absent() && path.enters(&it.bounds)) {
            for (body, frame) in character.state.binding.bodies.iter().zip(&character.state.shown.frames) {
                let target = Target::Character { id: proxy.id, bone: body.bone };
                body.geometry.iter().for_each(|geometry| meet(target, geometry, frame));
            }
        }
        first
    }
}

//! Rays against the skinned surface. It needs no GL.

use crate::{PosedModel, Ray};
use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::parry::query::details::local_ray_intersection_with_triangle;

/// Where a ray meets the skin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub point: Vec3,
    /// Of unit length, on the ray's side.
    pub normal: Vec3,
    /// The bone that moves this point most.
    pub bone: usize,
}

/// A posed model's skin in world space. Keep it for as long as the pose holds.
#[derive(Debug, Clone)]
pub struct Surface {
    posed: PosedModel,
    /// Per mesh, per vertex.
    positions: Vec<Vec<Vec3>>,
}

impl Surface {
    pub fn new(posed: PosedModel) -> Self {
        Self { positions: (0..posed.model.meshes.len()).map(|mesh| posed.vertices(mesh)).collect(), posed }
    }

    pub fn posed(&self) -> &PosedModel {
        &self.posed
    }

    /// The first point of the skin along a ray.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        let cast = query::Ray::new(ray.origin, ray.direction);
        let mut nearest: Option<(f32, Hit)> = None;
        let meshes = self.posed.model.meshes.iter().zip(&self.positions).enumerate();
        for (_, (mesh, positions)) in meshes.filter(|(index, _)| self.posed.shows(*index)) {
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
                let Some((hit, shares)) = local_ray_intersection_with_triangle(a, b, c, &cast) else {
                    continue;
                };
                let (distance, shares) = (hit.time_of_impact, shares.to_array());
                if nearest.is_some_and(|(best, _)| best <= distance) {
                    continue;
                }
                let influences = triangle.iter().zip(shares).flat_map(|(&vertex, share)| {
                    mesh.influences(vertex as usize).map(move |(bone, weight)| (bone, weight * share))
                });
                let Some(bone) =
                    strongest(&influences.collect::<Vec<_>>()).filter(|&bone| self.posed.shows_bone(bone))
                else {
                    continue;
                };
                let normal = (b - a).cross(c - a).normalize_or(-ray.direction);
                let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal };
                nearest =
                    Some((distance, Hit { point: ray.origin + ray.direction * distance, normal, bone }));
            }
        }
        nearest.map(|(_, hit)| hit)
    }
}

/// The bone whose weights add up to most.
fn strongest(influences: &[(usize, f32)]) -> Option<usize> {
    let total =
        |bone: usize| -> f32 { influences.iter().filter(|each| each.0 == bone).map(|each| each.1).sum() };
    influences.iter().map(|each| each.0).max_by(|&a, &b| total(a).total_cmp(&total(b)))
}

//! Whether a fallen character needs a mesh's faces to be drawn out of it, which in most steps it does not.

use super::boxes::Against;
use super::facet::Facet;
use super::reach::Reach;
use super::simple::{Found, Simple};
use super::survey::{Survey, shifted};
use crate::binding::Binding;
use crate::constants::{DRAWN_SLOP, GROUND_COSINE, OBSTACLE_MARGIN};
use crate::math::Rigid;
use glam::Vec3;

impl Survey {
    /// Whether any obstacle is in pieces, as a mesh is.
    pub fn has_mesh(&self) -> bool {
        self.obstacles.iter().any(|it| it.flat.is_none() && !it.thing.shape.is_convex())
    }

    /// Whether the bodies at `frames` are surely no deeper in a mesh than is drawn, nor near a wall of one.
    pub fn is_clear_of_meshes(&self, binding: &Binding, frames: impl Fn(usize) -> Rigid, up: Vec3) -> bool {
        let (facets, depth) = (&self.facets, 0.5 * DRAWN_SLOP * binding.size);
        let mut meshes = self.obstacles.iter().filter(|it| it.flat.is_none() && !it.thing.shape.is_convex());
        meshes.all(|obstacle| {
            let Some(fetched) = &obstacle.fetched else { return false };
            let is_wall = |facet: &Facet| facet.normal.dot(up.into()).abs() < GROUND_COSINE;
            let margin = f32::from(facets.of(fetched).any(is_wall)) * OBSTACLE_MARGIN * binding.size;
            let mesh = (&shifted(&obstacle.thing.pose, -facets.origin), &*obstacle.thing.shape);
            fetched.is_empty()
                || binding.bodies.iter().enumerate().all(|(index, body)| {
                    let frame = frames(index);
                    let frame = Rigid::new(frame.position - facets.origin, frame.rotation);
                    body.shapes_at(&frame).all(|(pose, shape)| {
                        let (simple, mut is_clear) = (Simple::of(shape, &pose), true);
                        let extent = simple.extent().unwrap_or_else(|| shape.compute_aabb(&pose).into());
                        facets.visit(mesh, Some(fetched), extent.loosened(margin), |facet| {
                            is_clear &=
                                is_apart(facet, &simple, if is_wall(facet) { margin } else { -depth });
                        });
                        is_clear
                    })
                })
        })
    }
}

fn is_apart(facet: &Facet, shape: &Simple, gap: f32) -> bool {
    match (facet.meet(shape, Reach::any_way(gap), false), shape) {
        (Found::Apart, _) => true,
        (Found::Near(meeting), _) => meeting.points[0].1 > gap,
        (Found::Unknown, Simple::Box(frame, half)) => {
            Against::triangle(frame, facet.corners).parting(*half).gap > gap
        }
        (Found::Unknown, _) => false,
    }
}

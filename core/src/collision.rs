//! What a character's bodies may meet: the faces of obstacles, and each other. Parry does the geometry
//! that `simple`, `boxes` and `facet` do not.

mod boxes;
pub(crate) mod clearance;
pub(crate) mod extent;
pub(crate) mod faces;
mod facet;
pub(crate) mod facets;
pub(crate) mod manifolds;
pub(crate) mod pairs;
pub(crate) mod probe;
pub(crate) mod reach;
pub(crate) mod shape;
pub(crate) mod simple;
mod sunk;
pub(crate) mod survey;

use crate::binding::BoundBody;
use crate::event::ThingId;
use crate::math::{Rigid, rotate};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The face of an obstacle near one body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plane {
    pub body: usize,
    /// Out of the obstacle.
    pub normal: Vec3,
    /// `normal · point` for points on the face.
    pub offset: f32,
    pub is_ground: bool,
    /// Whether what the body holds sticks through a mesh here, or the body itself does by far.
    pub is_pierced: bool,
    pub source: ThingId,
}

impl BoundBody {
    /// Whether it is surely over `gap` from a plane.
    #[inline]
    pub(crate) fn is_clear_of(&self, plane: &Plane, frame: &Rigid, gap: f32) -> bool {
        let height = plane.normal.dot(frame.position) - plane.offset - gap;
        let inward = || rotate(frame.rotation.conjugate(), plane.normal.into());
        height > self.span || self.swept.as_ref().is_some_and(|it| height + it.least_height(inward()) > 0.0)
    }

    /// Its deepest point, and how far behind a plane that is.
    #[inline]
    pub(crate) fn depth_in(&self, plane: &Plane, frame: &Rigid) -> (Vec3, f32) {
        let point = self.deepest_point(frame, plane.normal);
        (point, plane.offset - plane.normal.dot(point))
    }
}

//! The shapes of obstacles and loose bodies.

use crate::binding::geometry::Geometry;
use crate::constants::FURTHEST_KEY;
use crate::tuning::validate::validate_shape;
use crate::{Error, Solid};
use glam::Vec3;
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::{HeightFieldFlags, SharedShape, TriMeshFlags};
use rapier3d::parry::utils::Array2;

/// A shape in metres, ready to collide. Its clones share it, and so do all the obstacles that are made from it.
#[derive(Debug, Clone)]
pub struct Shape(pub(crate) Geometry);

impl Shape {
    pub(crate) fn of(shape: SharedShape) -> Self {
        Self(Geometry { shape, offset: Pose::IDENTITY })
    }

    /// Everything below the XZ plane.
    pub fn floor() -> Self {
        Self::of(SharedShape::halfspace(Vec3::Y))
    }

    /// A capsule, a box or a hull.
    ///
    /// # Errors
    /// If it has no volume, or a number is not finite.
    pub fn solid(solid: &Solid) -> Result<Self, Error> {
        validate_shape("an obstacle's", &solid.0)?;
        Ok(Self(Geometry::new(&solid.0)))
    }

    /// Triangles, each three indices into `vertices`. They are solid from both sides, so their winding does not
    /// matter, and they have no inside.
    ///
    /// # Errors
    /// If there is no triangle, an index has no vertex, or a number is not finite.
    pub fn mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let refusal = |reason: String| Error::invalid("an obstacle's mesh", reason);
        validate_numbers("an obstacle's mesh", vertices.as_flattened())?;
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len())
        {
            return Err(refusal(format!("a triangle has the index {index}, of {} vertices", vertices.len())));
        }
        let vertices = vertices.iter().copied().map(Vec3::from).collect();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let mesh = SharedShape::trimesh_with_flags(vertices, triangles.to_vec(), flags);
        mesh.map(Self::of).map_err(|error| refusal(error.to_string()))
    }

    /// Terrain. `heights` are along Y, in rows of `columns` from −X to +X, with the rows from −Z to +Z. The grid spans
    /// `size` along X and Z, about the origin.
    ///
    /// # Errors
    /// If the heights are not whole rows of a grid of at least 2 × 2, a size is not above 0, or a number is not
    /// finite.
    pub fn heightfield(heights: &[f32], columns: usize, size: [f32; 2]) -> Result<Self, Error> {
        let (place, count) = ("an obstacle's heightfield", heights.len());
        validate_numbers(place, heights)?;
        let reason =
            format_args!("it has {count} heights in rows of {columns}, and needs whole rows, at least 2 × 2");
        Error::unless(columns >= 2 && count / columns >= 2 && count.is_multiple_of(columns), place, reason)?;
        let reason = format_args!("its size is {size:?}, and must be finite and above 0");
        Error::unless(size.iter().all(|&side| side > 0.0 && side < FURTHEST_KEY), place, reason)?;
        let grid = Array2::from_fn(count / columns, columns, |row, column| heights[row * columns + column]);
        let scale = Vec3::new(size[0], 1.0, size[1]);
        Ok(Self::of(SharedShape::heightfield_with_flags(grid, scale, HeightFieldFlags::FIX_INTERNAL_EDGES)))
    }
}

fn validate_numbers(place: &str, metres: &[f32]) -> Result<(), Error> {
    metres.iter().try_for_each(|value| {
        Error::unless(value.abs() < FURTHEST_KEY, place, format_args!("it holds {value}. Pass finite metres"))
    })
}

//! Obstacles that are not convex: a level's triangles, and terrain.

use super::{Character, Obstacle, finite_frame};
use crate::constants::FURTHEST_KEY;
use crate::{Error, Transform};

impl Character {
    /// Adds a triangle mesh, with friction 1 and restitution 0. `vertices` are in metres in the frame of `placed`,
    /// whose scale is ignored, and each triangle is three indices into them. A mesh has no inside.
    ///
    /// # Errors
    /// If there is no triangle, an index has no vertex, or a number is not finite.
    pub fn add_mesh(
        &mut self,
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        placed: Transform,
    ) -> Result<Obstacle, Error> {
        let refusal = |reason: String| Error::invalid("an obstacle's mesh", reason);
        check_numbers("an obstacle's mesh", vertices.as_flattened())?;
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len())
        {
            return Err(refusal(format!("a triangle has the index {index}, of {} vertices", vertices.len())));
        }
        self.host
            .sandbox
            .add_mesh(vertices, triangles, &finite_frame(&placed)?)
            .map(Obstacle)
            .map_err(refusal)
    }

    /// Adds terrain, with friction 1 and restitution 0. `heights` are metres along Y, in rows of `columns` from
    /// −X to +X, with the rows from −Z to +Z. The grid spans `size` metres along X and Z, centred on `placed`,
    /// whose scale is ignored.
    ///
    /// # Errors
    /// If the heights are not whole rows of a grid of at least 2 × 2, a size is not above 0, or a number is not
    /// finite.
    pub fn add_heightfield(
        &mut self,
        heights: &[f32],
        columns: usize,
        size: [f32; 2],
        placed: Transform,
    ) -> Result<Obstacle, Error> {
        let place = "an obstacle's heightfield";
        check_numbers(place, heights)?;
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            let count = heights.len();
            return Err(Error::invalid(
                place,
                format!("it has {count} heights in rows of {columns}, and needs whole rows, at least 2 × 2"),
            ));
        }
        if !size.iter().all(|&side| side > 0.0 && side < FURTHEST_KEY) {
            return Err(Error::invalid(
                place,
                format!("its size is {size:?}, and must be finite and above 0"),
            ));
        }
        Ok(Obstacle(self.host.sandbox.add_heightfield(heights, columns, size, &finite_frame(&placed)?)))
    }
}

fn check_numbers(place: &str, metres: &[f32]) -> Result<(), Error> {
    match metres.iter().find(|value| value.is_nan() || value.abs() >= FURTHEST_KEY) {
        Some(value) => Err(Error::invalid(place, format!("it holds {value}. Pass finite metres"))),
        None => Ok(()),
    }
}

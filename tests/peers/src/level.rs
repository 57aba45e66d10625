//! The ground of the case `level`: one triangle mesh, with the same hummocks under every character.

use crate::cast::Cast;
use crate::scene::{Part, SPACING};
use glam::Vec3;
use std::f32::consts::TAU;
use std::sync::LazyLock;
use tonus_core::authoring::Rigid;
use tonus_core::rapier_0_36::rapier3d::prelude::TriMesh;

/// Squares along a side of each character's share of the ground, each of two triangles.
const CELLS: u32 = 16;
/// m: from the middle height to a crest. The highest ground is at 0.
const SWELL: f32 = 0.12;

#[derive(Default)]
pub struct Level {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Level {
    /// It has no triangles where the characters stand on a floor.
    pub fn under(parts: &[Part]) -> Self {
        let mut level = Self::default();
        parts.iter().filter_map(|part| part.ground).for_each(|middle| level.add_tile(middle));
        level
    }

    fn add_tile(&mut self, middle: Vec3) {
        let (first, side) = (self.vertices.len() as u32, CELLS + 1);
        for place in 0..side * side {
            let [x, z] =
                [place % side, place / side].map(|line| (line as f32 / CELLS as f32 - 0.5) * SPACING);
            self.vertices.push((middle + Vec3::new(x, height(x, z), z)).into());
            if place % side < CELLS && place / side < CELLS {
                let at = first + place;
                self.triangles.extend([[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
            }
        }
    }
}

fn height(x: f32, z: f32) -> f32 {
    SWELL * ((TAU * 2.0 * x / SPACING).sin() * (TAU * 3.0 * z / SPACING).cos() - 1.0)
}

/// m: how deep a body is in the tile about `middle`. One that has passed through counts as deep as its centre is.
pub fn depth(cast: &Cast, body: usize, frame: &Rigid, middle: Vec3) -> f32 {
    static TILE: LazyLock<TriMesh> = LazyLock::new(|| {
        let mut tile = Level::default();
        tile.add_tile(Vec3::ZERO);
        TriMesh::new(tile.vertices.into_iter().map(Vec3::from).collect(), tile.triangles)
            .expect("it has triangles")
    });
    let frame = Rigid::new(frame.position - middle, frame.rotation);
    let center = frame.point(cast.binding.bodies[body].center);
    cast.overlap(body, &frame, &*TILE).max(height(center.x, center.z) - center.y)
}

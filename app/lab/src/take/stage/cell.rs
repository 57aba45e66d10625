//! A stage's colliders, a square at a time. A tile has thousands of rocks and trunks that no take comes near.

use super::PlacedStage;
use super::cache::lock;
use crate::stage::{self, Obstacle, Part};
use glam::Vec3;
use rapier3d::prelude::{Aabb, Collider, SharedShape, TriMeshFlags};
use std::sync::Arc;
use tonus_core::authoring::{Shape, collider_for};

/// Metres, and so squares of the ground's grid, along a side. It divides a tile.
const SIDE: u32 = 16;

pub(in crate::take) const ROCK: &str = "rock";

/// Along the stage's X and Z, in sides from its middle.
pub(in crate::take) type CellIndex = [i32; 2];

/// All in the take's world.
pub(crate) struct Cell {
    /// The triangles that are drawn.
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub ground: Option<SharedShape>,
    /// All that reach into it, so a neighbour may have the same one.
    pub obstacles: Vec<PlacedObstacle>,
}

pub(crate) struct PlacedObstacle {
    pub name: &'static str,
    pub shape: Shape,
    pub collider: Collider,
    pub bounds: Aabb,
}

impl PlacedStage {
    /// Those of the stage within a distance of a point, seen from above.
    pub(in crate::take) fn cells_near(
        &self,
        point: Vec3,
        distance: f32,
    ) -> impl Iterator<Item = CellIndex> + use<> {
        let (point, last) =
            (self.stage_from_world.point(point), (self.generated.size() / 2.0) as i32 / SIDE as i32);
        let [columns, rows] = [point.x, point.z].map(|along| {
            let [from, to] =
                [along - distance, along + distance].map(|end| (end / SIDE as f32).floor() as i32);
            from.max(-last)..=to.min(last - 1)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    pub(in crate::take) fn cell(&self, index: CellIndex) -> Arc<Cell> {
        Arc::clone(lock(&self.cells).entry(index).or_insert_with(|| Arc::new(self.build_cell(index))))
    }

    fn build_cell(&self, index: CellIndex) -> Cell {
        let ([left, near], across) = (index.map(|along| (along * SIDE as i32) as f32), SIDE + 1);
        let vertex = |number: u32| {
            let (x, z) = (left + (number % across) as f32, near + (number / across) as f32);
            self.world_from_stage.point(Vec3::new(x, self.generated.height_at(x, z), z))
        };
        let points: Vec<Vec3> = (0..across * across).map(vertex).collect();
        let corners = (0..SIDE * SIDE).map(|square| square / SIDE * across + square % SIDE);
        let triangles: Vec<[u32; 3]> = corners
            .flat_map(|at| [[at, at + across, at + 1], [at + across, at + across + 1, at + 1]])
            .collect();
        let half = SIDE as f32 / 2.0;
        let obstacles =
            self.generated.obstacles_near(left + half, near + half, half * std::f32::consts::SQRT_2);
        Cell {
            vertices: points.iter().map(|point| point.to_array()).collect(),
            ground: SharedShape::trimesh_with_flags(
                points,
                triangles.clone(),
                TriMeshFlags::FIX_INTERNAL_EDGES,
            )
            .ok(),
            triangles,
            obstacles: obstacles.into_iter().map(|obstacle| self.solid(obstacle)).collect(),
        }
    }

    fn solid(&self, Obstacle { part, shape }: Obstacle) -> PlacedObstacle {
        let shape = match shape {
            stage::Shape::Capsule { a, b, radius } => Shape::Capsule { a: a.into(), b: b.into(), radius },
            stage::Shape::Hull { points } => {
                Shape::Hull { points: points.into_iter().map(Into::into).collect() }
            }
        };
        let shape = shape.moved(&self.world_from_stage);
        let mut collider = collider_for(&shape);
        collider.set_friction(1.0);
        let name = match part {
            Part::Rock => ROCK,
            Part::Trunk => "tree",
            Part::Post | Part::Rail => "fence",
            Part::Pole => "pole",
            Part::Wire => "power line",
        };
        PlacedObstacle { name, shape, bounds: collider.compute_aabb(), collider }
    }
}

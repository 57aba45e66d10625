//! The squares that a stage is drawn, collided with and regenerated in.

use crate::grid::{Area, Tiling, span};
use crate::ground::Ground;
use crate::models::BOULDER;
use crate::scatter::Order;
use crate::structures::Rod;
use crate::{Detail, Instance, Kind, Mesh, Obstacle, Part, Scatter, Shape, TILE, WaterMesh};
use glam::{IVec2, Vec2, Vec3};
use std::sync::Arc;

/// A square of 64 m. Everything in it is in world space.
#[derive(PartialEq)]
pub struct Tile {
    /// Along X.
    pub column: u32,
    /// Along Z.
    pub row: u32,
    /// Its lowest X and Z.
    pub corner: Vec2,
    /// Of its ground.
    pub height_range: [f32; 2],
    pub water: Option<WaterMesh>,
    /// One for each kind that it has.
    pub scatter: Vec<Scatter>,
    /// Fences and power lines.
    pub structures: Mesh,
    pub(crate) ground: Arc<Ground>,
    pub(crate) rods: Vec<Rod>,
    /// One list for each of `scatter`.
    pub(crate) order: Vec<Order>,
}

/// A square of 256 m, or less at the stage's far edges.
#[derive(Debug, PartialEq)]
pub struct Region {
    pub column: u32,
    pub row: u32,
    pub tiles: Vec<Arc<Tile>>,
}

impl Tile {
    pub(crate) fn new(
        tiling: Tiling,
        index: usize,
        ground: Arc<Ground>,
        rods: Vec<Rod>,
        (scatter, order): (Vec<Scatter>, Vec<Order>),
    ) -> Self {
        let [column, row] = tiling.column_and_row(index).as_uvec2().to_array();
        let height_range = span(ground.points.values.iter().map(|it| it.height));
        let mut structures = Mesh::default();
        rods.iter().for_each(|rod| rod.draw(&mut structures));
        let (corner, water) = (ground.points.area.low.as_vec2(), ground.water_mesh());
        Self { column, row, corner, height_range, water, scatter, structures, ground, rods, order }
    }

    pub fn center(&self) -> Vec2 {
        self.corner + TILE as f32 / 2.0
    }

    /// [`TILE_POINTS`](crate::TILE_POINTS) squared, at index `x * TILE_POINTS + z`. That is the order of parry's
    /// height field: give it a scale of (64, 1, 64), put it at [`Self::center`], and its triangles are the drawn ones.
    pub fn heights(&self) -> Vec<f32> {
        let (points, whole) =
            (&self.ground.points, Area { low: IVec2::ZERO, high: IVec2::splat(TILE as i32) });
        whole.points().map(|it| points[points.area.low + IVec2::new(it.y, it.x)].height).collect()
    }

    /// Its ground and roads, built on each call. Skirts hide the cracks between tiles of different detail.
    pub fn mesh(&self, detail: Detail) -> Mesh {
        self.ground.mesh(detail)
    }

    /// Those whose middle is on this tile, built on each call.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let solid = self.scatter.iter().filter(|it| it.kind.is_tree() || it.kind == Kind::Boulder);
        let scattered = solid.flat_map(|it| it.instances.iter().map(|instance| obstacle(it.kind, instance)));
        let capsule =
            |&Rod { part, ends: [a, b], radius }| Obstacle { part, shape: Shape::Capsule { a, b, radius } };
        scattered.chain(self.rods.iter().map(capsule)).collect()
    }
}

fn obstacle(kind: Kind, &Instance { position, rotation, scale, .. }: &Instance) -> Obstacle {
    let placed = |point: Vec3| position + rotation * (point * scale);
    let Some((height, radius)) = kind.trunk() else {
        let points = BOULDER.iter().copied().map(placed).collect();
        return Obstacle { part: Part::Rock, shape: Shape::Hull { points } };
    };
    let shape = Shape::Capsule { a: position, b: placed(Vec3::Y * height), radius: radius * scale.x };
    Obstacle { part: Part::Trunk, shape }
}

impl std::fmt::Debug for Tile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Tile({}, {})", self.column, self.row)
    }
}

impl Region {
    /// Its tiles' meshes as one, built on each call.
    pub fn mesh(&self, detail: Detail) -> Mesh {
        let mut mesh = Mesh::default();
        self.tiles.iter().for_each(|tile| mesh.append(tile.mesh(detail)));
        mesh
    }
}

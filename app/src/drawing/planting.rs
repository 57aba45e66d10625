//! One tile's plants or rocks of one kind, as batches. Near the eye they are split into cells, most of which are out
//! of view.

use super::sight::{LineOfSight, Silhouette};
use glam::{Vec3, Vec3Swizzles};
use std::sync::{Arc, LazyLock, OnceLock};
use tonus_lab::stage::{self, Kind, Mesh, Scatter, TILE, Tile};
use tonus_render::{Batch, Geometry, Instance, Instances, Scene};

/// Metres from the eye beyond which a cell has its far shapes; for a small plant, this share of its draw distance.
const NEAR: f32 = 70.0;
const NEAR_SHARE: f32 = 0.35;
/// About the fewest triangles that are worth a draw call, and the most cells along a tile's side.
const CELL_TRIANGLES: usize = 2000;
const MOST_CELLS: usize = 5;

/// What every copy of one kind shares.
pub(super) struct PlantModel {
    near: Arc<Geometry>,
    far: Arc<Geometry>,
    triangles: usize,
    /// Only of those that can hide a character.
    pub silhouette: Option<Silhouette>,
}

pub(super) fn plant_model(kind: Kind) -> &'static PlantModel {
    static ALL: LazyLock<[PlantModel; Kind::ALL.len()]> = LazyLock::new(|| {
        Kind::ALL.map(|kind| {
            let mesh = kind.mesh();
            let silhouette = (kind.is_tree() || kind == Kind::Bush).then(|| Silhouette::of(&mesh));
            let triangles = mesh.indices.len() / 3;
            PlantModel { near: geometry(mesh), far: geometry(kind.far_mesh()), triangles, silhouette }
        })
    });
    &ALL[kind as usize]
}

#[derive(Default)]
pub(super) struct Planting {
    whole: OnceLock<Arc<Instances>>,
    cells: OnceLock<Vec<Cell>>,
}

struct Cell {
    /// The corners of a box around its copies' origins.
    bounds: [Vec3; 2],
    /// Their places in the scatter.
    members: Vec<u32>,
    list: Arc<Instances>,
}

fn list<'a>(copies: impl Iterator<Item = &'a stage::Instance>) -> Arc<Instances> {
    let drawn = |&stage::Instance { position, rotation, scale, tint }: &_| Instance {
        position,
        rotation,
        scale,
        tint,
    };
    Arc::new(copies.map(drawn).collect())
}

fn cells(tile: &Tile, Scatter { kind, instances }: &Scatter) -> Vec<Cell> {
    let across =
        (plant_model(*kind).triangles * instances.len() / CELL_TRIANGLES).isqrt().clamp(1, MOST_CELLS);
    let mut cells = vec![Vec::new(); across * across];
    for (index, copy) in (0_u32..).zip(instances) {
        let place = (copy.position.xz() - tile.corner) * across as f32 / TILE as f32;
        let [column, row] = place.to_array().map(|along| (along as usize).min(across - 1));
        cells[row * across + column].push(index);
    }
    let cell = |members: Vec<u32>| {
        let copies = || members.iter().map(|&index| &instances[index as usize]);
        let grow =
            |[low, high]: [Vec3; 2], it: &stage::Instance| [low.min(it.position), high.max(it.position)];
        let (bounds, list) = (copies().fold([Vec3::MAX, Vec3::MIN], grow), list(copies()));
        Cell { bounds, members, list }
    };
    cells.into_iter().filter(|members| !members.is_empty()).map(cell).collect()
}

impl Planting {
    /// The tile is `distance` from the `eye`. Plants that stand in a line of `sight` are left out.
    pub fn add_to(
        &self,
        scene: &mut Scene,
        (tile, scatter): (&Tile, &Scatter),
        (eye, distance): (Vec3, f32),
        sight: Option<&LineOfSight>,
    ) {
        let kind = scatter.kind;
        let (model, draw_distance) = (plant_model(kind), kind.draw_distance());
        let mut add = |distance: f32, instances: Arc<Instances>| {
            let is_near = distance < NEAR.min(NEAR_SHARE * draw_distance);
            let geometry = Arc::clone(if is_near { &model.near } else { &model.far });
            let (grain, sway, casts_shadow) = (kind.grain(), kind.sway(), kind.casts_shadow());
            scene.plants.push(Batch { geometry, instances, draw_distance, grain, sway, casts_shadow });
        };
        if distance >= draw_distance {
            return;
        }
        if distance >= NEAR {
            return add(distance, self.whole.get_or_init(|| list(scatter.instances.iter())).clone());
        }
        let in_the_way = sight.zip(model.silhouette.as_ref());
        let hides =
            |copy: &stage::Instance| in_the_way.is_some_and(|(sight, shape)| sight.is_hidden_by(shape, copy));
        for cell in self.cells.get_or_init(|| cells(tile, scatter)) {
            let copies = || cell.members.iter().map(|&index| &scatter.instances[index as usize]);
            let distance = distance_to_box(eye, cell.bounds);
            if in_the_way.is_some() && copies().any(hides) {
                add(distance, list(copies().filter(|copy| !hides(copy))));
            } else if distance < draw_distance {
                add(distance, cell.list.clone());
            }
        }
    }
}

pub(super) fn geometry(Mesh { positions, normals, colors, indices }: Mesh) -> Arc<Geometry> {
    Geometry::new(positions, normals, colors, indices).into()
}

pub(super) fn distance_to_box(point: Vec3, [low, high]: [Vec3; 2]) -> f32 {
    point.distance(point.max(low).min(high))
}

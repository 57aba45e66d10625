//! A generated stage, and what can be asked of it.

use crate::bedrock::Bedrock;
use crate::grid::{Area, Grid, Tiling, span};
use crate::ground::{Courses, Water};
use crate::scatter::ScatterInputs;
use crate::{Obstacle, Recipe, Region, TILE, Tile};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Metres between the places at which a ray is tried. It may pass through a crest that is thinner.
const RAY_STEP: f32 = 0.25;

/// Cheap to clone. Off the stage, the ground is that of the nearest edge.
#[derive(Clone)]
pub struct Stage {
    pub(crate) inputs: Arc<Inputs>,
    pub(crate) tiles: Arc<[Arc<Tile>]>,
    pub(crate) regions: Arc<[Arc<Region>]>,
}

/// What a stage's tiles were made from.
pub(crate) struct Inputs {
    pub recipe: Recipe,
    pub bedrock: Arc<Bedrock>,
    pub sculpted: Grid<f32>,
    /// One for each tile.
    pub courses: Vec<Courses>,
    pub scatter_inputs: Vec<ScatterInputs>,
}

impl Stage {
    pub fn recipe(&self) -> &Recipe {
        &self.inputs.recipe
    }

    pub fn size(&self) -> f32 {
        self.recipe().size as f32
    }

    pub fn contains(&self, x: f32, z: f32) -> bool {
        x.abs() <= self.size() / 2.0 && z.abs() <= self.size() / 2.0
    }

    /// Row by row, from -Z.
    pub fn tiles(&self) -> &[Arc<Tile>] {
        &self.tiles
    }

    /// Row by row, from -Z.
    pub fn regions(&self) -> &[Arc<Region>] {
        &self.regions
    }

    fn tiling(&self) -> Tiling {
        Tiling::new(self.recipe().size)
    }

    pub fn tile_at(&self, x: f32, z: f32) -> &Arc<Tile> {
        &self.tiles[self.tiling().at(Vec2::new(x, z))]
    }

    /// Of the triangles that are drawn in full detail and collided with.
    pub fn height_at(&self, x: f32, z: f32) -> f32 {
        self.tile_at(x, z).ground.height_at(Vec2::new(x, z))
    }

    /// Of the triangle there.
    pub fn normal_at(&self, x: f32, z: f32) -> Vec3 {
        let ground = &self.tile_at(x, z).ground;
        ground.normal_of(&ground.points.facet(Vec2::new(x, z)))
    }

    /// `None` where it is dry, and off the stage.
    pub fn water_at(&self, x: f32, z: f32) -> Option<Water> {
        self.tile_at(x, z).ground.water_at(Vec2::new(x, z)).filter(|_| self.contains(x, z))
    }

    pub fn is_road(&self, x: f32, z: f32) -> bool {
        self.contains(x, z) && self.tile_at(x, z).ground.is_road(Vec2::new(x, z))
    }

    /// Where a ray first goes into the ground from above.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        let ([low, high], half) = (self.height_range(), self.size() / 2.0);
        let corners = [Vec3::new(-half, low - 1.0, -half), Vec3::new(half, high + 1.0, half)];
        let [a, b] = corners.map(|corner| (corner - origin) / direction);
        let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        if !(enter.is_finite() && enter <= leave) {
            return None;
        }
        let start = origin + direction * enter;
        let is_under = |along: f32| {
            let point = start + direction * along;
            point.y <= self.height_at(point.x, point.z)
        };
        let length = (leave - enter).min(corners[0].distance(corners[1]));
        let tries = (0..=(length / RAY_STEP).ceil() as u32).map(|step| (step as f32 * RAY_STEP).min(length));
        let mut under = tries.skip_while(|&it| is_under(it)).find(|&it| is_under(it))?;
        let mut above = under - RAY_STEP;
        for _ in 0..16 {
            let middle = above.midpoint(under);
            *if is_under(middle) { &mut under } else { &mut above } = middle;
        }
        Some(start + direction * under)
    }

    /// Those that come within `radius` of the vertical line through `x` and `z`, in a fixed order.
    pub fn obstacles_near(&self, x: f32, z: f32, radius: f32) -> Vec<Obstacle> {
        // A piece of a long wire reaches well beyond the tile that its middle is on.
        let (place, limit) = (Vec2::new(x, z), Vec2::splat(4.0 * self.size()));
        let area =
            Area::around([place.max(-limit).min(limit)], radius.min(2.0 * limit.x) + TILE as f32 / 2.0);
        let all = self.tiling().touching(area).flat_map(|tile| self.tiles[tile].obstacles());
        all.filter(|it| it.shape.distance(place) <= radius).collect()
    }

    /// The lowest and the highest ground.
    pub fn height_range(&self) -> [f32; 2] {
        span(self.tiles.iter().flat_map(|tile| tile.height_range))
    }

    pub fn plant_count(&self) -> usize {
        let scatters = self.tiles.iter().flat_map(|tile| &tile.scatter);
        scatters.filter(|it| it.kind.is_plant()).map(|it| it.instances.len()).sum()
    }
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.tiles.iter().zip(other.tiles.iter());
        self.recipe() == other.recipe() && pairs.all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    }
}

impl std::fmt::Debug for Stage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Stage({} m, seed {})", self.recipe().size, self.recipe().seed)
    }
}

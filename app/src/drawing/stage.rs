//! A stage as patches, plants and waters. Each tile is converted once, and only as far as it is seen.

use super::planting::{Planting, distance_to_box, geometry};
use super::sight::LineOfSight;
use glam::{Vec2, Vec3};
use std::sync::{Arc, OnceLock};
use tonus_lab::stage::{Detail, Stage, TILE, Tile};
use tonus_render::{Geometry, Patch, Scene, Water};

/// Each level of the ground, and the metres from the eye within which it is used.
const LEVELS: [(Detail, f32); 3] =
    [(Detail::Full, 90.0), (Detail::Half, 240.0), (Detail::Quarter, f32::INFINITY)];
/// Metres beyond which a rail or a wire is thinner than a pixel.
const STRUCTURES_WITHIN: f32 = 450.0;
const TIMBER_GRAIN: f32 = 0.4;

pub(super) struct DrawnStage {
    /// In the order of the stage's.
    tiles: Vec<Arc<DrawnTile>>,
}

struct DrawnTile {
    source: Arc<Tile>,
    ground: [OnceLock<Arc<Geometry>>; LEVELS.len()],
    water: OnceLock<Option<Water>>,
    structures: OnceLock<Arc<Geometry>>,
    /// One for each of the source's scatters.
    plantings: Vec<Planting>,
}

impl std::fmt::Debug for DrawnStage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "A stage of {} tiles", self.tiles.len())
    }
}

impl DrawnStage {
    /// It shares every tile that an `earlier` one has, so that the renderer uploads only what an edit changed.
    pub fn new(stage: &Stage, earlier: Option<&Self>) -> Self {
        let drawn = |(index, source): (usize, &Arc<Tile>)| {
            let kept = earlier
                .and_then(|it| it.tiles.get(index))
                .filter(|it| Arc::ptr_eq(&it.source, source) || it.source == *source);
            kept.cloned().unwrap_or_else(|| DrawnTile::new(source.clone()).into())
        };
        Self { tiles: stage.tiles().iter().enumerate().map(drawn).collect() }
    }

    /// Adds the stage as it is seen from `eye`, less the plants that stand in a line of `sight`. Both are in its space.
    pub fn add_to(&self, scene: &mut Scene, eye: Vec3, sight: Option<&LineOfSight>) {
        let mut by_distance: Vec<_> = self.tiles.iter().map(|tile| (tile.distance(eye), tile)).collect();
        // Near things first spare the shading of what they hide.
        by_distance.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, tile) in by_distance {
            tile.add_ground(scene, distance);
            let sight = sight.filter(|sight| sight.passes(&tile.source));
            for (planting, scatter) in tile.plantings.iter().zip(&tile.source.scatter) {
                planting.add_to(scene, (&tile.source, scatter), (eye, distance), sight);
            }
        }
    }
}

impl DrawnTile {
    fn new(source: Arc<Tile>) -> Self {
        Self {
            ground: Default::default(),
            water: OnceLock::new(),
            structures: OnceLock::new(),
            plantings: source.scatter.iter().map(|_| Planting::default()).collect(),
            source,
        }
    }

    /// Metres to the box around its ground.
    fn distance(&self, eye: Vec3) -> f32 {
        let (corner, [low, high]) = (self.source.corner, self.source.height_range);
        let at = |place: Vec2, height| Vec3::new(place.x, height, place.y);
        distance_to_box(eye, [at(corner, low), at(corner + TILE as f32, high)])
    }

    fn add_ground(&self, scene: &mut Scene, distance: f32) {
        let source = &self.source;
        let level = LEVELS.iter().position(|(_, within)| distance < *within).unwrap_or(LEVELS.len() - 1);
        let ground = self.ground[level].get_or_init(|| geometry(source.mesh(LEVELS[level].0)));
        let mut add = |geometry, grain| scene.patches.push(Patch { geometry, grain, casts_shadow: true });
        add(ground.clone(), 1.0);
        if distance < STRUCTURES_WITHIN && !source.structures.indices.is_empty() {
            add(self.structures.get_or_init(|| geometry(source.structures.clone())).clone(), TIMBER_GRAIN);
        }
        let water = self.water.get_or_init(|| {
            let mesh = source.water.as_ref()?;
            Some(Water::new(mesh.positions.clone(), &mesh.depths, &mesh.flows, mesh.indices.clone()))
        });
        scene.waters.extend(water.clone());
    }
}

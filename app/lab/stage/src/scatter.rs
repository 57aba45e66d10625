//! Where plants grow and rocks lie. Each cell has its own random numbers, so an edit moves nothing outside itself.

use crate::biome::Biome;
use crate::grid::{Area, Facet, Grid, lifted};
use crate::ground::{Ground, Point};
use crate::mesh::{opaque, rgb};
use crate::noise::{Noise, mix, ramp, rng};
use crate::{Brush, Color, Kind, Recipe, Stroke, TILE, TILE_POINTS};
use fastrand::Rng;
use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
use std::iter::zip;
use std::sync::Arc;

/// Metres between the cells that may each hold a tree, and a rock or bush.
const TREE_CELL: i32 = 4;
const ROCK_CELL: i32 = 2;
/// Metres that a plant's root is above any water, at least.
const DRY: f32 = 0.03;
/// How far up the ground must face, as the cosine of its slope: 35° for a tree, and 45° for the rest.
const TREE_UP: f32 = 0.82;
const HERB_UP: f32 = 0.7;
/// Tries that the plant brush adds to each square metre.
const BRUSH_TRIES: f32 = 2.0;

/// All of one kind on a tile.
#[derive(Debug, Clone, PartialEq)]
pub struct Scatter {
    pub kind: Kind,
    pub instances: Vec<Instance>,
}

/// A kind's mesh: scaled, then turned, then moved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instance {
    /// On the ground.
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Multiplies the mesh's colours.
    pub tint: Color,
}

/// What, besides its ground, decides what is scattered on a tile.
#[derive(Debug, PartialEq)]
pub(crate) struct ScatterInputs {
    /// Those that plant and clear.
    pub strokes: Vec<Arc<Stroke>>,
    /// The middles and radii of the room that fences and wires need.
    pub clearings: Vec<(Vec2, f32)>,
}

/// For each instance of a kind, the number of its spot, in the order in which a tile's are filled.
pub(crate) type Order = Vec<u32>;

/// The instances of a kind, and their order.
type Placed = (Vec<Instance>, Order);

/// A place that something may stand on. What does depends on the ground of its square metre alone.
struct Spot {
    number: u32,
    place: Vec2,
    facet: Facet,
    rng: Rng,
    /// The share of what nature put here that the brushes have left, and how much they have planted.
    kept: f32,
    planted: f32,
}

struct Placer<'a> {
    recipe: &'a Recipe,
    ground: &'a Ground,
    clearings: &'a [(Vec2, f32)],
    noise: Noise,
    /// A spot's `kept` and `planted`.
    brushed: Grid<Vec2>,
    number: u32,
    placed: [Placed; Kind::ALL.len()],
}

/// Of `recipe`, it reads only `plants` and what `ground` was made from. `old` had the same of those, and the
/// same `inputs`, on other ground, and saves the work wherever the two agree.
pub(crate) fn scatter(
    recipe: &Recipe,
    ground: &Ground,
    inputs: &ScatterInputs,
    old: Option<(&Ground, &[Scatter], &[Order])>,
) -> (Vec<Scatter>, Vec<Order>) {
    let area = ground.points.area;
    let mut brushed = Grid::new(area, |_| Vec2::X);
    for stroke in &inputs.strokes {
        let weights = stroke.weights(area);
        for point in weights.area.points() {
            let goal = if stroke.brush == Brush::Plant { brushed[point].with_y(1.0) } else { Vec2::ZERO };
            brushed[point] = brushed[point].lerp(goal, weights[point]);
        }
    }
    let (noise, clearings) = (Noise::new(recipe.seed), &inputs.clearings);
    // Whether each square metre is filled afresh, or keeps what `old` had on it.
    let fresh = match old {
        Some((old, ..)) => {
            at_any_corner(area, zip(&old.points.values, &ground.points.values).map(|(a, b)| a != b))
        }
        None => Grid::new(area, |_| true),
    };
    let soil = fertile(&fresh, &ground.points);
    let mut placer =
        Placer { recipe, ground, clearings, noise, brushed, number: 0, placed: Default::default() };
    placer.each_cell(&soil, TREE_CELL, 0, 0.15, Placer::tree);
    placer.each_cell(&fresh, ROCK_CELL, 1, 0.02, Placer::rock);
    placer.each_cell(&soil, ROCK_CELL, 2, 0.02, Placer::bush);
    let is_planted = inputs.strokes.iter().any(|it| it.brush == Brush::Plant);
    for round in 0..(recipe.plants + if is_planted { BRUSH_TRIES } else { 0.0 }).ceil() as u8 {
        placer.each_cell(&soil, 1, 3 + round, 0.01, |placer, spot| placer.herb(spot, round));
    }
    let with_kept = |(kind, placed): (Kind, Placed)| {
        let before =
            old.and_then(|(_, scatter, order)| scatter.iter().zip(order).find(|(it, _)| it.kind == kind));
        let (instances, order) = match before {
            Some((scatter, order)) => merged(placed, (&scatter.instances, order), &fresh),
            None => placed,
        };
        (Scatter { kind, instances: instances.into_boxed_slice().into() }, order)
    };
    Kind::ALL.into_iter().zip(placer.placed).map(with_kept).filter(|(it, _)| !it.instances.is_empty()).unzip()
}

/// From a flag for each point of a tile, one for the square metre that starts there.
fn at_any_corner(area: Area, flags: impl Iterator<Item = bool>) -> Grid<bool> {
    let flags: Vec<bool> = flags.collect();
    let either = |flags: &[bool], step: usize| {
        let mut merged = flags.to_vec();
        merged.iter_mut().zip(&flags[step..]).for_each(|(flag, next)| *flag |= next);
        merged
    };
    Grid { area, values: either(&either(&flags, 1), TILE_POINTS) }
}

/// Those of `squares` that are not wholly under water or bare rock, where a plant need not be tried.
fn fertile(squares: &Grid<bool>, points: &Grid<Point>) -> Grid<bool> {
    let mut soil = at_any_corner(points.area, points.values.iter().map(|it| it.rock < 0.1));
    let dry = at_any_corner(points.area, points.values.iter().map(|it| it.height > it.surface));
    let others = dry.values.iter().zip(&squares.values);
    soil.values.iter_mut().zip(others).for_each(|(soil, (dry, chosen))| *soil &= dry & chosen);
    soil
}

/// The `new` instances, and those of the `old` that stand outside the `fresh` squares, in the order of their spots.
fn merged(new: Placed, old: (&[Instance], &[u32]), fresh: &Grid<bool>) -> Placed {
    let (new, old) = (zip(new.0, new.1), zip(old.0.iter().copied(), old.1.iter().copied()));
    let most = new.len() + old.len();
    let kept = old.filter(|(instance, _)| !fresh[instance.position.xz().floor().as_ivec2()]);
    let mut all = (Vec::with_capacity(most), Vec::with_capacity(most));
    all.extend(kept.merge_by(new, |(_, kept), (_, new)| kept <= new));
    all
}

impl<'a> Placer<'a> {
    /// Visits one spot in each cell of `side` metres, at least `inset` of the side from its edges, if it is on one
    /// of `squares`.
    fn each_cell(
        &mut self,
        squares: &Grid<bool>,
        side: i32,
        purpose: u8,
        inset: f32,
        visit: impl Fn(&mut Self, Spot),
    ) {
        let cells = Area { low: IVec2::ZERO, high: IVec2::splat(TILE as i32 / side - 1) };
        for cell in cells.points() {
            let corner = self.ground.points.area.low + cell * side;
            self.number += 1;
            // Most cells are a square metre, and can be passed over before any number is drawn.
            if side == 1 && !squares[corner] {
                continue;
            }
            let mut rng = rng(self.recipe.seed, purpose, corner);
            let within = Vec2::new(rng.f32(), rng.f32()) * (1.0 - 2.0 * inset) + inset;
            let place = corner.as_vec2() + within * side as f32;
            if side == 1 || squares[place.floor().as_ivec2()] {
                let facet = self.brushed.facet(place);
                let [kept, planted] = facet.blend(&self.brushed, |it| *it).to_array();
                visit(self, Spot { number: self.number, place, facet, rng, kept, planted });
            }
        }
    }

    /// Whether soil faces `up`, and is dry and `room` metres from any road.
    fn is_fertile(&self, Spot { facet, .. }: &Spot, up: f32, room: f32) -> bool {
        let points = &self.ground.points;
        facet.blend(points, |it| it.height - it.surface) > DRY
            && facet.blend(points, |it| it.road) > room
            && facet.blend(points, |it| it.rock) < 0.0
            && self.ground.normal_of(facet).y > up
    }

    /// The point that is nearest to a place.
    fn ground_at(&self, place: Vec2) -> (&'a Point, &'a Biome) {
        let point = place.round().as_ivec2();
        (&self.ground.points[point], &self.ground.biomes[point])
    }

    fn has_room(&self, place: Vec2) -> bool {
        self.clearings.iter().all(|(middle, radius)| middle.distance_squared(place) > radius * radius)
    }

    /// `lean` is the share of the ground's slope that it tilts by.
    fn put(&mut self, kind: Kind, spot: &mut Spot, scale: Vec3, lean: f32, tint: Vec3) {
        let up = Vec3::Y.lerp(self.ground.normal_of(&spot.facet), lean).normalize();
        let instance = Instance {
            position: lifted(spot.place, spot.facet.blend(&self.ground.points, |it| it.height)),
            rotation: Quat::from_rotation_arc(Vec3::Y, up)
                * Quat::from_rotation_y(spot.rng.f32() * std::f32::consts::TAU),
            scale,
            tint: opaque(tint),
        };
        let (instances, order) = &mut self.placed[kind as usize];
        instances.push(instance);
        order.push(spot.number);
    }

    fn tree(&mut self, mut spot: Spot) {
        let (place, (point, biome)) = (spot.place, self.ground_at(spot.place));
        let wild = 0.6 * biome.wood * (1.0 - biome.rubble) + 0.02 * self.recipe.woods;
        let grows = spot.rng.f32() < wild * spot.kept + 0.7 * spot.planted;
        if !(grows && point.shore > 3.0 && self.is_fertile(&spot, TREE_UP, 2.5) && self.has_room(place)) {
            return;
        }
        // Pines take the heights and the slopes, and birches the waterside.
        let upland =
            ramp(10.0, 80.0, point.height) + 3.0 * (1.0 - point.normal.y) + 0.7 * self.noise.at(place, 170.0);
        let birches = 0.15 + 0.5 * ramp(20.0, 5.0, point.shore);
        let kind = match (spot.rng.f32() < ramp(0.0, 0.7, upland), spot.rng.f32() < birches) {
            (true, _) => Kind::Pine,
            (false, true) => Kind::Birch,
            (false, false) => Kind::Oak,
        };
        let scale = mix(0.65, 1.2, spot.rng.f32()) * Vec3::new(1.0, mix(0.9, 1.15, spot.rng.f32()), 1.0);
        let tint = leaf_tint(&mut spot.rng);
        self.put(kind, &mut spot, scale, 0.08, tint);
    }

    fn bush(&mut self, mut spot: Spot) {
        let (place, (point, biome)) = (spot.place, self.ground_at(spot.place));
        let (wood_edge, ledge) = (4.0 * biome.wood * (1.0 - biome.wood), ramp(-22.0, -6.0, point.rock));
        let wild =
            (0.003 + 0.05 * wood_edge + 0.02 * biome.wood + 0.07 * ledge) * self.recipe.plants.min(1.5);
        let grows = spot.rng.f32() < wild * spot.kept + 0.12 * spot.planted;
        if grows && point.shore > 2.0 && self.is_fertile(&spot, HERB_UP, 1.5) && self.has_room(place) {
            let scale = Vec3::splat(mix(0.55, 1.3, spot.rng.f32()));
            let tint = leaf_tint(&mut spot.rng);
            self.put(Kind::Bush, &mut spot, scale, 0.6, tint);
        }
    }

    fn rock(&mut self, mut spot: Spot) {
        let (place, (point, biome)) = (spot.place, self.ground_at(spot.place));
        let scree = 1.3 * biome.rubble;
        let shingle = 0.2 * ramp(2.5, 1.0, point.shore.abs());
        let lies = spot.rng.f32() < (0.02 * self.recipe.erosion + scree + shingle) * spot.kept;
        if !(lies && point.road > 1.0 && self.ground.normal_of(&spot.facet).y > HERB_UP) {
            return;
        }
        let is_boulder = spot.rng.f32() < 0.22 && point.road > 3.0 && self.has_room(place);
        let (kind, size) = match is_boulder {
            true => (Kind::Boulder, mix(0.3, 1.3, spot.rng.f32().powi(3))),
            false => (Kind::Stone, mix(0.6, 1.5, spot.rng.f32())),
        };
        let scale = size * (Vec3::new(spot.rng.f32(), spot.rng.f32(), spot.rng.f32()) * 0.5 + 0.75);
        let tint = rgb(255, 250, 236).lerp(rgb(222, 224, 228), spot.rng.f32());
        self.put(kind, &mut spot, scale, 1.0, tint);
    }

    /// Each `round` is one more try in every square metre.
    fn herb(&mut self, mut spot: Spot, round: u8) {
        if !self.is_fertile(&spot, HERB_UP, 0.45) {
            return;
        }
        let (place, (point, biome)) = (spot.place, self.ground_at(spot.place));
        let tries = self.recipe.plants * spot.kept + BRUSH_TRIES * spot.planted;
        let lushness = self.noise.at(place, 9.0);
        let chance = (tries - f32::from(round)).min(1.0)
            * (0.88 + 0.25 * lushness - 0.2 * biome.wood - 0.6 * biome.rubble);
        if spot.rng.f32() >= chance {
            return;
        }
        let scale = Vec3::splat(mix(0.75, 1.2, spot.rng.f32()) + 0.2 * lushness);
        if point.shore < 2.2 {
            if lushness > 0.35 && spot.rng.f32() < 0.6 {
                self.put(Kind::Reeds, &mut spot, scale, 0.0, Vec3::splat(255.0));
            }
            return;
        }
        let drift = ramp(0.3, 0.8, self.noise.at(place, 27.0)) * (1.0 - biome.wood);
        if spot.rng.f32() < 0.015 + 0.4 * drift {
            let kind = match self.noise.at(place, 61.0) + 0.5 * (spot.rng.f32() - 0.5) {
                ..-0.35 => Kind::Lupins,
                ..0.35 => Kind::Daisies,
                _ => Kind::Poppies,
            };
            self.put(kind, &mut spot, scale, 0.7, Vec3::splat(255.0));
        } else {
            // Its roots match the ground, and its tips are lighter.
            let tint = point.color * Vec3::new(1.24, 1.22, 1.16) * mix(0.94, 1.06, spot.rng.f32());
            self.put(Kind::Grass, &mut spot, scale, 1.0, tint);
        }
    }
}

fn leaf_tint(rng: &mut Rng) -> Vec3 {
    rgb(255, 246, 214).lerp(rgb(214, 242, 255), rng.f32()) * mix(0.86, 1.0, rng.f32())
}

//! A tile's finished ground: carved by water, evened by roads, and stepped into strata where it is steep.

use crate::bedrock::Bedrock;
use crate::biome::{Biome, biomes};
use crate::grid::{Area, Facet, Grid, lifted};
use crate::lanes::sample_grid;
use crate::noise::{Noise, mix, ramp};
use crate::roads::{Roadside, Stretch};
use crate::waters::{LEVEE, Reach, Waterside};
use crate::{Recipe, palette};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Points around a tile that it reads: two for the slope that makes a cliff, and one more for normals.
pub(crate) const MARGIN: i32 = 3;
/// Metres of water over a road.
const FORD: f32 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Point {
    pub height: f32,
    /// Smooth, for shading.
    pub normal: Vec3,
    /// Of the water. It is below the ground where that is dry.
    pub surface: f32,
    pub current: Vec2,
    /// Metres to water and to a road, up to a limit; negative within.
    pub shore: f32,
    pub road: f32,
    /// Degrees by which it is steeper than a cliff need be. Bare rock shows above 0.
    pub rock: f32,
    /// Its height, counted in strata.
    pub stratum: f32,
    /// Of whatever is neither rock nor road.
    pub color: Vec3,
}

impl Point {
    /// All of it that decides its soil's colour. Ground that is far from being rock is all alike.
    fn soil(&self) -> [f32; 3] {
        [self.shore, self.road, self.rock.max(palette::BARING)]
    }
}

/// A river or lake at one place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Water {
    /// Its height.
    pub surface: f32,
    pub depth: f32,
    /// m/s, horizontal.
    pub current: Vec3,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Ground {
    pub points: Grid<Point>,
    /// For those, and one more all round.
    pub biomes: Arc<Grid<Biome>>,
    pub stage: Area,
    /// Where the stage's sides end.
    pub bottom: f32,
}

/// The water and roads near a tile.
#[derive(Debug, PartialEq)]
pub(crate) struct Courses {
    pub reaches: Vec<Reach>,
    pub stretches: Vec<Stretch>,
}

impl Courses {
    /// Holds every point that the two may carve differently.
    pub fn difference(&self, other: &Self) -> Area {
        fn unlike<T: PartialEq>(lists: [&[T]; 2], area: impl Fn(&T) -> Area) -> Area {
            let pairs = (0..lists[0].len().max(lists[1].len())).map(|at| lists.map(|list| list.get(at)));
            pairs.filter(|[a, b]| a != b).flatten().flatten().map(area).fold(Area::EMPTY, Area::union)
        }
        unlike([&self.reaches, &other.reaches], Reach::area)
            .union(unlike([&self.stretches, &other.stretches], Stretch::area))
    }
}

/// What a tile's ground is made from, besides its biomes.
pub(crate) struct GroundInputs<'a> {
    /// Only what the bedrock was made from is read, and `woods`.
    pub recipe: &'a Recipe,
    pub sculpted: &'a Grid<f32>,
    pub courses: &'a Courses,
}

impl GroundInputs<'_> {
    /// Each is the same for any `area` that holds it. `old` had the same biomes, and saves some colouring.
    fn points(&self, area: Area, biomes: &Grid<Biome>, old: Option<&Grid<Point>>) -> Grid<Point> {
        let &Self { recipe, sculpted, courses } = self;
        let (noise, cliffs, stage) = (Noise::new(recipe.seed), recipe.cliffs, sculpted.area);
        let window = area.grown(MARGIN).within(stage);
        let waters =
            sample_grid(window, &courses.reaches, Reach::area, |near, at| Waterside::at(near, &noise, at));
        let roads = sample_grid(window, &courses.stretches, Stretch::area, Roadside::at);
        let carved = Grid::new(window, |point| carve(sculpted[point], &waters[point], &roads[point]));
        // Well short of any cliff, which spares most points their angle.
        let gentle = libm::tanf((cliffs.slope - 6.0).to_radians());
        let heights = Grid::new(area.grown(1).within(stage), |point| {
            let (height, gradient) = (carved[point], carved.gradient(point, 2));
            if gradient.length_squared() < gentle * gentle {
                return height;
            }
            let is_cliff = ramp(cliffs.slope - 5.0, cliffs.slope + 5.0, degrees(gradient));
            let share =
                is_cliff * ramp(LEVEE, LEVEE + 2.0, waters[point].shore) * ramp(0.5, 3.0, roads[point].edge);
            if share == 0.0 {
                return height;
            }
            let within = (height / cliffs.strata + biomes[point].buckle).rem_euclid(1.0);
            let ledge = (ramp(0.25, 0.75, within) - within) * cliffs.strata;
            let unbroken = ramp(-1.0, -0.45, noise.at(point.as_vec2(), 19.0));
            height + share * (ledge * unbroken + 0.4 * noise.at(point.as_vec2(), 4.7))
        });
        Grid::new(area, |point| {
            let (height, water, biome) = (heights[point], &waters[point], &biomes[point]);
            let gradient = heights.gradient(point, 1);
            let mut it = Point {
                height,
                normal: Vec3::new(-gradient.x, 1.0, -gradient.y).normalize(),
                surface: if water.shore < LEVEE { water.surface } else { height - 1.0 },
                current: if water.shore < LEVEE { water.current } else { Vec2::ZERO },
                shore: water.shore,
                road: roads[point].edge + 0.18 * biome.mottle,
                rock: degrees(gradient) - cliffs.slope + 3.0 * biome.mottle,
                stratum: height / cliffs.strata + biome.buckle,
                color: Vec3::ZERO,
            };
            let alike = old.map(|old| &old[point]).filter(|old| old.soil() == it.soil());
            it.color = alike.map_or_else(|| palette::soil(it.soil(), biome), |old| old.color);
            it
        })
    }
}

impl Ground {
    pub fn new(area: Area, bedrock: &Bedrock, inputs: &GroundInputs) -> Self {
        let stage = inputs.sculpted.area;
        let biomes = Arc::new(biomes(area.grown(1).within(stage), inputs.recipe, bedrock));
        Self { points: inputs.points(area, &biomes, None), biomes, stage, bottom: bedrock.bottom }
    }

    /// What [`Self::new`] gives for inputs that differ from its own only within `edited`; `None` if that is itself.
    pub fn remade(&self, edited: Area, inputs: &GroundInputs) -> Option<Self> {
        let area = Some(edited.grown(MARGIN).within(self.points.area)).filter(|it| !it.is_empty())?;
        let patch = inputs.points(area, &self.biomes, Some(&self.points));
        if area.row_starts().all(|start| self.points.row(start).starts_with(patch.row(start))) {
            return None;
        }
        let mut points = self.points.clone();
        points.paste(&patch);
        Some(Self { points, biomes: self.biomes.clone(), ..*self })
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        self.points.blend(place, |it| it.height)
    }

    pub fn normal_of(&self, facet: &Facet) -> Vec3 {
        let corners = facet.corners(&self.points);
        let corner = |at: usize| lifted(facet.points[at].as_vec2(), corners[at].height);
        let [a, b, c] = [corner(0), corner(1), corner(2)];
        (b - a).cross(c - a).normalize()
    }

    pub fn water_at(&self, place: Vec2) -> Option<Water> {
        let depth = self.points.blend(place, |it| it.surface - it.height);
        (depth > 0.0).then(|| Water {
            surface: self.points.blend(place, |it| it.surface),
            depth,
            current: lifted(self.points.blend(place, |it| it.current), 0.0),
        })
    }

    pub fn is_road(&self, place: Vec2) -> bool {
        self.points.blend(place, |it| it.road) < 0.0
    }
}

/// A road lets go of the ground as it nears the water, so that it neither dams nor drains it.
fn carve(height: f32, water: &Waterside, road: &Roadside) -> f32 {
    let forded = Waterside { depth: mix(water.depth, water.depth.min(FORD), road.hold()), ..*water };
    mix(forded.carve(height), road.height, road.hold() * ramp(LEVEE, 3.0 * LEVEE, water.shore))
}

fn degrees(gradient: Vec2) -> f32 {
    libm::atanf(gradient.length()).to_degrees()
}

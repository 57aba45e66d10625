//! A tile's finished ground: carved by water, evened by roads, and stepped into strata where it is steep.

use crate::bedrock::Bedrock;
use crate::grid::{Area, Grid};
use crate::noise::{Noise, mix, ramp};
use crate::roads::{Roadside, Stretch};
use crate::waters::{LEVEE, Reach, Waterside};
use crate::{Recipe, Water, palette};
use glam::{Vec2, Vec3, Vec3Swizzles};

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
    /// How much of it is under fallen rock, 0 to 1.
    pub rubble: f32,
    /// 0 in the open, and 1 in a wood.
    pub wood: f32,
    /// Of whatever is neither rock nor road.
    pub color: Vec3,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Ground {
    pub points: Grid<Point>,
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

impl Ground {
    /// Of `recipe`, it reads only `woods` and what `bedrock` was made from.
    pub fn new(
        area: Area,
        recipe: &Recipe,
        bedrock: &Bedrock,
        sculpted: &Grid<f32>,
        courses: &Courses,
    ) -> Self {
        let (noise, cliffs, stage) = (Noise::new(recipe.seed), recipe.cliffs, sculpted.area);
        let window = area.grown(MARGIN).within(stage);
        let sides = Grid::new(window, |point| {
            let place = point.as_vec2();
            (Waterside::at(&courses.reaches, &noise, place), Roadside::at(&courses.stretches, place))
        });
        let carved = Grid::new(window, |point| carve(sculpted[point], &sides[point].0, &sides[point].1));
        // Strata dip and buckle, so that no ledge runs level for long.
        let buckle = Grid::new(area.grown(1).within(stage), |point| {
            0.7 * noise.at(point.as_vec2(), 83.0) + 0.12 * noise.at(point.as_vec2(), 14.0)
        });
        let heights = Grid::new(buckle.area, |point| {
            let (height, (water, road)) = (carved[point], &sides[point]);
            let is_cliff = ramp(cliffs.slope - 5.0, cliffs.slope + 5.0, degrees(carved.gradient(point, 2)));
            let share = is_cliff * ramp(LEVEE, LEVEE + 2.0, water.shore) * ramp(0.5, 3.0, road.edge);
            if share == 0.0 {
                return height;
            }
            let within = (height / cliffs.strata + buckle[point]).rem_euclid(1.0);
            let ledge = (ramp(0.25, 0.75, within) - within) * cliffs.strata;
            let unbroken = ramp(-1.0, -0.45, noise.at(point.as_vec2(), 19.0));
            height + share * (ledge * unbroken + 0.4 * noise.at(point.as_vec2(), 4.7))
        });
        let points = Grid::new(area, |point| {
            let (place, height, (water, road)) = (point.as_vec2(), heights[point], &sides[point]);
            let (gradient, mottle) = (heights.gradient(point, 1), noise.at(place, 4.3));
            let woodland = 0.5 + 0.5 * noise.fractal(place, 140.0, 3, 0.45);
            let tree_line = mix(1.0, 0.0, recipe.woods.powf(0.8));
            let mut it = Point {
                height,
                normal: Vec3::new(-gradient.x, 1.0, -gradient.y).normalize(),
                surface: if water.shore < LEVEE { water.level } else { height - 1.0 },
                current: if water.shore < LEVEE { water.current } else { Vec2::ZERO },
                shore: water.shore,
                road: road.edge + 0.18 * mottle,
                rock: degrees(gradient) - cliffs.slope + 3.0 * mottle,
                stratum: height / cliffs.strata + buckle[point],
                rubble: bedrock.erosion.rubble(place),
                wood: ramp(tree_line - 0.08, tree_line + 0.08, woodland) * ramp(0.0, 0.05, recipe.woods),
                color: Vec3::ZERO,
            };
            it.color = palette::soil(&it, &noise, place, mottle, bedrock.erosion.sediment(place));
            it
        });
        Self { points, stage, bottom: bedrock.bottom }
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        self.points.blend(place, |it| it.height)
    }

    pub fn normal_at(&self, place: Vec2) -> Vec3 {
        let [a, b, c] =
            self.points.triangle(place).map(|(it, _)| lifted(it.as_vec2(), self.points[it].height));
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
    gradient.length().atan().to_degrees()
}

pub(crate) fn lifted(place: Vec2, height: f32) -> Vec3 {
    place.extend(height).xzy()
}

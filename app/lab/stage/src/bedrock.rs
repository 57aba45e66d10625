//! The ground before any stroke: hills or a heightmap, escarpments, and erosion. Rain runs any distance, so this is
//! the one step that is made whole.

use crate::erosion::Erosion;
use crate::grid::{Area, Grid};
use crate::noise::{Noise, mix, ramp};
use crate::progress::Reporter;
use crate::spline::{nearest, stations};
use crate::{Error, Escarpment, Recipe, heightmap};
use glam::Vec2;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Metres across a cliff for each metre up it, which leaves room for ledges on a grid of one metre.
const CLIFF_RUN: f32 = 0.8;
/// Metres that a valley's floor falls for each along X.
const VALLEY_FALL: f32 = 0.012;
/// Metres of earth that the stage's sides show below its lowest point.
const BASE_DEPTH: f32 = 8.0;

/// All that bedrock is made from.
#[derive(PartialEq)]
pub(crate) struct Source {
    /// With the default for each field that bedrock does not read.
    recipe: Recipe,
    file: Option<(PathBuf, Option<(u64, SystemTime)>)>,
}

impl Source {
    pub fn new(recipe: &Recipe, folder: &Path) -> Self {
        let &Recipe { seed, size, relief, roughness, valley, cliffs, erosion, .. } = recipe;
        let mut read = Recipe { seed, size, relief, roughness, valley, cliffs, erosion, ..Recipe::default() };
        read.heightmap.clone_from(&recipe.heightmap);
        read.escarpments.clone_from(&recipe.escarpments);
        let path = recipe.heightmap.as_ref().map(|it| folder.join(&it.path));
        Self { recipe: read, file: path.map(|path| (path.clone(), heightmap::stamp(&path))) }
    }
}

pub(crate) struct Bedrock {
    pub source: Source,
    pub heights: Grid<f32>,
    pub erosion: Erosion,
    /// Where the stage's sides end.
    pub bottom: f32,
}

impl Bedrock {
    pub fn new(source: Source, folder: &Path, reporter: &Reporter) -> Result<Self, Error> {
        let recipe = &source.recipe;
        let (stage, noise) = (Area::of_stage(recipe.size), Noise::new(recipe.seed));
        let mut heights = match &recipe.heightmap {
            Some(heightmap) => heightmap::read(heightmap, folder, stage)?,
            None => Grid::in_parallel(stage, |point| hills(recipe, &noise, point.as_vec2())),
        };
        for escarpment in &recipe.escarpments {
            reporter.report(0.1)?;
            raise(&mut heights, escarpment, &noise);
        }
        let erosion = Erosion::new(&heights, recipe, |done| reporter.report(mix(0.15, 0.6, done)))?;
        let heights = Grid::in_parallel(stage, |point| heights[point] + erosion.sediment(point.as_vec2()));
        let bottom = heights.values.iter().copied().fold(f32::INFINITY, f32::min) - BASE_DEPTH;
        Ok(Self { source, heights, erosion, bottom })
    }
}

/// Z of the middle of the valley at `x`.
pub(crate) fn valley_line(size: u32, x: f32) -> f32 {
    let bend = (size as f32 * 0.11).max(22.0);
    bend * (0.42 * libm::sinf(x / bend) + 0.3 * libm::sinf(x / bend * 0.43))
}

fn hills(recipe: &Recipe, noise: &Noise, place: Vec2) -> f32 {
    let wavelength = (recipe.size as f32 * 0.9).clamp(200.0, 560.0);
    let warp = Vec2::new(noise.at(place, wavelength * 0.53), noise.at(place, wavelength * 0.59));
    let warped = place + warp * wavelength * 0.05;
    let rolling = 0.5 + 0.5 * noise.fractal(warped, wavelength, 6, mix(0.26, 0.46, recipe.roughness));
    let crest = noise.at(warped, wavelength * 0.61);
    let ridges = (0.5 - (crest * crest + 0.004).sqrt()) * ramp(0.4, 0.9, rolling) * recipe.roughness;
    let mut height = recipe.relief * (rolling + 0.35 * ridges);
    if recipe.cliffs.height > 0.0 {
        // Noise changes by about 2.5 in a wavelength, which turns it into metres from the plateau's rim.
        let inland = (noise.fractal(warped, wavelength * 0.83, 3, 0.35) - 0.15) * wavelength * 0.83 / 2.5;
        height += step(inland + ragged(noise, place), recipe.cliffs.height);
    }
    let aside = (place.y - valley_line(recipe.size, place.x)).abs() / (recipe.size as f32).max(200.0);
    let floor = height * 0.08 + recipe.relief * 0.1 - place.x * VALLEY_FALL;
    mix(height, floor, recipe.valley * ramp(0.34, 0.02, aside))
}

/// Metres by which buttresses and bays move a cliff's face.
fn ragged(noise: &Noise, place: Vec2) -> f32 {
    2.6 * noise.at(place, 31.0) + 1.1 * noise.at(place, 11.0)
}

/// The ground's rise at `inland` metres behind the middle of a cliff's face. A tenth of it is a slope of scree.
fn step(inland: f32, height: f32) -> f32 {
    let half = height * CLIFF_RUN / 2.0;
    height * (0.9 * ramp(-half, half, inland) + 0.1 * ramp(-3.0 * half, half, inland))
}

fn raise(heights: &mut Grid<f32>, escarpment: &Escarpment, noise: &Noise) {
    const SPACING: f32 = 8.0;
    let line = stations(&escarpment.points, SPACING);
    // The high side sinks back to the old ground this far behind the face, and both ends taper.
    let (reach, taper) = (60.0 + 6.0 * escarpment.height, 8.0 + 2.0 * escarpment.height);
    let area = Area::around(line.iter().copied(), reach).within(heights.area);
    let rise = Grid::in_parallel(area, |point| {
        let place = point.as_vec2();
        let apart = |it: usize| line[it].distance_squared(place);
        let station = (0..line.len()).min_by(|&a, &b| apart(a).total_cmp(&apart(b))).unwrap_or(0);
        let [before, after] = [station.saturating_sub(1), (station + 1).min(line.len() - 1)];
        let [(back, first), (on, second)] =
            [[before, station], [station, after]].map(|ends| nearest(ends.map(|it| line[it]), place));
        let along = if first < second {
            mix(before as f32, station as f32, back)
        } else {
            mix(station as f32, after as f32, on)
        };
        let distance = first.min(second);
        let inland = distance.copysign((place - line[station]).perp_dot(line[after] - line[before]));
        let from_end = along.min((line.len() - 1) as f32 - along) * SPACING;
        step(inland + ragged(noise, place), escarpment.height)
            * ramp(reach, reach * 0.25, distance)
            * ramp(0.0, taper, from_end)
    });
    area.points().for_each(|point| heights[point] += rise[point]);
}

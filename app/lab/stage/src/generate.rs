//! Runs the steps in order, and keeps from an earlier stage whatever was made from the same inputs.

use crate::bedrock::{Bedrock, Source};
use crate::grid::{Area, Grid, Tiling};
use crate::ground::{Courses, Ground, GroundInputs, MARGIN};
use crate::lanes::Places;
use crate::noise::Noise;
use crate::progress::{Progress, Reporter};
use crate::scatter::{ScatterInputs, scatter};
use crate::stage::Inputs;
use crate::structures::{Footing, Rod};
use crate::waters::Waterside;
use crate::{Error, REGION, Recipe, Region, Stage, TILE, Tile, roads, strokes, structures, waters};
use glam::Vec2;
use std::iter::zip;
use std::path::Path;
use std::sync::Arc;

impl Stage {
    /// `folder` is where a heightmap's path starts. The result is the same on any number of threads.
    pub fn generate(recipe: &Recipe, folder: &Path, progress: Progress) -> Result<Self, Error> {
        build(recipe, folder, None, &Reporter(progress))
    }

    /// What [`Self::generate`] gives for any other recipe, bit for bit. Tiles and regions that the difference does
    /// not reach are this stage's own `Arc`s.
    pub fn regenerate(&self, recipe: &Recipe, folder: &Path, progress: Progress) -> Result<Self, Error> {
        build(recipe, folder, Some(self), &Reporter(progress))
    }
}

fn build(recipe: &Recipe, folder: &Path, old: Option<&Stage>, reporter: &Reporter) -> Result<Stage, Error> {
    recipe.validate()?;
    reporter.report(0.0)?;
    let (tiling, source) = (Tiling::new(recipe.size), Source::new(recipe, folder));
    let old = old.filter(|old| old.inputs.bedrock.source == source);
    let bedrock = match old {
        Some(old) => old.inputs.bedrock.clone(),
        None => Arc::new(Bedrock::new(source, folder, reporter)?),
    };
    let before = old.map(|old| (&old.inputs.sculpted, old.recipe().strokes.as_slice()));
    let (sculpted, brushed) =
        strokes::sculpted(&bedrock.heights, &recipe.strokes, before, || reporter.report(0.6))?;
    let courses = courses(recipe, tiling, &sculpted);

    let old = old.filter(|old| old.recipe().woods == recipe.woods);
    let grounds = reporter.each_tile(tiling, [0.6, 0.85], |tile| {
        let area = tiling.area(tile);
        let inputs = GroundInputs { recipe, sculpted: &sculpted, courses: &courses[tile] };
        let Some(old) = old else { return Arc::new(Ground::new(area, &bedrock, &inputs)) };
        let moved = old.inputs.sculpted.difference(&sculpted, area.grown(MARGIN).within(brushed));
        let (edited, ground) =
            (moved.union(old.inputs.courses[tile].difference(&courses[tile])), &old.tiles[tile].ground);
        ground.remade(edited, &inputs).map_or_else(|| ground.clone(), Arc::new)
    })?;

    let rods = structures::rods(recipe, &|place: Vec2| {
        let ground = &grounds[tiling.at(place)];
        let is_free = !ground.is_road(place) && ground.water_at(place).is_none();
        let is_on_stage = place.abs().max_element() <= recipe.size as f32 / 2.0;
        is_on_stage.then(|| Footing { height: ground.height_at(place), is_free })
    });
    let scatter_inputs = scatter_inputs(recipe, tiling, &rods);
    let mut own_rods = vec![Vec::new(); tiling.count()];
    rods.iter().for_each(|rod| own_rods[tiling.at(rod.middle())].push(*rod));

    let old = old.filter(|old| old.recipe().plants == recipe.plants);
    let tiles = reporter.each_tile(tiling, [0.85, 1.0], |tile| {
        let (ground, rods, inputs) = (&grounds[tile], &own_rods[tile], &scatter_inputs[tile]);
        let alike = old.filter(|old| old.inputs.scatter_inputs[tile] == *inputs).map(|old| &old.tiles[tile]);
        if let Some(old) = alike
            && Arc::ptr_eq(&old.ground, ground)
            && old.rods == *rods
        {
            return old.clone();
        }
        let old = alike.map(|old| (&*old.ground, &old.scatter[..], &old.order[..]));
        let placed = scatter(recipe, ground, inputs, old);
        Arc::new(Tile::new(tiling, tile, ground.clone(), rods.clone(), placed))
    })?;
    reporter.report(1.0)?;
    let regions = regions(recipe.size, &tiles, old);
    let inputs = Arc::new(Inputs { recipe: recipe.clone(), bedrock, sculpted, courses, scatter_inputs });
    Ok(Stage { inputs, tiles: tiles.into(), regions: regions.into() })
}

fn courses(recipe: &Recipe, tiling: Tiling, sculpted: &Grid<f32>) -> Vec<Courses> {
    let noise = Noise::new(recipe.seed);
    let reaches = tiling.per_tile(waters::reaches(recipe, sculpted), |it| it.area().grown(MARGIN));
    let stretches = roads::stretches(recipe, |place| {
        let [water, ..] = Waterside::at(&reaches[tiling.at(place)], &noise, Places::splat(place));
        Waterside { depth: 0.0, ..water }.carve(sculpted.bilinear(place))
    });
    let stretches = tiling.per_tile(stretches, |it| it.area().grown(MARGIN));
    zip(reaches, stretches).map(|(reaches, stretches)| Courses { reaches, stretches }).collect()
}

fn scatter_inputs(recipe: &Recipe, tiling: Tiling, rods: &[Rod]) -> Vec<ScatterInputs> {
    let strokes = recipe.strokes.iter().filter(|it| !it.brush.moves_ground());
    let strokes = tiling.per_tile(strokes.cloned().map(Arc::new), |it| it.area());
    let clearings = rods.iter().map(|rod| (rod.middle(), rod.clearance()));
    let clearings = tiling.per_tile(clearings, |&(middle, radius)| Area::around([middle], radius));
    zip(strokes, clearings).map(|(strokes, clearings)| ScatterInputs { strokes, clearings }).collect()
}

fn regions(size: u32, tiles: &[Arc<Tile>], old: Option<&Stage>) -> Vec<Arc<Region>> {
    let across = size.div_ceil(REGION);
    let region = |index: u32| {
        let (column, row) = (index % across, index / across);
        let is_own =
            |tile: &&Arc<Tile>| [tile.column, tile.row].map(|it| it * TILE / REGION) == [column, row];
        let tiles: Vec<_> = tiles.iter().filter(is_own).cloned().collect();
        let old = old.map(|old| &old.regions[index as usize]);
        let kept = old.filter(|old| old.tiles.iter().zip(&tiles).all(|(a, b)| Arc::ptr_eq(a, b)));
        kept.cloned().unwrap_or_else(|| Arc::new(Region { column, row, tiles }))
    };
    (0..across * across).map(region).collect()
}

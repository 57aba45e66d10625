//! Runs the steps in order, and keeps from an earlier land whatever was made from the same inputs.

use crate::bedrock::{Bedrock, Source};
use crate::grid::{Area, Grid, Tiling};
use crate::ground::{Courses, Ground, MARGIN, Makings};
use crate::lanes::Places;
use crate::noise::{Noise, mix};
use crate::scatter::{Tending, scatter};
use crate::structures::{Footing, Rod};
use crate::waters::Waterside;
use crate::{Error, Land, REGION, Recipe, Region, TILE, Tile, roads, strokes, structures, waters};
use glam::Vec2;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Called from any thread with the share that is done, 0 to 1. Return `false` to cancel.
pub type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);

pub(crate) struct Meter<'a>(Progress<'a>);

impl Meter<'_> {
    pub fn report(&self, done: f32) -> Result<(), Error> {
        if self.0(done) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Makes something for every tile in parallel, which takes the work from one share done to another.
    fn each_tile<T: Send>(
        &self,
        tiling: Tiling,
        [from, to]: [f32; 2],
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let started = AtomicUsize::new(0);
        let reported = |tile: usize| {
            let done = started.fetch_add(1, Ordering::Relaxed) as f32 / tiling.count() as f32;
            self.report(mix(from, to, done)).map(|()| make(tile))
        };
        // One at a time, because the few tiles that a stroke changes are neighbours.
        (0..tiling.count()).into_par_iter().with_max_len(1).map(reported).collect()
    }
}

/// What a land's tiles were made from.
pub(crate) struct Inputs {
    pub recipe: Recipe,
    bedrock: Arc<Bedrock>,
    sculpted: Grid<f32>,
    /// One for each tile.
    courses: Vec<Courses>,
    tendings: Vec<Tending>,
}

impl Land {
    /// `folder` is where a heightmap's path starts. The result is the same on any number of threads.
    pub fn generate(recipe: &Recipe, folder: &Path, progress: Progress) -> Result<Self, Error> {
        build(recipe, folder, None, &Meter(progress))
    }

    /// What [`Self::generate`] gives for any other recipe, bit for bit. Tiles and regions that the difference does
    /// not reach are this land's own `Arc`s.
    pub fn regenerate(&self, recipe: &Recipe, folder: &Path, progress: Progress) -> Result<Self, Error> {
        build(recipe, folder, Some(self), &Meter(progress))
    }
}

fn build(recipe: &Recipe, folder: &Path, old: Option<&Land>, meter: &Meter) -> Result<Land, Error> {
    recipe.check()?;
    meter.report(0.0)?;
    let (tiling, source) = (Tiling::new(recipe.size), Source::new(recipe, folder));
    let old = old.filter(|old| old.inputs.bedrock.source == source);
    let bedrock = match old {
        Some(old) => old.inputs.bedrock.clone(),
        None => Arc::new(Bedrock::new(source, folder, meter)?),
    };
    let before = old.map(|old| (&old.inputs.sculpted, old.recipe().strokes.as_slice()));
    let (sculpted, brushed) =
        strokes::sculpted(&bedrock.heights, &recipe.strokes, before, || meter.report(0.6))?;
    let courses = courses(recipe, tiling, &sculpted);

    let old = old.filter(|old| old.recipe().woods == recipe.woods);
    let grounds = meter.each_tile(tiling, [0.6, 0.85], |tile| {
        let area = tiling.area(tile);
        let makings = Makings { recipe, sculpted: &sculpted, courses: &courses[tile] };
        let Some(old) = old else { return Arc::new(Ground::new(area, &bedrock, &makings)) };
        let moved = old.inputs.sculpted.difference(&sculpted, area.grown(MARGIN).within(brushed));
        let (edited, ground) =
            (moved.union(old.inputs.courses[tile].difference(&courses[tile])), &old.tiles[tile].ground);
        ground.remade(edited, &makings).map_or_else(|| ground.clone(), Arc::new)
    })?;

    let rods = structures::rods(recipe, &|place: Vec2| {
        let ground = &grounds[tiling.at(place)];
        let is_free = !ground.is_road(place) && ground.water_at(place).is_none();
        let is_on_stage = place.abs().max_element() <= recipe.size as f32 / 2.0;
        is_on_stage.then(|| Footing { height: ground.height_at(place), is_free })
    });
    let tendings = tendings(recipe, tiling, &rods);
    let mut own_rods = vec![Vec::new(); tiling.count()];
    rods.iter().for_each(|rod| own_rods[tiling.at(rod.middle())].push(*rod));

    let old = old.filter(|old| old.recipe().plants == recipe.plants);
    let tiles = meter.each_tile(tiling, [0.85, 1.0], |tile| {
        let (ground, rods, tending) = (&grounds[tile], &own_rods[tile], &tendings[tile]);
        let tended_alike =
            old.filter(|old| old.inputs.tendings[tile] == *tending).map(|old| &old.tiles[tile]);
        if let Some(old) = tended_alike
            && Arc::ptr_eq(&old.ground, ground)
            && old.rods == *rods
        {
            return old.clone();
        }
        let sown = scatter(recipe, ground, tending, tended_alike.map(Arc::as_ref));
        Arc::new(Tile::new(tiling, tile, ground.clone(), rods.clone(), sown))
    })?;
    meter.report(1.0)?;
    let regions = regions(recipe.size, &tiles, old);
    let inputs = Arc::new(Inputs { recipe: recipe.clone(), bedrock, sculpted, courses, tendings });
    Ok(Land { inputs, tiles: tiles.into(), regions: regions.into() })
}

fn courses(recipe: &Recipe, tiling: Tiling, sculpted: &Grid<f32>) -> Vec<Courses> {
    let noise = Noise::new(recipe.seed);
    let reaches = tiling.share_out(waters::reaches(recipe, sculpted), |it| it.area().grown(MARGIN));
    let stretches = roads::stretches(recipe, |place| {
        let [water, ..] = Waterside::at(&reaches[tiling.at(place)], &noise, Places::splat(place));
        Waterside { depth: 0.0, ..water }.carve(sculpted.bilinear(place))
    });
    let stretches = tiling.share_out(stretches, |it| it.area().grown(MARGIN));
    reaches.into_iter().zip(stretches).map(|(reaches, stretches)| Courses { reaches, stretches }).collect()
}

fn tendings(recipe: &Recipe, tiling: Tiling, rods: &[Rod]) -> Vec<Tending> {
    let strokes = recipe.strokes.iter().filter(|it| !it.brush.moves_ground());
    let strokes = tiling.share_out(strokes.cloned().map(Arc::new), |it| it.area());
    let clearings = rods.iter().map(|rod| (rod.middle(), rod.clearance()));
    let clearings = tiling.share_out(clearings, |&(middle, radius)| Area::around([middle], radius));
    strokes.into_iter().zip(clearings).map(|(strokes, clearings)| Tending { strokes, clearings }).collect()
}

fn regions(size: u32, tiles: &[Arc<Tile>], old: Option<&Land>) -> Vec<Arc<Region>> {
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

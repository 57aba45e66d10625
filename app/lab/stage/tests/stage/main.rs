//! Small stages, generated and regenerated.

mod edits;
mod ground;
mod refusals;
mod scenery;
mod water;

use glam::{Vec2, Vec3};
use std::path::Path;
use std::sync::{Arc, LazyLock};
use tonus_stage::*;

/// Nine tiles with some of everything. Tiles meet at X and Z of ±32.
static COUNTRY: LazyLock<Stage> = LazyLock::new(|| generate(&country()));

fn country() -> Recipe {
    let mut recipe = Recipe { plants: 1.0, erosion: 0.2, ..Preset::Countryside.recipe(192, 1) };
    recipe.roads.push(Road { points: vec![[-40.0, -90.0], [-30.0, 0.0], [-36.0, 90.0]], width: 4.0 });
    recipe
}

/// One tile of level ground at a height of 0.
fn plain() -> Recipe {
    Recipe { size: 64, relief: 0.0, erosion: 0.0, woods: 0.0, ..Recipe::default() }
}

fn generate(recipe: &Recipe) -> Stage {
    Stage::generate(recipe, Path::new(""), &|_| true).unwrap()
}

fn regenerate(stage: &Stage, recipe: &Recipe) -> Stage {
    stage.regenerate(recipe, Path::new(""), &|_| true).unwrap()
}

fn dab(brush: Brush, place: [f32; 2], radius: f32) -> Stroke {
    Stroke { brush, points: vec![place], radius, strength: 1.0 }
}

fn instances(stage: &Stage) -> impl Iterator<Item = (Kind, Vec3)> {
    let scatters = stage.tiles().iter().flat_map(|tile| &tile.scatter);
    scatters.flat_map(|scatter| scatter.instances.iter().map(|it| (scatter.kind, it.position)))
}

fn places(stage: &Stage, count: usize) -> impl Iterator<Item = Vec2> {
    let (mut dice, size) = (fastrand::Rng::with_seed(7), stage.size());
    (0..count).map(move |_| (Vec2::new(dice.f32(), dice.f32()) - 0.5) * size)
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| mesh.positions[index as usize].into()))
}

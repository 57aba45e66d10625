//! The forms of a stage's recipe. Each value is set when its drag ends, since most regenerate the whole stage.

use super::feature::Drawn;
use crate::editor::files::file_name;
use crate::editor::widgets::form::{self, SHARE, settled};
use crate::editor::widgets::{self, Scale, count};
use crate::editor::{Action, Shared};
use eframe::egui::{Button, Ui};
use std::collections::BTreeSet;
use tonus_lab::model::scenario::StageSetup;
use tonus_lab::stage::{MAX_SIZE, Recipe};

/// Metres a side.
const SIZES: [u32; 6] = [64, 128, 256, 512, 768, MAX_SIZE];
/// Metres: the least from a heightmap's black to its white, and the furthest that either is from 0.
const LEAST_SPAN: f32 = 0.1;
const HIGHEST: f32 = 1000.0;

/// A row in metres, with the least, the most, and the value that fills the bar.
pub fn length(ui: &mut Ui, label: &str, help: &str, [least, most, full]: [f32; 3], value: &mut f32) -> bool {
    settled(ui, label, help, Scale { allowed: least..=most, full, unit: "m" }, value)
}

pub fn shape(ui: &mut Ui, shared: &mut Shared, stage: &mut StageSetup) {
    let mut size = stage.recipe.size;
    let sizes = BTreeSet::from_iter(SIZES.into_iter().chain([size]));
    let help = "The length of a side. What is drawn keeps its place on the map.";
    form::pick(ui, "Size", help, sizes.into_iter().map(|size| (size, format!("{size} m"))), &mut size);
    if size != stage.recipe.size {
        resize(stage, size);
    }
    let recipe = &mut stage.recipe;
    let (scale, mut seed) = (Scale { allowed: 0.0..=9999.0, full: 100.0, unit: "" }, recipe.seed as f32);
    if settled(ui, "Seed", "Another number gives other hills, rocks and woods.", scale, &mut seed) {
        recipe.seed = seed.round() as u32;
    }
    if let Some(map) = &mut recipe.heightmap {
        let help = format!("{}. Click to choose another.", map.path.display());
        let file =
            widgets::field(ui, "Heightmap", &help, |ui| ui.add(Button::new(file_name(&map.path)).truncate()));
        Action::UseHeightmap.ask_if_clicked(&file, shared);
        let help = "The height from the heightmap's black to its white.";
        let mut span = map.high - map.low;
        if length(ui, "Hills", help, [LEAST_SPAN, HIGHEST, 150.0], &mut span) {
            map.high = map.low + span;
        }
    } else {
        length(ui, "Hills", "From the valleys to the hilltops.", [0.0, 300.0, 150.0], &mut recipe.relief);
        settled(ui, "Roughness", "0 is rolling, and 1 craggy.", SHARE, &mut recipe.roughness);
        let help = "How far the hills are pressed down into a valley across the middle of the map.";
        settled(ui, "Valley", help, SHARE, &mut recipe.valley);
        let help = "The height of the plateaus that the seed scatters. 0 gives none.";
        length(ui, "Plateaus", help, [0.0, 100.0, 60.0], &mut recipe.cliffs.height);
    }
    let scale = Scale { allowed: 20.0..=90.0, full: 90.0, unit: "°" };
    settled(ui, "Rock from", "Ground that is steeper than this is cliff.", scale, &mut recipe.cliffs.slope);
    let help = "The rise from one ledge of a cliff to the next.";
    length(ui, "Ledges", help, [1.0, 20.0, 20.0], &mut recipe.cliffs.strata);
    let help = "How deeply rain has cut gullies, and how many rocks it has left below them.";
    settled(ui, "Erosion", help, SHARE, &mut recipe.erosion);
    let help = "What the landscape brush has done. Click to take it all away.";
    let text = format!("Clear {}", count(recipe.strokes.len(), "stroke", "strokes"));
    if !recipe.strokes.is_empty() && widgets::field(ui, "Brushwork", help, |ui| ui.button(text)).clicked() {
        recipe.strokes.clear();
    }
}

fn resize(stage: &mut StageSetup, size: u32) {
    let (recipe, half) = (&mut stage.recipe, size as f32 / 2.0);
    let ratio = size as f32 / std::mem::replace(&mut recipe.size, size) as f32;
    // A line may start off the stage, but not far off.
    let scaled = |along: f32| ((along * ratio * 100.0).round() / 100.0).clamp(-2.0 * half, 2.0 * half);
    let scale = |point: &mut [f32; 2]| *point = point.map(scaled);
    recipe.plants = recipe.plants.min(recipe.most_plants());
    for drawn in Drawn::all(recipe).collect::<Vec<_>>() {
        drawn.edit(recipe, |points| points.iter_mut().for_each(scale));
    }
    recipe.strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(scale);
    scale(&mut stage.place.at);
    stage.place.at = stage.place.at.map(|along| along.clamp(-half, half));
}

pub fn plants(ui: &mut Ui, recipe: &mut Recipe) {
    let scale = Scale { allowed: 0.0..=recipe.most_plants(), full: recipe.most_plants(), unit: "×" };
    settled(ui, "Undergrowth", "How thickly grass, flowers and bushes grow.", scale, &mut recipe.plants);
    settled(ui, "Woods", "About the share of the ground that has trees.", SHARE, &mut recipe.woods);
}

pub fn place(ui: &mut Ui, stage: &mut StageSetup) {
    let (half, [x, z]) = (stage.recipe.size as f32 / 2.0, &mut stage.place.at);
    length(ui, "Starts at X", "From the middle to the right of the map.", [-half, half, half], x);
    length(ui, "Starts at Z", "From the middle to the bottom of the map.", [-half, half, half], z);
    let scale = Scale { allowed: 0.0..=360.0, full: 360.0, unit: "°" };
    settled(ui, "Facing", "0 is down the map, and 90 to its right.", scale, &mut stage.place.facing);
}

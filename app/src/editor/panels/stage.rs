//! The Stage tab: the ground that the scenario plays on, its map, and the sweep over it.

mod drawn;
mod ground;
mod map;
mod sweep;

pub use map::Map;

use crate::editor::action::Action;
use crate::editor::landscaping::{Feature, Task};
use crate::editor::widgets::{self, icons};
use crate::editor::{State, theme};
use eframe::egui::{Button, Popup, ProgressBar, Ui};
use tonus_lab::land::{Preset, Recipe};
use tonus_lab::model::scenario::Setting;

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some(stage) = state.stage().cloned() else {
        widgets::heading(ui, "Stage", |_| {});
        ui.label("This scenario plays on a flat floor. Give it real ground to try the tuning on:");
        ui.add_space(4.0);
        ui.vertical_centered_justified(|ui| sources(ui, state));
        return progress(ui, state, Task::Generating);
    };
    widgets::heading(ui, "Stage", |ui| buttons(ui, state));
    map::show(ui, state, &stage);
    drawn::chosen(ui, state, &stage);
    widgets::section(ui, "Sweep", true, |ui| sweep::show(ui, state));
    widgets::section(ui, "Drawn on it", true, |ui| drawn::list(ui, state, &stage));
    let mut edited = stage.clone();
    widgets::section(ui, "Ground", true, |ui| ground::shape(ui, state, &mut edited));
    widgets::section(ui, "Plants", true, |ui| ground::plants(ui, &mut edited.recipe));
    widgets::section(ui, "Character", true, |ui| ground::place(ui, &mut edited));
    if edited.place != stage.place {
        state.open_visit(None);
    }
    if edited != stage {
        state.edit_stage("Edit stage", |it| *it = edited);
    }
}

fn buttons(ui: &mut Ui, state: &mut State) {
    let remove = widgets::icon_button(ui, icons::DELETE, "Remove the stage", false, theme::ROW);
    if remove.on_hover_text("Puts the scenario back on a flat floor.").clicked() {
        state.replace_stage("Remove stage", None);
    }
    ui.spacing_mut().item_spacing.x = 3.0;
    Action::BakeStage.ask_if_clicked(&Action::BakeStage.explain(ui.button("Bake…")), state);
    Popup::menu(&ui.button("Replace…").on_hover_text("Starts again from another stage."))
        .show(|ui| sources(ui, state));
    Popup::menu(&ui.button("Draw…").on_hover_text("Draws water, a cliff, a road or a line on the map."))
        .show(|ui| {
            for (feature, label, help) in Feature::ALL {
                if ui.button(label).on_hover_text(help).clicked() {
                    (state.landscaping.drawing, state.landscaping.chosen) =
                        (Some((feature, Vec::new())), None);
                }
            }
        });
}

/// A button for each thing that a stage can start from.
fn sources(ui: &mut Ui, state: &mut State) {
    for preset in Preset::ALL {
        let help = match preset {
            Preset::Hills => "Rolling meadows and woods.",
            Preset::Cliffs => "Layered rock to fall down.",
            Preset::RiverValley => "A current to be carried off by.",
            Preset::Countryside => "Some of everything: water, a road, fences and a power line.",
        };
        if ui.button(preset.name()).on_hover_text(help).clicked() {
            let Recipe { size, seed, .. } = state.stage().map(|it| it.recipe.clone()).unwrap_or_default();
            state.make_stage(ui.ctx(), preset.recipe(size, seed));
        }
    }
    let heightmap = ui.button("From a heightmap…").on_hover_text(Action::UseHeightmap.help());
    Action::UseHeightmap.ask_if_clicked(&heightmap, state);
    let others = state.document().project.scenarios.iter().filter(|it| it.name != state.shot.scenario);
    let others: Vec<(String, Setting)> =
        others.filter_map(|it| Some((it.name.clone(), it.stage.clone()?))).collect();
    for (name, stage) in others {
        let copy = ui.add(Button::new(format!("Same as “{name}”")).truncate());
        if copy.on_hover_text("Copies that scenario's stage.").clicked() {
            state.replace_stage("Copy stage", Some(stage));
        }
    }
}

/// A bar and a way to cancel, while a task is under way.
fn progress(ui: &mut Ui, state: &mut State, task: Task) {
    let Some(share) = state.errand(task).map(|errand| errand.share()) else { return };
    ui.horizontal(|ui| {
        if ui.button("Cancel").clicked() {
            state.cancel_errand(task);
        }
        ui.add(ProgressBar::new(share).desired_height(6.0).fill(theme::ACCENT));
    });
}

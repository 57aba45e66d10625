//! The ways out of the editor: the tuning for a game, baked clips, and recordings.

use crate::editor::widgets::{self, count, form};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, Ui};
use tonus_lab::model::engine::Engine;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    widgets::heading(ui, "To a game that runs Tonus", |_| {});
    let (tuning, mut engine) = (shared.project.tuning(), shared.document().project.engine);
    let counts = [
        count(tuning.ragdoll.bodies.len(), "body", "bodies"),
        count(tuning.profiles.len(), "profile", "profiles"),
        count(tuning.reactions.len(), "reaction", "reactions"),
    ];
    widgets::note(ui, format!("One file with {}.", counts.join(", ")));
    let engines = [(None, "that of the export's folder")]
        .into_iter()
        .chain(Engine::ALL.iter().map(|it| (Some(*it), it.label())));
    form::pick(
        ui,
        "Game engine",
        "The page for the programmer shows this engine's calls.",
        engines,
        &mut engine,
    );
    if engine != shared.document().project.engine {
        shared.edit("Choose the game engine", |project| project.engine = engine);
    }
    button(ui, shared, Action::Export, widgets::primary_button(Action::Export.label()));
    if form::switch(
        ui,
        "On each edit",
        Action::ExportOnChange.help(),
        &mut shared.exports_on_change.is_some(),
    ) {
        shared.asked.push(Action::ExportOnChange);
    }
    for (title, actions) in [
        ("To any other tool", &[Action::Bake, Action::ExportRagdoll, Action::BakeStage][..]),
        ("To people", &[Action::RecordGif, Action::RecordFrames]),
    ] {
        ui.separator();
        widgets::heading(ui, title, |_| {});
        actions.iter().for_each(|&action| button(ui, shared, action, Button::new(action.label())));
    }
}

fn button(ui: &mut Ui, shared: &mut Shared, action: Action, button: Button) {
    let response = ui.add_enabled_ui(shared.allows(action), |ui| {
        ui.add_sized([ui.available_width(), theme::ROW + 4.0], button)
    });
    action.ask_if_clicked(&action.explain(response.inner), shared);
}

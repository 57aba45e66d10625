//! The selected bodies' shapes, joints and collisions, and the one selected bone's role.

mod collisions;
pub mod joint;
pub mod shape;

use crate::editor::action::Action;
use crate::editor::files::Change;
use crate::editor::{State, widgets};
use eframe::egui::{Button, Ui};
use tonus_lab::edit::reimport::correct_role;
use tonus_lab::model::anatomy::{NO_ROLE, Role};

pub fn show(ui: &mut Ui, state: &mut State) {
    role(ui, state);
    if state.selection.is_empty() {
        return;
    }
    // A tool shows its own form above the channels.
    if state.tool.action != Action::ShapeTool {
        widgets::section(ui, "Shape and mass", false, |ui| {
            mirror(ui, state);
            shape::show(ui, state);
        });
    }
    if state.selection.leading_body(state.project.binding()).is_some() {
        if state.tool.action != Action::LimitTool {
            widgets::section(ui, "Joint limit", false, |ui| {
                mirror(ui, state);
                joint::show(ui, state);
            });
        }
        widgets::section(ui, "Collides with", false, |ui| {
            mirror(ui, state);
            collisions::show(ui, state);
        });
    }
}

const MIRROR_HELP: &str =
    "Makes each edit to a shape, a mass, a limit or a pair on the other side of the character too.";

fn mirror(ui: &mut Ui, state: &mut State) {
    ui.checkbox(&mut state.handwork.mirror, "Mirror edits").on_hover_text(MIRROR_HELP);
}

/// A tool's title, with the body that it holds and the switch for mirroring.
pub fn heading(ui: &mut Ui, state: &mut State, title: &str) {
    let body = state.selection.leading_body(state.project.binding());
    let title = body.map_or(title.to_owned(), |body| format!("{title} of {}", state.project.bone_of(body)));
    widgets::heading(ui, &title, |ui| {
        let mirror = ui.add(Button::new("Mirror").selected(state.handwork.mirror));
        state.handwork.mirror ^= mirror.on_hover_text(MIRROR_HELP).clicked();
    });
}

fn role(ui: &mut Ui, state: &mut State) {
    let Some(name) = state.selection.only().map(str::to_owned) else { return };
    let Some(bone) = state.project.binding().skeleton.find(&name) else { return };
    widgets::section(ui, "Bone", true, |ui| {
        let (current, help) = (
            state.project.role(bone),
            "What the bone is. Correcting it refits the ragdoll and keeps what you painted.",
        );
        let written = |role: Option<Role>| role.map_or(NO_ROLE, Role::name);
        widgets::field(ui, "Role", help, |ui| {
            widgets::drop_down(ui, "Role", ui.available_width(), written(current), |ui| {
                for role in [None].into_iter().chain(Role::all().map(Some)) {
                    if ui.selectable_label(role == current, written(role)).clicked() && role != current {
                        let name = name.clone();
                        state.changes.push_back(Change::refit("Correct role", move |document| {
                            correct_role(document, &name, role)
                        }));
                    }
                }
            })
        });
    });
}

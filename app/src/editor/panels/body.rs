//! The selected bodies' shapes, joints and collisions, and the one selected bone's role.

mod collisions;

use crate::editor::body_forms::{MIRROR_HELP, joint, shape};
use crate::editor::shared::Change;
use crate::editor::{Shared, tools, widgets};
use eframe::egui::Ui;
use tonus_lab::edit::roles::correct_role;
use tonus_lab::model::anatomy::{NO_ROLE, Role};

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    role(ui, shared);
    if shared.selection.is_empty() {
        return;
    }
    // A tool shows its own form above the channels.
    if shared.tool != tools::shape::TOOL {
        widgets::section(ui, "Shape and mass", false, |ui| {
            mirror(ui, shared);
            shape::show(ui, shared);
        });
    }
    if shared.selection.leading_body(shared.project.binding()).is_some() {
        if shared.tool != tools::limit::TOOL {
            widgets::section(ui, "Joint limit", false, |ui| {
                mirror(ui, shared);
                joint::show(ui, shared);
            });
        }
        widgets::section(ui, "Collides with", false, |ui| {
            mirror(ui, shared);
            collisions::show(ui, shared);
        });
    }
}

fn mirror(ui: &mut Ui, shared: &mut Shared) {
    ui.checkbox(&mut shared.mirror, "Mirror edits").on_hover_text(MIRROR_HELP);
}

fn role(ui: &mut Ui, shared: &mut Shared) {
    let Some(name) = shared.selection.only().map(str::to_owned) else { return };
    let Some(bone) = shared.project.binding().skeleton.find(&name) else { return };
    widgets::section(ui, "Bone", true, |ui| {
        let (current, help) = (
            shared.project.role(bone),
            "What the bone is. Correcting it refits the ragdoll and keeps what you painted.",
        );
        let written = |role: Option<Role>| role.map_or(NO_ROLE, Role::name);
        widgets::field(ui, "Role", help, |ui| {
            widgets::drop_down(ui, "Role", ui.available_width(), written(current), |ui| {
                for role in [None].into_iter().chain(Role::all().map(Some)) {
                    if ui.selectable_label(role == current, written(role)).clicked() && role != current {
                        let name = name.clone();
                        shared.changes.push_back(Change::refit("Correct role", move |document| {
                            correct_role(document, &name, role)
                        }));
                    }
                }
            })
        });
    });
}

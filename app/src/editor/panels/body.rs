//! The one selected bone: its role, and its body's figures.

use crate::editor::State;
use crate::editor::files::Change;
use crate::editor::widgets::{self, quantity};
use eframe::egui::Ui;
use tonus_core::authoring::Shape;
use tonus_lab::anatomy::{NO_ROLE, Role};
use tonus_lab::reimport::correct_role;

pub fn show(ui: &mut Ui, state: &mut State) {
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
        let ragdoll = &state.project.tuning().ragdoll;
        let own = ragdoll.find(&name).map(|body| &ragdoll.bodies[body]);
        let summary = match (own, state.project.binding().body_of(bone)) {
            (Some(body), _) => {
                let shape = match body.shape {
                    Shape::Capsule { a, b, .. } if a == b => "sphere",
                    Shape::Capsule { .. } => "capsule",
                    Shape::Box { .. } => "box",
                    Shape::Hull { .. } => "hull",
                };
                format!("{shape}, {}", quantity(body.mass, "kg"))
            }
            (None, Some(carrier)) => format!("rides on {}", state.project.bone_of(carrier)),
            (None, None) => "none".to_owned(),
        };
        widgets::fact(ui, "Body", "What moves this bone in the simulation.", &summary);
    });
}

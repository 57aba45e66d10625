//! The selected bodies' shapes, joints and collisions, and the one selected bone's role.

mod collisions;

use crate::editor::Action;
use crate::editor::body_forms::{self, joint, shape};
use crate::editor::shared::Change;
use crate::editor::{Shared, tools, widgets};
use eframe::egui::Button;
use eframe::egui::Ui;
use tonus_lab::edit::roles::correct_role;
use tonus_lab::model::anatomy::{NO_ROLE, Role};

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    if shared.selection.is_empty() {
        if shared.tool.is_passive {
            overview(ui, shared);
        }
        return;
    }
    let has_body = shared.selection.leading_body(shared.project.binding()).is_some();
    // A tool shows its own form, with the title, above these.
    let (is_shaping, is_limiting) = (shared.tool == tools::shape::TOOL, shared.tool == tools::limit::TOOL);
    if !is_shaping && !is_limiting {
        let title = shared
            .selection
            .only()
            .map_or_else(|| widgets::count(shared.selected_bodies().len(), "body", "bodies"), str::to_owned);
        body_forms::mirrored_heading(ui, shared, &title);
    }
    role(ui, shared);
    super::chain::offer(ui, shared);
    if !is_shaping {
        widgets::section(ui, "Shape and mass", true, |ui| shape::show(ui, shared));
    }
    if has_body {
        if !is_limiting {
            widgets::section(ui, "Joint limit", true, |ui| joint::show(ui, shared));
        }
        widgets::section(ui, "Collides with", false, |ui| collisions::show(ui, shared));
    }
}

fn overview(ui: &mut Ui, shared: &mut Shared) {
    let ragdoll = &shared.project.tuning().ragdoll;
    widgets::heading(ui, "Ragdoll", |_| {});
    widgets::fact(
        ui,
        "Bodies",
        "The solids that collide, each on one bone.",
        &ragdoll.bodies.len().to_string(),
    );
    widgets::fact(ui, "Height", "Set it on the Rig tab.", &widgets::quantity(ragdoll.height, "m"));
    widgets::fact(
        ui,
        "Mass",
        "Of all the bodies.",
        &widgets::quantity(ragdoll.bodies.iter().map(|it| it.mass).sum(), "kg"),
    );
    widgets::note(
        ui,
        "Click a body, or a bone in the list, to fit its shape and its joint, or to make a tail or hair swing from it.",
    );
    let x_ray = Action::XRay.explain(ui.add(Button::new("Show the bodies").selected(shared.display.x_ray)));
    Action::XRay.ask_if_clicked(&x_ray, shared);
}

fn role(ui: &mut Ui, shared: &mut Shared) {
    let Some(name) = shared.selection.only().map(str::to_owned) else { return };
    let Some(bone) = shared.project.binding().skeleton.find(&name) else { return };
    let (before, help) = (
        shared.project.role(bone),
        "What the bone is. Correcting it refits the ragdoll and keeps what you painted.",
    );
    let (roles, mut role) = ([None].into_iter().chain(Role::all().map(Some)), before);
    widgets::form::pick(
        ui,
        "Role",
        help,
        roles.map(|role| (role, role.map_or(NO_ROLE, Role::name))),
        &mut role,
    );
    if role != before {
        shared
            .changes
            .push_back(Change::refit("Correct role", move |document| correct_role(document, &name, role)));
    }
}

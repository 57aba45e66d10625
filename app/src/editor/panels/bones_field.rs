//! A row of a form that names some bodies.

use crate::editor::Shared;
use crate::editor::widgets::{self, count};
use eframe::egui::{Button, Ui};
use tonus_core::authoring::Ragdoll;
use tonus_lab::model::anatomy::{GROUPS, group};

/// "leftHand", "arms" or "3 bodies"; `none` for an empty list.
pub fn summary(ragdoll: &Ragdoll, bones: &[String], none: &str) -> String {
    match bones {
        [] => none.to_owned(),
        [bone] => bone.clone(),
        _ => {
            let bodies = Some(ragdoll.find_or_all(bones));
            let name = GROUPS.into_iter().find(|name| group(ragdoll, name) == bodies);
            name.map_or_else(|| count(bones.len(), "body", "bodies"), str::to_owned)
        }
    }
}

/// `none` says what an empty list means.
pub fn show(ui: &mut Ui, shared: &mut Shared, [label, help, none]: [&str; 3], bones: &mut Vec<String>) {
    let current = summary(&shared.project.tuning().ragdoll, bones, none);
    widgets::field(ui, label, help, |ui| {
        widgets::drop_down(ui, label, ui.available_width(), &current, |ui| {
            let (ragdoll, selected) = (&shared.project.tuning().ragdoll, shared.selected_bodies());
            if ui
                .add_enabled(!selected.is_empty(), Button::selectable(false, "the selected bodies"))
                .clicked()
            {
                *bones = selected;
            }
            if ui.selectable_label(bones.is_empty(), none).clicked() {
                bones.clear();
            }
            for name in GROUPS.into_iter().filter(|&name| name != "all") {
                let members = group(ragdoll, name).unwrap_or_default();
                if !members.is_empty() && ui.selectable_label(name == current, name).clicked() {
                    *bones = shared.project.bones_of(members);
                }
            }
            ui.separator();
            if ui.add_enabled(!bones.is_empty(), Button::selectable(false, "Select these bodies")).clicked() {
                shared.selection.clear();
                bones.iter().for_each(|bone| shared.selection.add(bone));
            }
        })
    });
}

//! The library of profiles that a project can add.

use crate::editor::Shared;
use crate::editor::widgets::{self, ListRow, icons};
use eframe::egui::Ui;
use tonus_lab::model::profiles::{free_name, presets};

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    widgets::section(ui, "Presets", true, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for preset in presets(&shared.project.tuning().ragdoll) {
            let detail =
                if shared.project.tuning().profiles.contains_key(preset.name) { "added" } else { "" };
            let row = ListRow::new(icons::ADD, preset.name, detail, false).show(ui);
            widgets::name(&row, &format!("Add {}", preset.name));
            if row.on_hover_text(format!("{}\nClick to add it as a profile.", preset.about)).clicked() {
                let name = free_name(shared.project.tuning(), preset.name);
                shared.edit("Add a preset", |project| {
                    _ = project.tuning.profiles.insert(name.clone(), preset.profile)
                });
                shared.chosen.profile = name;
            }
        }
    });
}

//! The clips. The chosen one plays.

use crate::editor::shared::Change;
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, ScrollArea, Ui};
use tonus_lab::Document;
use tonus_lab::model::clips::Motion;

#[derive(Default)]
pub struct ClipList {
    is_renaming: bool,
    /// The chosen clip that was last scrolled into view.
    revealed: Option<String>,
}

impl ClipList {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let (library, chosen) = (shared.document().library.clone(), shared.motion().cloned());
        widgets::heading(ui, "Clips", |ui| {
            let added_file = chosen
                .as_ref()
                .map(|motion| &motion.origin().file)
                .filter(|file| shared.document().project.clip_files.contains(file));
            let mut button = |is_enabled, icon, label, help: &str| {
                let button = |ui: &mut Ui| widgets::icon_button(ui, icon, label, false, theme::ROW);
                ui.add_enabled(is_enabled, button).on_hover_text(help).on_disabled_hover_text(help).clicked()
            };
            let help = "Takes this clip's file out of the project. The rig's own clips stay.";
            if let (true, Some(file)) =
                (button(added_file.is_some(), icons::DELETE, "Remove clip file", help), added_file.cloned())
            {
                let remove = move |document: &mut Document| document.remove_clip_file(&file);
                shared.changes.push_back(Change::of_clips("Remove clip file", remove));
            }
            if button(chosen.is_some(), icons::RENAME, "Rename clip", "Renames this clip.") {
                *self = Self { is_renaming: true, revealed: None };
            }
            Action::AddClips.icon_button(ui, shared, icons::ADD, theme::ROW);
        });
        widgets::well(ui, |ui| {
            if library.motions.is_empty() {
                let invitation = ui
                    .centered_and_justified(|ui| ui.add(Button::new("No clips yet. Add some…").frame(false)));
                return Action::AddClips.ask_if_clicked(&invitation.inner, shared);
            }
            let is_new = self.revealed != shared.chosen.clip;
            let reveal = library
                .motions
                .iter()
                .position(|motion| is_new && Some(&motion.origin().name) == shared.chosen.clip.as_ref());
            self.revealed.clone_from(&shared.chosen.clip);
            let scroll = widgets::revealing(ScrollArea::vertical(), ui, reveal);
            scroll.show_rows(ui, ListRow::HEIGHT, library.motions.len(), |ui, in_view| {
                for motion in library.motions.get(in_view).unwrap_or_default() {
                    self.row(ui, shared, motion);
                }
            });
        });
    }

    fn row(&mut self, ui: &mut Ui, shared: &mut Shared, motion: &Motion) {
        let is_chosen = shared.chosen.clip.as_ref() == Some(&motion.origin().name);
        if is_chosen && self.is_renaming {
            let Some(name) = widgets::name_field(ui, motion.name()) else { return };
            self.is_renaming = false;
            if name != motion.name() {
                // An empty name gives the clip back the one from its file.
                shared.edit_clip(motion, "Rename clip", move |settings| {
                    settings.name = Some(name.clone()).filter(|name| !name.is_empty())
                });
            }
            return;
        }
        let icon = if motion.is_loop() { icons::LOOP } else { icons::CLIP };
        let row =
            ListRow::new(icon, motion.name(), &format!("{:.1} s", motion.duration()), is_chosen).show(ui);
        if row.clicked() {
            shared.choose_clip(motion);
            *self = Self { is_renaming: row.double_clicked(), revealed: shared.chosen.clip.clone() };
        }
    }
}

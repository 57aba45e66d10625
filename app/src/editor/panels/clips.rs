//! The clips. The chosen one plays.

use super::clip;
use crate::editor::action::Action;
use crate::editor::dialog::Report;
use crate::editor::files::Change;
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{Button, ScrollArea, Ui};
use tonus_lab::model::clips::Motion;

/// What the list remembers between frames.
#[derive(Clone, Default)]
struct List {
    is_renaming: bool,
    /// The chosen clip that was last scrolled into view.
    revealed: Option<String>,
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let id = ui.make_persistent_id("clip list");
    let mut list: List = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let (library, chosen) = (state.document().library.clone(), state.motion().cloned());
    widgets::heading(ui, "Clips", |ui| {
        let added_file = chosen
            .as_ref()
            .map(|motion| &motion.origin().file)
            .filter(|file| state.document().project.clip_files.contains(file));
        let mut button = |is_enabled, icon, label, help: &str| {
            let button = |ui: &mut Ui| widgets::icon_button(ui, icon, label, false, theme::ROW);
            ui.add_enabled(is_enabled, button).on_hover_text(help).on_disabled_hover_text(help).clicked()
        };
        let help = "Takes this clip's file out of the project. The rig's own clips stay.";
        if let (true, Some(file)) =
            (button(added_file.is_some(), icons::DELETE, "Remove clip file", help), added_file.cloned())
        {
            state.changes.push_back(Change::new("Remove clip file", move |document| {
                let earlier = document.library.clone();
                document.remove_clip_file(&file);
                tonus_lab::edit::references::follow_clips(document, &earlier);
                Ok(Report::default())
            }));
        }
        if button(chosen.is_some(), icons::RENAME, "Rename clip", "Renames this clip.") {
            list = List { is_renaming: true, revealed: None };
        }
        Action::AddClips.icon_button(ui, state, icons::ADD, theme::ROW);
    });
    widgets::well(ui, |ui| {
        if library.motions.is_empty() {
            let invitation =
                ui.centered_and_justified(|ui| ui.add(Button::new("No clips yet. Add some…").frame(false)));
            return Action::AddClips.ask_if_clicked(&invitation.inner, state);
        }
        let is_new = list.revealed != state.shot.clip;
        let reveal = library
            .motions
            .iter()
            .position(|motion| is_new && Some(&motion.origin().name) == state.shot.clip.as_ref());
        list.revealed.clone_from(&state.shot.clip);
        let scroll = widgets::revealing(ScrollArea::vertical(), ui, reveal);
        scroll.show_rows(ui, ListRow::HEIGHT, library.motions.len(), |ui, in_view| {
            library
                .motions
                .get(in_view)
                .unwrap_or_default()
                .iter()
                .for_each(|motion| list.row(ui, state, motion));
        });
    });
    ui.data_mut(|data| data.insert_temp(id, list));
}

impl List {
    fn row(&mut self, ui: &mut Ui, state: &mut State, motion: &Motion) {
        let is_chosen = state.shot.clip.as_ref() == Some(&motion.origin().name);
        if is_chosen && self.is_renaming {
            let Some(name) = widgets::name_field(ui, motion.name()) else { return };
            self.is_renaming = false;
            if name != motion.name() {
                // An empty name gives the clip back the one from its file.
                clip::change(state, motion, "Rename clip", move |settings| {
                    settings.name = Some(name.clone()).filter(|name| !name.is_empty())
                });
            }
            return;
        }
        let icon = if motion.is_loop() { icons::LOOP } else { icons::CLIP };
        let row =
            ListRow::new(icon, motion.name(), &format!("{:.1} s", motion.duration()), is_chosen).show(ui);
        if row.clicked() {
            state.choose_clip(motion);
            *self = Self { is_renaming: row.double_clicked(), revealed: state.shot.clip.clone() };
        }
    }
}

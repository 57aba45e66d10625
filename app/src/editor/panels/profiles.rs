//! The profiles. The chosen one is the one that plays and is edited.

use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{ScrollArea, Ui};
use tonus_core::authoring::Profile;
use tonus_lab::profiles;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    New,
    Duplicate,
    Rename,
    Delete,
    MakeDefault,
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let id = ui.make_persistent_id("profile list");
    // `revealed` is the chosen profile that was last scrolled into view.
    let (mut is_renaming, mut revealed): (bool, String) =
        ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let names: Vec<String> = state.project.tuning().profiles.keys().cloned().collect();
    let can_delete = names.len() > 1;
    let mut change = None;
    widgets::heading(ui, "Profiles", |ui| {
        for (asked, icon, label, help) in [
            (Change::Delete, icons::DELETE, "Delete profile", "Deletes this profile."),
            (Change::Rename, icons::RENAME, "Rename profile", "Renames this profile."),
            (Change::Duplicate, icons::DUPLICATE, "Duplicate profile", "Makes a copy of this profile."),
            (
                Change::New,
                icons::ADD,
                "New profile",
                "Makes an empty profile: what it leaves unset falls through.",
            ),
        ] {
            let button = |ui: &mut Ui| widgets::icon_button(ui, icon, label, false, theme::ROW);
            if ui.add_enabled(can_delete || asked != Change::Delete, button).on_hover_text(help).clicked() {
                change = Some(asked);
            }
        }
    });
    widgets::well(ui, |ui| {
        let reveal = names.iter().position(|name| *name == state.shot.profile && *name != revealed);
        revealed.clone_from(&state.shot.profile);
        widgets::revealing(ScrollArea::vertical(), ui, reveal).show(ui, |ui| {
            for name in &names {
                let is_chosen = *name == state.shot.profile;
                if is_chosen && is_renaming {
                    if let Some(new_name) = widgets::name_field(ui, name) {
                        is_renaming = false;
                        rename(state, name, new_name);
                    }
                    continue;
                }
                let is_default = state.project.tuning().default_profile.as_ref() == Some(name);
                let row =
                    ListRow::new(icons::PROFILE, name, if is_default { "default" } else { "" }, is_chosen)
                        .show(ui);
                if row.clicked() || row.secondary_clicked() {
                    state.shot.profile.clone_from(name);
                    revealed.clone_from(name);
                }
                if row.double_clicked() {
                    change = Some(Change::Rename);
                }
                row.context_menu(|ui| {
                    for (asked, label, is_allowed) in [
                        (Change::Rename, "Rename", true),
                        (Change::Duplicate, "Duplicate", true),
                        (Change::MakeDefault, "Start the game in this profile", !is_default),
                        (Change::Delete, "Delete", can_delete),
                    ] {
                        if ui.add_enabled(is_allowed, eframe::egui::Button::new(label)).clicked() {
                            change = Some(asked);
                        }
                    }
                });
            }
        });
    });
    if let Some(change) = change {
        is_renaming = matches!(change, Change::New | Change::Duplicate | Change::Rename);
        apply(state, change);
    }
    ui.data_mut(|data| data.insert_temp(id, (is_renaming, revealed)));
}

fn apply(state: &mut State, change: Change) {
    let name = state.shot.profile.clone();
    match change {
        Change::New => add(state, "New profile", "profile", Profile::default()),
        Change::Duplicate => {
            let copy = state.project.tuning().profiles.get(&name).cloned().unwrap_or_default();
            add(state, "Duplicate profile", &name, copy);
        }
        Change::Rename => {}
        Change::Delete => state.edit("Delete profile", |project| profiles::remove(project, &name)),
        Change::MakeDefault => {
            state.edit("Set default profile", |project| project.tuning.default_profile = Some(name))
        }
    }
}

fn add(state: &mut State, label: &str, stem: &str, profile: Profile) {
    let name = profiles::free_name(state.project.tuning(), stem);
    state.edit(label, |project| drop(project.tuning.profiles.insert(name.clone(), profile)));
    state.shot.profile = name;
}

fn rename(state: &mut State, name: &str, new_name: String) {
    if new_name.is_empty() {
        return;
    }
    let mut renamed = Ok(());
    state.edit("Rename profile", |project| renamed = profiles::rename(project, name, &new_name));
    match renamed {
        Ok(()) => state.shot.profile = new_name,
        Err(error) => state.refuse("The profile was not renamed", error),
    }
}

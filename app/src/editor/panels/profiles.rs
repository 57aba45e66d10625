//! The profiles. The chosen one is the one that plays and is edited.

use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{ScrollArea, Ui};
use tonus_core::authoring::Profile;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    New,
    Duplicate,
    Rename,
    Delete,
    MakeDefault,
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let renaming_id = ui.make_persistent_id("renaming");
    let mut is_renaming = ui.data(|data| data.get_temp(renaming_id)).unwrap_or(false);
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
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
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
    ui.data_mut(|data| data.insert_temp(renaming_id, is_renaming));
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
        Change::Delete => state.edit("Delete profile", |project| {
            project.tuning.profiles.remove(&name);
            project.tuning.default_profile.take_if(|default| *default == name);
        }),
        Change::MakeDefault => {
            state.edit("Set default profile", |project| project.tuning.default_profile = Some(name))
        }
    }
}

fn add(state: &mut State, label: &str, stem: &str, profile: Profile) {
    let taken = &state.project.tuning().profiles;
    let mut candidates =
        std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    let name = candidates.find(|name| !taken.contains_key(name)).unwrap_or_default();
    state.edit(label, |project| drop(project.tuning.profiles.insert(name.clone(), profile)));
    state.shot.profile = name;
}

fn rename(state: &mut State, name: &str, new_name: String) {
    if new_name.is_empty() || new_name == name {
        return;
    }
    if state.project.tuning().profiles.contains_key(&new_name) {
        state.refuse(
            "The profile was not renamed",
            format!("There is a profile called “{new_name}” already. Choose another name."),
        );
        return;
    }
    state.edit("Rename profile", |project| {
        let tuning = &mut project.tuning;
        let profile = tuning.profiles.remove(name).unwrap_or_default();
        tuning.profiles.insert(new_name.clone(), profile);
        if tuning.default_profile.as_deref() == Some(name) {
            tuning.default_profile = Some(new_name.clone());
        }
    });
    state.shot.profile = new_name;
}

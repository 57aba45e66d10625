//! The profiles. The chosen one is the one that plays and is edited.

use super::named_list::{Asked, NamedList};
use crate::editor::State;
use crate::editor::widgets::icons;
use eframe::egui::Ui;
use tonus_core::authoring::Profile;
use tonus_lab::model::profiles;

pub fn show(ui: &mut Ui, state: &mut State) {
    let (tuning, name) = (state.project.tuning(), state.shot.profile.clone());
    let detail = |name: &String| match tuning.default_profile.as_ref() == Some(name) {
        true => "default",
        false if tuning.rules.iter().any(|rule| rule.profile == *name) => "by rule",
        false => "",
    };
    let list = NamedList {
        title: "Profiles",
        noun: "profile",
        icon: icons::PROFILE,
        rows: tuning.profiles.keys().map(|name| (name.clone(), detail(name))).collect(),
        chosen: &name,
        new_help: "Makes a profile that plays like the one on show until you edit it.",
        least: 1,
        extra: Some("Start the game in this profile"),
    };
    match list.show(ui) {
        None => {}
        Some(Asked::Choose(chosen)) => state.shot.profile = chosen,
        Some(Asked::New) => {
            let same = profiles::like(tuning, state.profile());
            add(state, "New profile", "profile", same);
        }
        Some(Asked::Duplicate) => {
            let copy = tuning.profiles.get(&name).cloned().unwrap_or_default();
            add(state, "Duplicate profile", &name, copy);
        }
        Some(Asked::Rename(new_name)) => rename(state, &name, new_name),
        Some(Asked::Delete) => state
            .edit("Delete profile", |project| tonus_lab::edit::references::remove_profile(project, &name)),
        Some(Asked::Extra) => {
            state.edit("Set default profile", |project| project.tuning.default_profile = Some(name));
        }
    }
}

fn add(state: &mut State, label: &str, stem: &str, profile: Profile) {
    let name = profiles::free_name(state.project.tuning(), stem);
    state.edit(label, |project| drop(project.tuning.profiles.insert(name.clone(), profile)));
    state.shot.profile = name;
}

fn rename(state: &mut State, name: &str, new_name: String) {
    let mut renamed = Ok(());
    state.edit("Rename profile", |project| {
        renamed = tonus_lab::edit::references::rename_profile(project, name, &new_name)
    });
    match renamed {
        Ok(()) => state.shot.profile = new_name,
        Err(error) => state.refuse("The profile was not renamed", error),
    }
}

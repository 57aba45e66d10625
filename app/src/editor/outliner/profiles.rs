//! The profiles. The chosen one is the one that plays and is edited.

use crate::editor::Shared;
use crate::editor::widgets::{Asked, NamedList, icons};
use eframe::egui::Ui;
use tonus_core::authoring::Profile;
use tonus_lab::edit::references;
use tonus_lab::model::profiles;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let (tuning, name) = (shared.project.tuning(), shared.chosen.profile.clone());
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
        Some(Asked::Choose(chosen)) => shared.chosen.profile = chosen,
        Some(Asked::New) => {
            let same = profiles::like(tuning, shared.profile());
            add(shared, "New profile", "profile", same);
        }
        Some(Asked::Duplicate) => {
            let copy = tuning.profiles.get(&name).cloned().unwrap_or_default();
            add(shared, "Duplicate profile", &name, copy);
        }
        Some(Asked::Rename(new_name)) => {
            let rename = |project: &mut _| references::rename_profile(project, &name, &new_name);
            if shared.try_edit("Rename profile", "The profile was not renamed", rename).is_some() {
                shared.chosen.profile = new_name;
            }
        }
        Some(Asked::Delete) => shared
            .edit("Delete profile", |project| tonus_lab::edit::references::remove_profile(project, &name)),
        Some(Asked::Extra) => {
            shared.edit("Set default profile", |project| project.tuning.default_profile = Some(name));
        }
    }
}

fn add(shared: &mut Shared, label: &str, stem: &str, profile: Profile) {
    let name = profiles::free_name(shared.project.tuning(), stem);
    shared.edit(label, |project| drop(project.tuning.profiles.insert(name.clone(), profile)));
    shared.chosen.profile = name;
}

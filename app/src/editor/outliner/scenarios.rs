//! The scenarios. The chosen one plays.

use crate::editor::Shared;
use crate::editor::widgets::{Asked, NamedList, icons};
use eframe::egui::Ui;
use tonus_lab::Project;
use tonus_lab::model::scenario::{Length, Scenario};

/// Seconds that a new scenario lasts.
const NEW_LENGTH: f32 = 4.0;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let (project, name) = (&shared.document().project, shared.chosen.scenario.clone());
    let is_own = project.owns_scenario(&name);
    let row = |name: &str| (name.to_owned(), if project.owns_scenario(name) { "" } else { "stock" });
    let rows: Vec<_> = project.scenario_names().into_iter().map(row).collect();
    let least = if is_own { 0 } else { rows.len() };
    let new_help = "Makes a scenario with only a floor.";
    let list = NamedList {
        title: "Scenarios",
        noun: "scenario",
        icon: icons::PLAY,
        rows,
        chosen: &name,
        new_help,
        least,
        extra: None,
    };
    match list.show(ui) {
        Some(Asked::Choose(chosen)) if chosen != name => shared.choose_scenario(chosen),
        Some(Asked::New) => {
            let scenario = Scenario {
                name: "scenario".into(),
                length: Length::Seconds(NEW_LENGTH),
                ..Scenario::default()
            };
            add(shared, "New scenario", scenario);
        }
        Some(Asked::Duplicate) => add(shared, "Duplicate scenario", shared.scenario().unwrap_or_default()),
        Some(Asked::Rename(new_name)) => {
            let rename = |project: &mut Project| project.rename_scenario(&name, &new_name);
            if shared.try_edit("Rename scenario", "The scenario was not renamed", rename).is_some() {
                shared.chosen.scenario = new_name;
            }
        }
        Some(Asked::Delete) => {
            shared.edit("Delete scenario", |project| project.scenarios.retain(|it| it.name != name))
        }
        _ => {}
    }
}

fn add(shared: &mut Shared, label: &str, scenario: Scenario) {
    if let Some(name) = shared.try_edit(label, "The scenario was not made", |it| it.add_scenario(scenario)) {
        shared.choose_scenario(name);
    }
}

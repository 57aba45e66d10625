//! The named sets of equipment, between which a game switches.

use crate::editor::Shared;
use crate::editor::widgets::{self, Asked, ListRow, NamedList, icons};
use eframe::egui::{Ui, vec2};
use tonus_lab::Project;
use tonus_lab::edit::equipment::{carried, start_with};
use tonus_lab::edit::references::rename_set;
use tonus_lab::model::names::free_name;

const ROWS: f32 = 4.5;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let (tuning, id) = (shared.project.tuning(), ui.make_persistent_id("set"));
    let (sets, shown) = (tuning.equipment_sets.clone(), carried(tuning));
    let remembered = ui.data(|data| data.get_temp::<String>(id)).filter(|it| sets.contains_key(it));
    let mut chosen = remembered.or(sets.keys().next().cloned()).unwrap_or_default();
    let is_shown = |set: &Vec<String>| set.len() == shown.len() && set.iter().all(|it| shown.contains(it));
    let list = NamedList {
        title: "Sets",
        noun: "set",
        icon: icons::SWORD,
        rows: sets
            .iter()
            .map(|(name, set)| (name.clone(), if is_shown(set) { "shown" } else { "" }))
            .collect(),
        chosen: &chosen,
        new_help: "Keeps the equipment that is shown now as a set.",
        least: 0,
        extra: Some("Take what is shown"),
    };
    ui.separator();
    let size = vec2(ui.available_width(), ((sets.len() as f32).clamp(1.0, ROWS) + 1.6) * ListRow::HEIGHT);
    let asked = ui.allocate_ui(size, |ui| list.show(ui)).inner;
    widgets::note(ui, "Click a set to start with it. A game switches between sets by name.");
    let mut keep = |label, name: String, set: Vec<String>| {
        shared.edit(label, |project| _ = project.tuning.equipment_sets.insert(name.clone(), set));
        name
    };
    let free = |name: &str| free_name(name, |name| sets.contains_key(name));
    match asked {
        Some(Asked::New) => chosen = keep("New set", free("set"), shown),
        Some(Asked::Duplicate) => {
            chosen = keep("Duplicate set", free(&chosen), sets.get(&chosen).cloned().unwrap_or_default())
        }
        Some(Asked::Extra) => chosen = keep("Change set", chosen, shown),
        Some(Asked::Choose(name)) => {
            // A right click opens the menu, whose items need what is shown to stay.
            if !ui.input(|input| input.pointer.secondary_clicked()) {
                shared.try_edit("Start with set", "The set is not there", |it| {
                    start_with(&mut it.tuning, &name)
                });
            }
            chosen = name;
        }
        Some(Asked::Rename(name)) => {
            let rename = |project: &mut Project| rename_set(project, &chosen, Some(&name));
            chosen =
                shared.try_edit("Rename set", "The set was not renamed", rename).map_or(chosen, |()| name);
        }
        Some(Asked::Delete) => {
            _ = shared.try_edit("Delete set", "The set was not deleted", |it| rename_set(it, &chosen, None))
        }
        None => {}
    }
    ui.data_mut(|data| data.insert_temp(id, chosen));
}

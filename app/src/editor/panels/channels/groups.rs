//! Selecting by group, and keeping the selection as one.

use crate::editor::widgets::{self, icons};
use crate::editor::{State, theme};
use eframe::egui::{Button, Id, Ui};
use tonus_lab::model::names::free_name;

/// Holds the name of the group that is being renamed.
fn renaming() -> Id {
    Id::unique("group being renamed")
}

/// The list of groups. `bodies` are the selected ones.
pub fn picker(ui: &mut Ui, state: &mut State, bodies: &[usize]) {
    let list = widgets::drop_down(ui, "Select a group", 74.0, "Group", |ui| {
        ui.set_min_width(190.0);
        let project = &state.document().project;
        let groups = project.group_names().into_iter().map(|name| {
            (name.to_owned(), project.group(name).unwrap_or_default(), project.groups.contains_key(name))
        });
        for (name, members, is_own) in
            groups.filter(|(_, members, is_own)| *is_own || !members.is_empty()).collect::<Vec<_>>()
        {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                let width = 190.0 - if is_own { 3.0 * (theme::ROW + 1.0) } else { 0.0 };
                let row = Button::selectable(members == bodies, &name).right_text("").truncate();
                let row = ui.add_sized([width, theme::ROW], row);
                widgets::name(&row, &name);
                if row.clicked() {
                    state.selection.clear();
                    state.selection.add_bodies(state.project.binding(), members);
                }
                if is_own {
                    own_buttons(ui, state, &name, bodies);
                }
            });
        }
        ui.separator();
        let new =
            ui.add_enabled(!state.selection.is_empty(), Button::new("New group from selection").frame(false));
        if new.on_disabled_hover_text("Select some bodies first.").clicked() {
            let name = free_name("group", |name| state.document().project.groups.contains_key(name));
            set(state, "New group", &name, bodies);
            ui.data_mut(|data| data.insert_temp(renaming(), name));
        }
    });
    list.on_hover_text("Selects a group of bodies, or keeps the selection as one.");
}

fn own_buttons(ui: &mut Ui, state: &mut State, name: &str, bodies: &[usize]) {
    let mut button = |icon, verb: &str, help: &str| {
        widgets::icon_button(ui, icon, &format!("{verb} {name}"), false, theme::ROW)
            .on_hover_text(help)
            .clicked()
    };
    let update = button(icons::SELECT, "Update", "Makes the selected bodies this group's members.");
    let rename = button(icons::RENAME, "Rename", "Renames this group.");
    if button(icons::DELETE, "Delete", "Deletes this group. Its bodies keep their values.") {
        state.edit("Delete group", |project| _ = project.groups.remove(name));
    } else if update {
        set(state, "Update group", name, bodies);
    } else if rename {
        ui.data_mut(|data| data.insert_temp(renaming(), name.to_owned()));
    }
}

fn set(state: &mut State, label: &str, name: &str, bodies: &[usize]) {
    let mut made = Ok(());
    state.edit(label, |project| made = project.set_group(name, bodies));
    made.unwrap_or_else(|error| state.refuse("The group was not made", error));
}

/// The field for a group's name, while one is being named.
pub fn name_field(ui: &mut Ui, state: &mut State) {
    let name: Option<String> = ui.data(|data| data.get_temp(renaming()));
    let Some(name) = name.filter(|name| state.document().project.groups.contains_key(name)) else { return };
    widgets::note(ui, "Name the group");
    let Some(typed) = widgets::name_field(ui, &name) else { return };
    ui.data_mut(|data| data.remove::<String>(renaming()));
    let mut renamed = Ok(());
    state.edit("Rename group", |project| renamed = project.rename_group(&name, &typed));
    renamed.unwrap_or_else(|error| state.refuse("The group was not renamed", error));
}

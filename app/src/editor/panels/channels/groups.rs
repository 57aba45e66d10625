//! Selecting by group, and keeping the selection as one.

use crate::editor::widgets::{self, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{Button, Ui};
use tonus_lab::model::names::free_name;

/// The list of groups. `bodies` are the selected ones.
pub fn picker(ui: &mut Ui, shared: &mut Shared, renaming: &mut Option<String>, bodies: &[usize]) {
    let list = widgets::drop_down(ui, "Select a group", 74.0, "Group", |ui| {
        ui.set_min_width(190.0);
        let project = &shared.document().project;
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
                    shared.selection.clear();
                    shared.selection.add_bodies(shared.project.binding(), members);
                }
                if is_own {
                    own_buttons(ui, shared, renaming, &name, bodies);
                }
            });
        }
        ui.separator();
        let new = ui
            .add_enabled(!shared.selection.is_empty(), Button::new("New group from selection").frame(false));
        if new.on_disabled_hover_text("Select some bodies first.").clicked() {
            let name = free_name("group", |name| shared.document().project.groups.contains_key(name));
            set(shared, "New group", &name, bodies);
            *renaming = Some(name);
        }
    });
    list.on_hover_text("Selects a group of bodies, or keeps the selection as one.");
}

fn own_buttons(
    ui: &mut Ui,
    shared: &mut Shared,
    renaming: &mut Option<String>,
    name: &str,
    bodies: &[usize],
) {
    let mut button =
        |icon, verb: &str, help: &str| widgets::row_button(ui, true, icon, &format!("{verb} {name}"), help);
    let update = button(icons::SELECT, "Update", "Makes the selected bodies this group's members.");
    let rename = button(icons::RENAME, "Rename", "Renames this group.");
    if button(icons::DELETE, "Delete", "Deletes this group. Its bodies keep their values.") {
        shared.edit("Delete group", |project| _ = project.groups.remove(name));
    } else if update {
        set(shared, "Update group", name, bodies);
    } else if rename {
        *renaming = Some(name.to_owned());
    }
}

fn set(shared: &mut Shared, label: &str, name: &str, bodies: &[usize]) {
    shared.try_edit(label, "The group was not made", |project| project.set_group(name, bodies));
}

/// The field for a group's name, while one is being named.
pub fn name_field(ui: &mut Ui, shared: &mut Shared, renaming: &mut Option<String>) {
    let Some(name) = renaming.clone().filter(|name| shared.document().project.groups.contains_key(name))
    else {
        return;
    };
    widgets::note(ui, "Name the group");
    let Some(typed) = widgets::name_field(ui, &name) else { return };
    *renaming = None;
    shared
        .try_edit("Rename group", "The group was not renamed", |project| project.rename_group(&name, &typed));
}

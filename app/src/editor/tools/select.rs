//! Selecting bodies by their skin.

use super::{Pane, Tool};
use crate::editor::Shared;
use crate::editor::action::{Keymap, PLAIN, ToolInfo};
use crate::editor::widgets::icons;
use eframe::egui::{Key, Ui};

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Select",
    help: "Click a body to select it; Shift adds. Drag to orbit.",
    keys: &[(Keymap::Tonus, PLAIN, Key::V), (Keymap::Blender, PLAIN, Key::W), (Keymap::Maya, PLAIN, Key::Q)],
    icon: icons::SELECT,
    hints: &["Click: select", "Shift+click: add"],
    is_passive: true,
    ..ToolInfo::DEFAULT
};

#[derive(Default)]
pub struct SelectTool;

impl Tool for SelectTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        click(ui, shared, pane)
    }
}

/// Selects what is clicked, and gives the bone under the pointer if it looked.
pub fn click(ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
    let is_clicked = pane.response.clicked();
    // Picking skins the whole mesh, so it waits for a click unless the legend wants the value.
    let pointer = pane.response.hover_pos().filter(|_| is_clicked || shared.shows_heat())?;
    let bone = pane.pick(pointer).map(|hit| hit.bone);
    if is_clicked {
        let (binding, extend) =
            (pane.moment.binding(), ui.input(|input| input.modifiers.shift || input.modifiers.command));
        match bone.map(|bone| binding.body_of(bone).map_or(bone, |body| binding.bodies[body].bone)) {
            Some(bone) => shared.selection.click(&binding.skeleton.names()[bone], extend),
            None if extend => {}
            None => shared.selection.clear(),
        }
    }
    bone
}

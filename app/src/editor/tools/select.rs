//! Selecting bodies by their skin.

use super::Tool;
use crate::editor::State;
use crate::editor::action::Action;
use crate::editor::viewport::Pane;
use crate::editor::widgets::icons;
use eframe::egui::Ui;

pub const TOOL: Tool = Tool {
    action: Action::SelectTool,
    icon: icons::SELECT,
    doing: None,
    hint: "Click: select     Shift+click: add     Drag: orbit     Shift+drag: pan     Scroll: zoom",
    is_passive: true,
    shows_heat: false,
    work,
    settings: None,
};

pub fn work(ui: &Ui, state: &mut State, pane: &mut Pane) -> Option<usize> {
    let is_clicked = pane.response.clicked();
    // Picking skins the whole mesh, so it waits for a click unless the legend wants the value.
    let pointer = pane.response.hover_pos().filter(|_| is_clicked || state.shows_heat())?;
    let bone = pane.pick(pointer).map(|hit| hit.bone);
    if is_clicked {
        let (binding, extend) =
            (pane.moment.binding(), ui.input(|input| input.modifiers.shift || input.modifiers.command));
        match bone.map(|bone| binding.body_of(bone).map_or(bone, |body| binding.bodies[body].bone)) {
            Some(bone) => state.selection.click(&binding.skeleton.names()[bone], extend),
            None if extend => {}
            None => state.selection.clear(),
        }
    }
    bone
}

//! The tools. Each has a file of its own, with a [`ToolInfo`] and a state that is a [`Tool`]; list a new one in
//! [`TOOLS`]. Menus, the palette, the keymaps and the tool bar are made from that list.

pub mod aim;
pub mod direct;
pub mod gear;
mod gizmo;
pub mod limit;
pub mod paint;
mod pane;
pub mod place;
mod poke;
pub mod roles;
mod sculpt;
pub mod select;
pub mod shape;

pub use pane::Pane;

use super::action::ToolInfo;
use super::shared::GizmoMode;
use super::{Action, Shared, Workspace};
use eframe::egui::Ui;
use std::ops::RangeInclusive;

/// Points a side, on the tool bar.
pub const BUTTON_SIDE: f32 = 28.0;

/// From the top of the tool bar. The editor starts with the first.
const TOOLS: &[(&ToolInfo, NewTool)] = &[
    (select::TOOL, new::<select::SelectTool>),
    (paint::TOOL, new::<paint::PaintTool>),
    (shape::TOOL, new::<shape::ShapeTool>),
    (limit::TOOL, new::<limit::LimitTool>),
    (roles::TOOL, new::<roles::RolesTool>),
    (poke::TOOL, new::<poke::PokeTool>),
    (place::TOOL, new::<place::PlaceTool>),
    (gear::TOOL, new::<gear::GearTool>),
    (aim::TOOL, new::<aim::AimTool>),
    (direct::TOOL, new::<direct::DirectTool>),
    (sculpt::TOOL, new::<sculpt::SculptTool>),
];

type NewTool = fn() -> Box<dyn Tool>;

fn new<T: Tool + Default + 'static>() -> Box<dyn Tool> {
    Box::<T>::default()
}

/// A tool's own state. What it does while the button is down goes in the shared gesture, so that it can be ended.
trait Tool {
    /// Acts on one pane for one frame, and draws over it. It gives the bone under the pointer, if it looked.
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize>;

    /// Its section at the top of the inspector.
    fn settings(&mut self, _: &mut Ui, _: &mut Shared) {}

    /// The size of its brush, if it has one, and the sizes that it may have.
    fn brush_size(&mut self) -> Option<(&mut f32, RangeInclusive<f32>)> {
        None
    }

    /// The user has chosen what the gizmo does. It says whether this tool's gizmo follows that.
    fn follow_gizmo_mode(&mut self, _: GizmoMode) -> bool {
        false
    }
}

pub fn list() -> Vec<&'static ToolInfo> {
    TOOLS.iter().map(|(info, _)| *info).collect()
}

/// Those of the tab on show.
pub fn bar(ui: &mut Ui, shared: &mut Shared) {
    for (info, _) in TOOLS {
        if info.suits(shared.tab) {
            Action::Tool(info).icon_button(ui, shared, info.icon, BUTTON_SIDE);
        }
    }
}

/// Each tool's state, in the order of the list.
pub struct Tools(Vec<Box<dyn Tool>>);

impl Default for Tools {
    fn default() -> Self {
        Self(TOOLS.iter().map(|(_, new)| new()).collect())
    }
}

impl Tools {
    /// For another project. A paint brush stays as the user has set it.
    pub fn reset(&mut self) {
        for (tool, (_, new)) in self.0.iter_mut().zip(TOOLS).filter(|(_, (info, _))| !info.paints) {
            *tool = new();
        }
    }

    fn chosen(&mut self, shared: &Shared) -> &mut dyn Tool {
        &mut *self.0[TOOLS.iter().position(|(info, _)| *info == shared.tool).unwrap_or_default()]
    }

    pub fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        self.chosen(shared).work(ui, shared, pane)
    }

    pub fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let top = ui.cursor().top();
        if shared.tool.tab.is_none_or(|tab| tab == shared.tab) {
            self.chosen(shared).settings(ui, shared);
        }
        if ui.cursor().top() > top {
            ui.separator();
        }
    }

    /// Sizes the chosen tool's brush, or else the first in the list.
    pub fn scale_brush(&mut self, shared: &Shared, factor: f32) {
        let brush = match self.chosen(shared).brush_size().is_some() {
            true => self.chosen(shared).brush_size(),
            false => self.0.iter_mut().find_map(|tool| tool.brush_size()),
        };
        if let Some((size, sizes)) = brush {
            *size = (*size * factor).clamp(*sizes.start(), *sizes.end());
        }
    }

    /// Sets what the gizmo does, and takes up a tool that has one.
    pub fn choose_gizmo_mode(&mut self, shared: &mut Shared, mode: GizmoMode) {
        shared.end_gesture();
        shared.gizmo_mode = mode;
        if !self.chosen(shared).follow_gizmo_mode(mode) {
            shared.choose_tool(if shared.tab.workspace == Workspace::Test {
                place::TOOL
            } else {
                shape::TOOL
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::action::Keymap;

    #[test]
    fn in_no_keymap_does_an_action_share_a_shortcut_or_lose_its_only_one() {
        for (keymap, ..) in Keymap::ALL {
            let (bindings, mut owners) = (keymap.bindings(&list()), std::collections::HashMap::new());
            for (action, _) in Keymap::Tonus.bindings(&list()) {
                assert!(bindings.iter().any(|(bound, _)| *bound == action), "{action:?} in {keymap:?}");
            }
            for (action, shortcut) in bindings {
                assert_eq!(owners.insert(shortcut, action), None, "{action:?} in {keymap:?}");
            }
        }
    }
}

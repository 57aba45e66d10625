//! The tools. Each is a [`Tool`] in a file of its own; list a new one in [`TOOLS`].

mod paint;
mod select;

pub use paint::Painting;

use super::State;
use super::action::Action;
use super::viewport::Pane;
use super::widgets::icons::Icon;
use eframe::egui::Ui;

/// Points a side, on the tool bar.
pub const BUTTON_SIDE: f32 = 28.0;

/// From the top of the tool bar. The editor starts with the first.
pub const TOOLS: &[Tool] = &[select::TOOL, paint::TOOL];

pub struct Tool {
    /// Chooses it, and gives its name, shortcut and tooltip.
    pub action: Action,
    icon: Icon,
    /// What the viewport says is being done to the profile.
    pub doing: Option<&'static str>,
    /// The mouse's buttons, for the status bar.
    pub hint: &'static str,
    /// Whether it leaves dragging with the main button to the camera.
    pub is_passive: bool,
    /// Whether it needs the heat map.
    pub shows_heat: bool,
    /// Acts on one pane for one frame. It gives the bone under the pointer, if it looked.
    pub work: fn(&Ui, &mut State, &mut Pane) -> Option<usize>,
    /// Its section at the top of the inspector.
    settings: Option<fn(&mut Ui, &mut State)>,
}

pub fn bar(ui: &mut Ui, state: &mut State) {
    TOOLS.iter().for_each(|tool| tool.action.icon_button(ui, state, tool.icon, BUTTON_SIDE));
}

pub fn settings(ui: &mut Ui, state: &mut State) {
    if let Some(settings) = state.tool.settings {
        settings(ui, state);
        ui.separator();
    }
}

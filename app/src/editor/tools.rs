//! The tools. Each is a [`Tool`] in a file of its own; list a new one in [`TOOLS`].

mod aim;
mod direct;
mod gizmo;
mod handwork;
mod landscape;
mod limit;
mod paint;
mod poke;
mod select;
mod shape;
mod stage;

pub use direct::{Directing, give_order, pick_limb};
pub use handwork::Handwork;
pub use landscape::Sculpting;
pub use paint::Painting;

use super::State;
use super::action::Action;
use super::panels::Tab;
use super::viewport::Pane;
use super::widgets::icons::Icon;
use eframe::egui::Ui;

/// Points a side, on the tool bar.
pub const BUTTON_SIDE: f32 = 28.0;

/// From the top of the tool bar. The editor starts with the first.
pub const TOOLS: &[Tool] = &[
    select::TOOL,
    paint::TOOL,
    shape::TOOL,
    limit::TOOL,
    poke::TOOL,
    stage::TOOL,
    aim::TOOL,
    direct::TOOL,
    landscape::TOOL,
];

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

/// Takes up a tool, and shows the tab that goes with it.
pub fn choose(state: &mut State, action: Action) {
    state.tool = TOOLS.iter().find(|tool| tool.action == action).unwrap_or(state.tool);
    (state.handwork.grip, state.handwork.poking.press) = (None, None);
    state.tab = tab_of(action).unwrap_or(state.tab);
}

/// The one tab that shows a tool's settings. Those of a tool with none are on every tab.
fn tab_of(tool: Action) -> Option<Tab> {
    match tool {
        Action::ShapeTool | Action::LimitTool => Some(Tab::Body),
        Action::StageTool => Some(Tab::Scenario),
        Action::DirectTool => Some(Tab::Balance),
        Action::LandscapeTool => Some(Tab::Stage),
        Action::AimTool => Some(Tab::Layers),
        _ => None,
    }
}

/// Sets what the gizmo does, and takes up a tool that has one.
pub fn choose_mode(state: &mut State, action: Action) {
    let mode = gizmo::Mode::ALL.into_iter().find(|mode| mode.action() == action).unwrap_or_default();
    (state.handwork.mode, state.handwork.grip) = (mode, None);
    match state.tool.action {
        Action::LimitTool => state.handwork.aims_limit = mode == gizmo::Mode::Turn,
        Action::ShapeTool | Action::StageTool => {}
        _ => choose(state, if state.tab == Tab::Scenario { Action::StageTool } else { Action::ShapeTool }),
    }
}

/// Sizes the brush of the tool in hand.
pub fn scale_brush(state: &mut State, factor: f32) {
    if state.tool.action == Action::LandscapeTool {
        state.landscaping.sculpting.scale_radius(factor);
    } else {
        state.painting.scale_radius(factor);
    }
}

pub fn bar(ui: &mut Ui, state: &mut State) {
    TOOLS.iter().for_each(|tool| tool.action.icon_button(ui, state, tool.icon, BUTTON_SIDE));
}

pub fn settings(ui: &mut Ui, state: &mut State) {
    let belongs = tab_of(state.tool.action).is_none_or(|tab| tab == state.tab);
    if let Some(settings) = state.tool.settings.filter(|_| belongs) {
        settings(ui, state);
        ui.separator();
    }
}

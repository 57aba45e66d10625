//! Moving the camera with a mouse or a trackpad, as the keymap has it.

use crate::editor::Shared;
use crate::editor::action::Keymap;
use crate::editor::preferences::Preferences;
use eframe::egui::{self, Context, Event, Id, Modifiers, MouseWheelUnit, PointerButton, Response, Ui};
use glam::Vec2;

const RADIANS_PER_POINT: f32 = 0.008;
/// Points of scrolling or dragging that double the size of things.
const POINTS_TO_DOUBLE: f32 = 300.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Move {
    Orbit,
    Pan,
    Zoom,
}

/// Whether the last scroll came in points, as only a trackpad's does. Smoothing outlasts the event.
#[derive(Debug, Clone, Copy)]
struct WasPrecise(bool);

/// X11 and Windows report two fingers as a wheel, so there the user has to say.
fn is_trackpad(context: &Context, preferences: &Preferences) -> bool {
    preferences.trackpad || matches!(context.data(|data| data.get_temp(Id::NULL)), Some(WasPrecise(true)))
}

/// What a drag does, if it is the camera's. In every keymap Alt makes one button do it all.
fn drag_move(keymap: Keymap, button: PointerButton, keys: Modifiers, tool_is_passive: bool) -> Option<Move> {
    let by_keys = match (keys.shift, keys.command) {
        (true, _) => Move::Pan,
        (false, true) => Move::Zoom,
        (false, false) => Move::Orbit,
    };
    match (keymap, button) {
        (_, PointerButton::Primary) => (keys.alt || tool_is_passive).then_some(by_keys),
        (Keymap::Maya, PointerButton::Middle) => Some(Move::Pan),
        (Keymap::Maya, _) => keys.alt.then_some(Move::Zoom),
        (Keymap::Blender, PointerButton::Secondary) => None,
        _ => Some(by_keys),
    }
}

/// The camera's gestures, for the status bar.
pub fn hint(context: &Context, shared: &Shared) -> &'static str {
    match shared.preferences.keymap {
        _ if is_trackpad(context, &shared.preferences) => {
            "Two fingers: orbit     With Shift: pan     Pinch, or with Ctrl: zoom"
        }
        Keymap::Tonus if shared.tool.is_passive => "Drag: orbit     Shift+drag: pan     Scroll: zoom",
        Keymap::Tonus => "Right drag: orbit     Shift+right drag: pan     Scroll: zoom",
        Keymap::Blender => "Middle drag: orbit     Shift+middle drag: pan     Scroll: zoom",
        Keymap::Maya => "Alt+drag: orbit     Alt+middle drag: pan     Alt+right drag: zoom",
    }
}

/// Applies this frame's gestures over a pane. The main button is the camera's only if the tool is passive.
pub fn navigate(ui: &Ui, pane: &Response, shared: &mut Shared) {
    let Shared { camera, preferences, tool, .. } = shared;
    let (keys, scroll, pinch) =
        ui.input(|input| (input.modifiers, input.smooth_scroll_delta(), input.zoom_delta()));
    let mut apply = |motion: Move, by: egui::Vec2| match motion {
        Move::Orbit => camera.orbit(Vec2::new(-by.x, by.y) * RADIANS_PER_POINT),
        Move::Pan => camera.pan(Vec2::new(by.x, -by.y) / pane.rect.height()),
        Move::Zoom => camera.zoom(((by.x - by.y) / POINTS_TO_DOUBLE).exp2()),
    };
    let buttons = [PointerButton::Middle, PointerButton::Secondary, PointerButton::Primary];
    let button = buttons.into_iter().find(|&button| pane.dragged_by(button));
    if let Some(motion) =
        button.and_then(|button| drag_move(preferences.keymap, button, keys, tool.is_passive))
    {
        apply(motion, pane.drag_delta());
    }
    if !pane.hovered() {
        return;
    }
    // The events themselves, because egui turns Shift and a scroll into a sideways one.
    let turns = |event: &Event| match *event {
        Event::MouseWheel { unit, delta, modifiers, .. } => Some((unit, delta, modifiers)),
        _ => None,
    };
    let line = ui.options(|options| options.input_options.line_scroll_speed);
    for (unit, delta, keys) in ui.input(|input| input.events.iter().filter_map(turns).collect::<Vec<_>>()) {
        let is_precise = unit == MouseWheelUnit::Point;
        ui.data_mut(|data| data.insert_temp(Id::NULL, WasPrecise(is_precise)));
        if is_trackpad(ui, preferences) && !keys.command {
            apply(
                if keys.shift { Move::Pan } else { Move::Orbit },
                delta * if is_precise { 1.0 } else { line },
            );
        }
    }
    let wheel = if is_trackpad(ui, preferences) { 0.0 } else { scroll.y };
    camera.zoom(pinch * (wheel / POINTS_TO_DOUBLE).exp2());
}

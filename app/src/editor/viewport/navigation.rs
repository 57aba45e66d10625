//! Moving the camera with a mouse or a trackpad, as the keymap has it.

use crate::editor::keymap::Keymap;
use eframe::egui::{self, Context, Event, Id, Modifiers, MouseWheelUnit, PointerButton, Response, Ui};
use glam::Vec2;
use tonus_render::Camera;

const RADIANS_PER_POINT: f32 = 0.008;
/// Points of scrolling or dragging that double the size of things.
const POINTS_TO_DOUBLE: f32 = 300.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Move {
    Orbit,
    Pan,
    Zoom,
}

/// How scrolling is read.
#[derive(Debug, Clone, Copy, Default)]
struct Scrolling {
    /// The user says that it is two fingers. X11 and Windows report those as a wheel.
    is_declared_trackpad: bool,
    /// The last scroll came in points, as only a trackpad's does. Smoothing outlasts the event.
    was_precise: bool,
}

fn scrolling<T>(context: &Context, change: impl FnOnce(&mut Scrolling) -> T) -> T {
    context.data_mut(|data| change(data.get_temp_mut_or_default(Id::NULL)))
}

pub fn declare_trackpad(context: &Context, is_trackpad: bool) {
    scrolling(context, |it| it.is_declared_trackpad = is_trackpad);
}

fn is_trackpad(context: &Context) -> bool {
    scrolling(context, |it| it.is_declared_trackpad || it.was_precise)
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
pub fn hint(context: &Context, tool_is_passive: bool) -> &'static str {
    match Keymap::of(context) {
        _ if is_trackpad(context) => "Two fingers: orbit     With Shift: pan     Pinch, or with Ctrl: zoom",
        Keymap::Tonus if tool_is_passive => "Drag: orbit     Shift+drag: pan     Scroll: zoom",
        Keymap::Tonus => "Right drag: orbit     Shift+right drag: pan     Scroll: zoom",
        Keymap::Blender => "Middle drag: orbit     Shift+middle drag: pan     Scroll: zoom",
        Keymap::Maya => "Alt+drag: orbit     Alt+middle drag: pan     Alt+right drag: zoom",
    }
}

/// Applies this frame's gestures over a pane. The main button is the camera's only if `tool_is_passive`.
pub fn navigate(ui: &Ui, pane: &Response, camera: &mut Camera, tool_is_passive: bool) {
    let (keys, scroll, pinch) =
        ui.input(|input| (input.modifiers, input.smooth_scroll_delta(), input.zoom_delta()));
    let mut apply = |motion: Move, by: egui::Vec2| match motion {
        Move::Orbit => camera.orbit(Vec2::new(-by.x, by.y) * RADIANS_PER_POINT),
        Move::Pan => camera.pan(Vec2::new(by.x, -by.y) / pane.rect.height()),
        Move::Zoom => camera.zoom(((by.x - by.y) / POINTS_TO_DOUBLE).exp2()),
    };
    let buttons = [PointerButton::Middle, PointerButton::Secondary, PointerButton::Primary];
    let button = buttons.into_iter().find(|&button| pane.dragged_by(button));
    if let Some(motion) = button.and_then(|button| drag_move(Keymap::of(ui), button, keys, tool_is_passive)) {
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
        scrolling(ui, |it| it.was_precise = is_precise);
        if is_trackpad(ui) && !keys.command {
            apply(
                if keys.shift { Move::Pan } else { Move::Orbit },
                delta * if is_precise { 1.0 } else { line },
            );
        }
    }
    let wheel = if is_trackpad(ui) { 0.0 } else { scroll.y };
    camera.zoom(pinch * (wheel / POINTS_TO_DOUBLE).exp2());
}

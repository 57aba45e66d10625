//! Moving the camera with a mouse or a trackpad.

use eframe::egui::{PointerButton, Response, Ui};
use glam::Vec2;
use tonus_render::Camera;

const RADIANS_PER_POINT: f32 = 0.008;
/// Points of scrolling that double the size of things.
const SCROLL_TO_DOUBLE: f32 = 300.0;

/// Applies this frame's gestures over a pane. The main button is the camera's only if `tool_is_passive`.
pub fn navigate(ui: &Ui, pane: &Response, camera: &mut Camera, tool_is_passive: bool) {
    let (modifiers, scroll, pinch) =
        ui.input(|input| (input.modifiers, input.smooth_scroll_delta(), input.zoom_delta()));
    let is_dragging = pane.dragged_by(PointerButton::Middle)
        || pane.dragged_by(PointerButton::Secondary)
        || (pane.dragged_by(PointerButton::Primary) && (tool_is_passive || modifiers.alt));
    let drag = pane.drag_delta();
    if is_dragging && modifiers.shift {
        camera.pan(Vec2::new(drag.x, -drag.y) / pane.rect.height());
    } else if is_dragging {
        camera.orbit(Vec2::new(-drag.x, drag.y) * RADIANS_PER_POINT);
    }
    if pane.hovered() {
        camera.zoom(pinch * (scroll.y / SCROLL_TO_DOUBLE).exp2());
    }
}

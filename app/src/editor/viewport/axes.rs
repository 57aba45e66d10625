//! The world's axes in a corner of the viewport. A click on an end looks from there.

use crate::editor::shared::{Framing, View};
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Color32, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::Vec3;

/// Points: an axis's length, and the radius of its knob.
const LENGTH: f32 = 23.0;
const KNOB: f32 = 7.5;
const RED: Color32 = Color32::from_rgb(240, 96, 104);
const GREEN: Color32 = Color32::from_rgb(130, 204, 88);
const BLUE: Color32 = Color32::from_rgb(96, 156, 250);
/// Each with its letter, if it is a positive end, and what a screen reader calls it.
const ENDS: [(Vec3, Color32, &str, View, &str); 5] = [
    (Vec3::X, RED, "X", View::Left, "Look from +X"),
    (Vec3::NEG_X, RED, "", View::Right, "Look from −X"),
    (Vec3::Y, GREEN, "Y", View::Top, "Look from above"),
    (Vec3::Z, BLUE, "Z", View::Front, "Look from +Z"),
    (Vec3::NEG_Z, BLUE, "", View::Back, "Look from −Z"),
];

pub fn show(ui: &Ui, shared: &mut Shared, pane: Rect) {
    let (painter, middle) = (ui.painter_at(pane), pane.right_top() + vec2(-1.0, 1.0) * (LENGTH + KNOB + 9.0));
    let mut ends = ENDS.map(|(axis, color, letter, view, name)| {
        (shared.camera.rotation().conjugate() * axis, color, letter, view, name)
    });
    ends.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    for (seen, color, letter, view, name) in ends {
        let at = middle + vec2(seen.x, -seen.y) * LENGTH;
        let knob = ui.interact(
            Rect::from_center_size(at, Vec2::splat(2.0 * KNOB)),
            ui.make_persistent_id(name),
            Sense::click(),
        );
        knob.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        let color = if knob.hovered() { theme::STRONG } else { color };
        if letter.is_empty() {
            painter.circle(at, KNOB - 2.0, theme::SCRIM, (1.2, color.gamma_multiply(0.7)));
        } else {
            painter.line_segment([middle, at], (1.5, color));
            painter.circle_filled(at, KNOB, color);
            painter.text(at, Align2::CENTER_CENTER, letter, theme::small(), theme::WELL);
        }
        if knob.on_hover_text(format!("{name}, without perspective. Orbit to leave that view.")).clicked() {
            shared.framing = Some(Framing::From(view));
        }
    }
    if shared.camera.is_flat {
        painter.text(
            middle + vec2(0.0, LENGTH + KNOB + 4.0),
            Align2::CENTER_TOP,
            "orthographic",
            theme::small(),
            theme::WEAK,
        );
    }
}

//! The take's figures, beside the timeline.

use crate::editor::{State, theme};
use eframe::egui::{Align2, Role, Sense, Ui, WidgetInfo, vec2};

/// Points.
pub const WIDTH: f32 = 164.0;
const ROW_HEIGHT: f32 = 19.0;

pub fn show(ui: &mut Ui, state: &State) {
    let Some(metrics) = state.simulator.analysis().map(|analysis| &analysis.metrics) else { return };
    let centimetres = |metres: f32| format!("{:.1} cm", metres * 100.0);
    let worst = format!("{} strays most, by {:.1}°", metrics.worst_bone, metrics.worst_bone_deg);
    let tracking = format!("How far the bodies turn from the keyframes, on average; {worst}.");
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(2.0);
    for (name, figure, help) in [
        ("Tracking", format!("{:.1}°", metrics.tracking_deg), tracking.as_str()),
        (
            "Foot slide",
            centimetres(metrics.foot_slide_m),
            "The furthest that a planted foot strays from its keyframes.",
        ),
        (
            "Penetration",
            centimetres(metrics.penetration_m),
            "The deepest that any body is inside the floor or a wall.",
        ),
        (
            "Stretch",
            centimetres(metrics.stretch_m),
            "The widest that a joint is pulled apart. The mesh never shows it.",
        ),
        (
            "Jitter",
            centimetres(metrics.jitter_mps) + "/s",
            "How fast the bodies move in the last half second: near 0 if they have come to rest.",
        ),
    ] {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {figure}")));
        ui.painter().text(
            rect.left_center() + vec2(12.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            theme::body(),
            theme::WEAK,
        );
        ui.painter().text(
            rect.right_center() - vec2(2.0, 0.0),
            Align2::RIGHT_CENTER,
            figure,
            theme::body(),
            theme::STRONG,
        );
        response.on_hover_text(help);
    }
}

//! The heat strip: a row for each body, brighter where it is further from the ghost.

use super::summary::Summary;
use super::{Lane, why};
use crate::editor::theme;
use eframe::egui::{Color32, PointerButton, Rect, pos2};

pub(super) fn lanes(summary: &Summary) -> impl Iterator<Item = Lane<'_>> {
    let help = "The brighter, the further this body is from the ghost. Double-click its row to select it.";
    let analysis = &summary.analysis;
    let (count, seconds) =
        (analysis.drawable.take.binding.bodies.len(), analysis.drawable.take.duration() as f32);
    (0..count).map(move |body| {
        Lane::row(analysis.bone_of(body), help, move |ui, shared, rect, axis| {
            let (strip, middle) = (
                Rect::from_x_y_ranges(axis.x(0.0)..=axis.x(seconds), rect.y_range().shrink(1.5)),
                (body as f32 + 0.5) / count as f32,
            );
            ui.painter().image(
                summary.heat.id(),
                strip,
                Rect::from_min_max(pos2(0.0, middle), pos2(1.0, middle)),
                Color32::WHITE,
            );
            if summary.bodies.len() < count && summary.bodies.contains(&body) {
                ui.painter().vline(rect.left() - 5.0, rect.y_range(), (4.0, theme::ACCENT));
            }
            let Some(pointer) = why::pointer(ui, rect, &format!("Heat of {}", analysis.bone_of(body))) else {
                return;
            };
            why::spike(ui, analysis, &[body], pointer.x, rect, axis);
            if ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary)) {
                shared.selection.click(analysis.bone_of(body), false);
            }
        })
    })
}

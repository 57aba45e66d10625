//! The heat strip: a row for each body, brighter where it is further from the ghost.

use super::summary::Summary;
use super::{TimeAxis, name_row, why};
use crate::editor::{Shared, theme};
use eframe::egui::{Color32, Rangef, Rect, Ui, pos2};

pub fn lane(ui: &mut Ui, shared: &mut Shared, summary: Option<&Summary>, rect: Rect, axis: TimeAxis) {
    let help = "A row for each body, from the root down: the brighter, the further it is from the ghost. \
                Double-click a row to select its body.";
    name_row(ui, rect, "Bodies", help);
    let Some(summary) = summary else { return };
    let (analysis, rows) = (&summary.analysis, rect.y_range().shrink(2.0));
    let (count, seconds) =
        (analysis.drawable.take.binding.bodies.len(), analysis.drawable.take.duration() as f32);
    let strip = Rect::from_x_y_ranges(rect.left()..=axis.x(seconds), rows);
    let shown = Rect::from_min_max(pos2(0.0, 0.0), pos2((axis.duration / seconds).min(1.0), 1.0));
    ui.painter().image(summary.heat.id(), strip, shown, Color32::WHITE);
    let height = rows.span() / count as f32;
    let row =
        |body: usize| Rangef::new(rows.min + body as f32 * height, rows.min + (body + 1) as f32 * height);
    for &body in summary.bodies.iter().filter(|_| summary.bodies.len() < count) {
        ui.painter().vline(rect.left() - 3.0, row(body).expand(0.5), (4.0, theme::ACCENT));
    }

    let Some(pointer) = why::pointer(ui, rect, "Heat strip") else { return };
    let body = (((pointer.y - rows.min) / height) as usize).min(count - 1);
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(rect.x_range(), row(body)),
        0,
        theme::STRONG.gamma_multiply(0.2),
    );
    why::spike(ui, analysis, &[body], pointer.x, rect, axis);
    if ui.input(|input| input.pointer.button_double_clicked(eframe::egui::PointerButton::Primary)) {
        shared.selection.click(analysis.bone_of(body), false);
    }
}

//! What is written over the viewport: each pane's name, and the heat map's legend.

use crate::editor::shared::heat_of;
use crate::editor::theme;
use crate::editor::widgets::quantity;
use eframe::egui::{Align2, Color32, Mesh, Painter, Rect, Shape, StrokeKind, pos2, vec2};
use tonus_core::authoring::Channel;
use tonus_render::heat_color;

/// Points from a pane's edge.
const INSET: f32 = 10.0;
/// Fine enough to fall on every stop of the heat map.
const LEGEND_BANDS: u32 = 16;

/// A pane's name at its top left, after a dot of its colour. It gives the room that it took.
pub fn title(painter: &Painter, pane: Rect, color: Color32, name: &str, detail: &str) -> Rect {
    let name = painter.layout_no_wrap(name.into(), theme::bold(), theme::STRONG);
    let detail = painter.layout_no_wrap(detail.into(), theme::body(), theme::WEAK);
    let size = vec2(name.size().x + detail.size().x + 40.0, theme::ROW + 2.0);
    let plate = Rect::from_min_size(pane.min + vec2(INSET, INSET), size);
    painter.rect_filled(plate, theme::RADIUS, theme::SCRIM);
    painter.circle_filled(plate.left_center() + vec2(13.0, 0.0), 3.5, color);
    let start = plate.left_center() + vec2(23.0, -name.size().y / 2.0);
    painter.galley(start + vec2(name.size().x + 7.0, 0.0), detail, theme::WEAK);
    painter.galley(start, name, theme::STRONG);
    plate
}

/// A call to drop files, over the whole viewport.
pub fn invitation(painter: &Painter, area: Rect, text: &str) {
    painter.rect(area.shrink(INSET), theme::RADIUS, theme::SCRIM, (2.0, theme::ACCENT), StrokeKind::Inside);
    painter.text(area.center(), Align2::CENTER_CENTER, text, theme::bold(), theme::STRONG);
}

/// The heat map's scale at the bottom left. `pointed` is the value under the pointer.
pub fn legend(painter: &Painter, pane: Rect, (channel, label): (Channel, &str), pointed: Option<f32>) {
    let spec = channel.spec();
    let plate = Rect::from_min_size(pane.left_bottom() + vec2(INSET, -INSET - 58.0), vec2(170.0, 58.0));
    painter.rect_filled(plate, theme::RADIUS, theme::SCRIM);
    let inner = plate.shrink2(vec2(10.0, 6.0));
    let written =
        |value: f32| spec.choices.get(value as usize).map_or(quantity(value, spec.unit), |&name| name.into());
    painter.text(inner.left_top(), Align2::LEFT_TOP, label, theme::bold(), theme::STRONG);
    for (corner, value) in [(Align2::LEFT_BOTTOM, spec.min), (Align2::RIGHT_BOTTOM, spec.slider_max)] {
        painter.text(corner.pos_in_rect(&inner), corner, written(value), theme::small(), theme::TEXT);
    }

    let bar = Rect::from_x_y_ranges(inner.x_range(), inner.top() + 21.0..=inner.top() + 29.0);
    let along = |share: f32| bar.left() + share * bar.width();
    let mut gradient = Mesh::default();
    for band in 0..=LEGEND_BANDS {
        let share = band as f32 / LEGEND_BANDS as f32;
        let [red, green, blue] = heat_color(share);
        for y in [bar.top(), bar.bottom()] {
            gradient.colored_vertex(pos2(along(share), y), Color32::from_rgb(red, green, blue));
        }
    }
    (0..2 * LEGEND_BANDS).for_each(|vertex| gradient.add_triangle(vertex, vertex + 1, vertex + 2));
    painter.add(Shape::mesh(gradient));
    if let Some(value) = pointed {
        painter.text(inner.right_top(), Align2::RIGHT_TOP, written(value), theme::body(), theme::STRONG);
        painter.vline(along(heat_of(channel, value)), bar.y_range().expand(2.0), (2.0, theme::STRONG));
    }
}

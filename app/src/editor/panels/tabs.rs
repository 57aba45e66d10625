//! The strip of tabs over the inspector.

use crate::editor::{Tab, theme};
use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};

/// Points between two tabs' names, at least. With less, the tabs take two rows.
const LEAST_GAP: f32 = 14.0;

pub fn strip(ui: &mut Ui, tabs: &[Tab], current: &mut Tab) {
    let text = |tab: &Tab| ui.painter().layout_no_wrap(tab.name.into(), theme::body(), Color32::PLACEHOLDER);
    let galleys: Vec<_> = tabs.iter().map(text).collect();
    let widths = galleys.iter().map(|galley| galley.size().x + LEAST_GAP);
    let rows = if widths.sum::<f32>() > ui.available_width() { 2 } else { 1 };
    let height = theme::ROW + if rows == 1 { 10.0 } else { 3.0 };
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), rows as f32 * height), Sense::hover());
    ui.painter().hline(whole.x_range(), whole.bottom(), (1.0, theme::LINE));
    let per_row = tabs.len().div_ceil(rows);
    // Tabs in one column share the width of its widest name.
    let column =
        |index: usize| galleys.iter().skip(index).step_by(per_row).map(|it| it.size().x).fold(0.0, f32::max);
    let padding = (whole.width() - (0..per_row).map(column).sum::<f32>()) / per_row as f32;
    for (index, (&tab, galley)) in tabs.iter().zip(&galleys).enumerate() {
        let left: f32 = (0..index % per_row).map(|before| column(before) + padding).sum();
        let corner = whole.min + vec2(left, (index / per_row) as f32 * height);
        let rect = Rect::from_min_size(corner, vec2(column(index % per_row) + padding, height));
        let response =
            ui.interact(rect, ui.make_persistent_id(tab.name), Sense::click()).on_hover_text(tab.help);
        if response.clicked() {
            *current = tab;
        }
        let is_chosen = *current == tab;
        response
            .widget_info(|| WidgetInfo::selected(Role::Tab, true, is_chosen, format!("{} tab", tab.name)));
        let is_lit = is_chosen || response.hovered() || response.has_focus();
        let color = if is_lit { theme::STRONG } else { theme::WEAK };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley.clone(), color);
        if is_chosen {
            ui.painter().hline(
                rect.x_range().shrink(padding / 4.0),
                rect.bottom() - 1.0,
                (2.0, theme::ACCENT),
            );
        }
    }
}

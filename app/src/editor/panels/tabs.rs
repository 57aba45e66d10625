//! The strip of the workspace's tabs, over the inspector.

use crate::editor::{Tab, theme};
use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};

/// Points of room around each name, at most.
const PADDING: f32 = 24.0;

pub fn strip(ui: &mut Ui, current: &mut Tab) {
    let text =
        |tab: Tab| (tab, ui.painter().layout_no_wrap(tab.name.into(), theme::body(), Color32::PLACEHOLDER));
    let tabs: Vec<_> = current.workspace.tabs().map(text).collect();
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW + 10.0), Sense::hover());
    ui.painter().hline(whole.x_range(), whole.bottom(), (1.0, theme::LINE));
    let spare = whole.width() - tabs.iter().map(|(_, galley)| galley.size().x).sum::<f32>();
    let (padding, mut left) = (PADDING.min(spare / tabs.len() as f32), whole.left());
    for (tab, galley) in tabs {
        let rect = Rect::from_x_y_ranges(left..=left + galley.size().x + padding, whole.y_range());
        left = rect.right();
        let response =
            ui.interact(rect, ui.make_persistent_id(tab.name), Sense::click()).on_hover_text(tab.help);
        if response.clicked() {
            *current = tab;
        }
        let is_chosen = *current == tab;
        response
            .widget_info(|| WidgetInfo::selected(Role::Tab, true, is_chosen, format!("{} tab", tab.name)));
        let color = if is_chosen || response.hovered() { theme::STRONG } else { theme::WEAK };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
        if is_chosen {
            ui.painter().hline(
                rect.x_range().shrink(padding / 3.0),
                rect.bottom() - 1.0,
                (2.0, theme::ACCENT),
            );
        }
    }
}

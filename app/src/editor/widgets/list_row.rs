//! One row of a list or a tree.

use super::icons::{self, Icon};
use super::paint_cut_text;
use crate::editor::theme;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

/// An icon and a name, with a detail at the right end.
pub struct ListRow<'a> {
    pub icon: Icon,
    /// `None` takes a quiet grey.
    pub icon_color: Option<Color32>,
    pub name: &'a str,
    pub detail: &'a str,
    pub selected: bool,
    /// Shown more quietly than its neighbours.
    pub minor: bool,
    /// Points before the icon.
    pub indent: f32,
}

impl<'a> ListRow<'a> {
    pub const HEIGHT: f32 = 20.0;

    pub fn new(icon: Icon, name: &'a str, detail: &'a str, selected: bool) -> Self {
        Self { icon, icon_color: None, name, detail, selected, minor: false, indent: 0.0 }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), Self::HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, self.selected, self.name));
        let painter = ui.painter();
        if self.selected || response.contains_pointer() || response.has_focus() {
            painter.rect_filled(rect, 3, if self.selected { theme::ACCENT_FILL } else { theme::RAISED });
        }
        let (name_color, detail_color) = match (self.selected, self.minor) {
            (true, _) => (theme::STRONG, theme::TEXT),
            (false, true) => (theme::WEAK, theme::FAINT),
            (false, false) => (theme::TEXT, theme::WEAK),
        };
        let left = rect.left() + self.indent;
        let icon_color = self.icon_color.unwrap_or(detail_color);
        icons::paint(painter, self.icon, pos2(left + 11.0, rect.center().y), icon_color);
        // A long detail gives way to the name.
        let name_width = painter.layout_no_wrap(self.name.into(), theme::body(), name_color).size().x;
        let mut job = LayoutJob::simple_singleline(self.detail.into(), theme::small(), detail_color);
        job.wrap = TextWrapping::truncate_at_width(
            (rect.right() - left - name_width - 38.0).max(rect.width() / 3.0),
        );
        let galley = painter.layout_job(job);
        let detail = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(8.0, 0.0), galley.size());
        painter.galley(detail.min, galley, detail_color);
        let room = rect.with_min_x(left + 22.0).with_max_x(detail.left() - 4.0);
        let is_cut = paint_cut_text(ui, room, self.name, theme::body(), name_color);
        if is_cut { response.on_hover_text(self.name) } else { response }
    }
}

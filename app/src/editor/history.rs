//! The undo history, as a list to click in. It floats, and editing goes on beneath it.

use super::widgets::{self, ListRow, icons};
use super::{Shared, theme};
use eframe::egui::{Align2, Context, Frame, Id, Rect, ScrollArea, Window, vec2};

const WIDTH: f32 = 220.0;
const MOST_ROWS: usize = 12;

/// It starts in a corner of the `viewport`.
pub fn show(context: &Context, shared: &mut Shared, viewport: Rect) {
    let history = shared.project.history();
    let (steps, present) = (history.steps().collect::<Vec<_>>(), history.position());
    let (mut clicked, mut is_closed) = (None, false);
    let window = Window::new("History")
        .title_bar(false)
        .resizable(false)
        .frame(Frame::popup(&context.global_style()))
        .pivot(Align2::RIGHT_TOP)
        .default_pos(viewport.right_top() + vec2(-10.0, 10.0));
    window.show(context, |ui| {
        ui.set_width(WIDTH);
        widgets::heading(ui, "History", |ui| {
            is_closed =
                widgets::icon_button(ui, icons::CLOSE, "Close the history", false, theme::ROW).clicked();
        });
        widgets::short_well(ui, steps.len().min(MOST_ROWS) as f32, |ui| {
            let shown = Id::unique("step on show");
            let earlier = ui.data_mut(|data| data.get_temp_mut_or(shown, None).replace(present));
            let list = widgets::revealing(
                ScrollArea::vertical(),
                ui,
                Some(present).filter(|_| earlier != Some(present)),
            );
            list.show_rows(ui, ListRow::HEIGHT, steps.len(), |ui, rows| {
                for (index, step) in steps.iter().enumerate().take(rows.end).skip(rows.start) {
                    let name = if step.label.is_empty() { "Opened" } else { step.label };
                    let detail = if step.is_saved && index > 0 { "saved" } else { "" };
                    let icon = if index > present { icons::BONE } else { icons::BODY };
                    let row = ListRow {
                        minor: index > present,
                        ..ListRow::new(icon, name, detail, index == present)
                    };
                    if row.show(ui).clicked() {
                        clicked = Some(index);
                    }
                }
            });
        });
    });
    shared.display.history &= !is_closed;
    if let Some(position) = clicked {
        shared.notice.clear();
        shared.move_in_history(|history| history.go_to(position));
        context.request_repaint();
    }
}

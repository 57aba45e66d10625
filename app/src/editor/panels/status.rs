//! The status bar: what the mouse does, and what the editor is doing.

use crate::editor::dialog::Report;
use crate::editor::files::Files;
use crate::editor::widgets::{self, icons};
use crate::editor::{State, theme};
use eframe::egui::{Align, Button, Label, Layout, RichText, Spinner, Ui};

pub fn show(ui: &mut Ui, state: &mut State, files: &mut Files) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            warnings(ui, state);
            let streaming =
                state.take().map(|take| take.duration() / take.shot.seconds).filter(|&share| share < 1.0);
            if let Some(activity) = files.activity(state) {
                if widgets::icon_button(ui, icons::CLOSE, "Cancel loading", false, 18.0)
                    .on_hover_text("Cancel")
                    .clicked()
                {
                    files.cancel(state);
                }
                ui.label(RichText::new(activity).small());
                ui.add(Spinner::new().size(12.0));
            } else if let Some(share) = streaming.filter(|_| !state.simulator.is_settled()) {
                widgets::note(ui, format!("Simulating {:.0}%", share * 100.0));
            }
            let (text, color) = match state.simulator.failure() {
                Some(failure) => (format!("This take cannot be simulated: {failure}"), theme::ERROR),
                None if state.notice.is_empty() => (state.tool.hint.to_owned(), theme::WEAK),
                None => (state.notice.clone(), theme::STRONG),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(text).small().color(color)).truncate());
            });
        });
    });
}

/// A button that lists what was skipped, repaired or guessed in the source files.
fn warnings(ui: &mut Ui, state: &mut State) {
    let of_textures = state.staged().into_iter().flat_map(|staged| &staged.model.warnings);
    let warnings: Vec<&String> = state.document().library.warnings.iter().chain(of_textures).collect();
    let text =
        RichText::new(widgets::count(warnings.len(), "warning", "warnings")).small().color(theme::WARNING);
    if !warnings.is_empty() && ui.add(Button::new(text).frame(false)).clicked() {
        let warnings = warnings.into_iter().cloned().collect();
        state.reports.push_back(Report {
            title: "About the source files".into(),
            lines: Vec::new(),
            warnings,
        });
    }
}

//! The status bar: what the mouse does, and what the editor is doing.

use super::files::Files;
use super::viewport::navigation;
use super::widgets::{self, Report, icons};
use super::{Shared, theme};
use eframe::egui::{Align, Button, Label, Layout, ProgressBar, RichText, Spinner, Ui};

pub fn show(ui: &mut Ui, shared: &mut Shared, files: &mut Files) {
    drop_old_notice(ui, shared);
    widgets::from_right(ui, |ui| {
        files.show_live_export(ui, shared);
        warnings(ui, shared);
        if files.recorder.progress().is_some_and(|share| progress(ui, "Recording", share)) {
            files.recorder.cancel();
        }
        for (doing, task) in &shared.tasks {
            if !task.is_cancelled() && progress(ui, doing, task.share()) {
                task.cancel();
            }
        }
        let streaming =
            shared.take().map(|take| take.duration() / take.shot.seconds).filter(|&share| share < 1.0);
        if let Some(activity) = files.activity(shared) {
            if cancel(ui, "loading") {
                files.cancel(shared);
            }
            ui.label(RichText::new(activity).small());
            ui.add(Spinner::new().size(12.0));
        } else if let Some(share) = shared.simulator.generating() {
            bar(ui, "Generating the stage", share);
        } else if let Some(share) = streaming.filter(|_| !shared.simulator.is_settled()) {
            widgets::note(ui, format!("Simulating {:.0}%", share * 100.0));
        }
        let (text, color) = match shared.simulator.failure() {
            Some(failure) => (format!("This take cannot be simulated: {failure}"), theme::ERROR),
            None if shared.notice.is_empty() => (hint(ui, shared), theme::WEAK),
            None => (shared.notice.clone(), theme::STRONG),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(text).small().color(color)).truncate());
        });
    });
}

/// A notice lasts until the user moves on to another workspace.
fn drop_old_notice(ui: &Ui, shared: &mut Shared) {
    let (id, now) = (ui.make_persistent_id("notice"), (shared.notice.clone(), shared.tab.workspace));
    let earlier = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_insert_with(id, || now.clone()), now.clone())
    });
    if earlier.0 == now.0 && earlier.1 != now.1 {
        shared.notice.clear();
    }
}

/// What the tool does with the mouse, and then what the camera does.
fn hint(ui: &Ui, shared: &Shared) -> String {
    [
        shared.driving_hint().as_ref().map_or(shared.tool.hints, std::slice::from_ref),
        &[navigation::hint(ui, shared)],
    ]
    .concat()
    .join("     ")
}

/// A bar for work that is `doing` something. It says whether the user cancels it.
fn progress(ui: &mut Ui, doing: &str, share: f32) -> bool {
    let cancels = cancel(ui, &doing.to_lowercase());
    bar(ui, doing, share);
    cancels
}

fn cancel(ui: &mut Ui, doing: &str) -> bool {
    widgets::icon_button(ui, icons::CLOSE, &format!("Cancel {doing}"), false, 18.0)
        .on_hover_text("Cancel")
        .clicked()
}

fn bar(ui: &mut Ui, doing: &str, share: f32) {
    ui.add(ProgressBar::new(share).desired_width(120.0).desired_height(6.0).fill(theme::ACCENT));
    ui.label(RichText::new(format!("{doing} {:.0}%", 100.0 * share)).small());
}

/// A button that lists what was skipped, repaired or guessed in the source files.
fn warnings(ui: &mut Ui, shared: &mut Shared) {
    let of_textures = shared.drawable().into_iter().flat_map(|drawable| drawable.warnings());
    let warnings: Vec<&String> = shared.document().library.warnings.iter().chain(of_textures).collect();
    let text =
        RichText::new(widgets::count(warnings.len(), "warning", "warnings")).small().color(theme::WARNING);
    if !warnings.is_empty() && ui.add(Button::new(text).frame(false)).clicked() {
        let warnings = warnings.into_iter().cloned().collect();
        shared.reports.push_back(Report {
            title: "About the source files".into(),
            lines: Vec::new(),
            warnings,
        });
    }
}

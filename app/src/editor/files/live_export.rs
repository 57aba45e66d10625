//! Export on change: keeps a running game's tuning file in step with the project.

use super::output::{Output, explain};
use super::{Files, file_name};
use crate::editor::job::Job;
use crate::editor::{Shared, theme};
use eframe::egui::{Button, Context, RichText, Ui};
use std::path::{Path, PathBuf};
use tonus_core::Tuning;
use tonus_lab::Document;
use tonus_lab::deliver::output::Consent;

/// Seconds from an edit to its export. Further edits do not put it off, so a game follows a drag while it lasts.
const WAIT: f64 = 0.25;
/// Seconds before a failed export is tried again: on Windows a game that is reading the file can hold it.
const RETRY: f64 = 1.0;

#[derive(Default)]
pub struct LiveExport {
    /// Whether the preferences have been asked about this project.
    has_recalled: bool,
    /// What the file holds, or will when the job ends.
    sent: Option<Tuning>,
    due: Option<f64>,
    job: Option<Job<Result<(), tonus_lab::Error>>>,
    failure: Option<String>,
}

impl Files {
    pub fn toggle_live_export(&mut self, context: &Context, shared: &mut Shared) {
        if shared.exports_on_change.take().is_some() {
            shared.notice = "Edits are no longer exported".into();
        } else if let Some(file) = &self.exported {
            shared.exports_on_change = Some(file.clone());
        } else {
            self.choose_output(context, shared, Output::Tuning { is_live: true });
        }
        (self.live.sent, self.live.due, self.live.failure) = (None, None, None);
    }

    /// Has this frame's edits exported, if they should be.
    pub fn keep_exported(&mut self, context: &Context, shared: &mut Shared) {
        self.remember_live_export(shared);
        let (live, now) = (&mut self.live, context.input(|input| input.time));
        if let Some(result) = live.job.as_ref().and_then(Job::poll) {
            live.job = None;
            live.failure = result.map_or_else(|it| Some(it.to_string()), |it| it.err().as_ref().map(explain));
            if live.failure.is_some() {
                (live.sent, live.due) = (None, Some(now + RETRY));
            }
            context.request_repaint();
        }
        let tuning = &shared.project.binding().tuning;
        let is_behind = live.job.is_none() && live.sent.as_ref() != Some(tuning);
        let Some(file) = shared.exports_on_change.clone().filter(|_| is_behind) else { return };
        let wait = *live.due.get_or_insert(now + WAIT) - now;
        if wait > 0.0 {
            return context.request_repaint_after_secs(wait as f32);
        }
        (live.sent, live.due) = (Some(tuning.clone()), None);
        let document = shared.document().clone();
        live.job = Some(Job::spawn(context, move || export_if_changed(&document, &file)));
    }

    /// It is the user's and not the project's, because the path is one on this machine.
    fn remember_live_export(&mut self, shared: &mut Shared) {
        let is_new = !std::mem::replace(&mut self.live.has_recalled, true);
        // JSON has no way to write any other path.
        let Some(project) = shared.project.file().and_then(Path::to_str) else { return };
        let remembered = &mut shared.preferences.exports_on_change;
        if is_new {
            shared.exports_on_change = remembered.get(project).map(PathBuf::from);
            self.exported.clone_from(&shared.exports_on_change);
        }
        match shared.exports_on_change.as_deref().and_then(Path::to_str) {
            Some(file) => remembered.insert(project.into(), file.into()),
            None => remembered.remove(project),
        };
    }

    /// For the status bar. A click on a failure shows it whole.
    pub fn show_live_export(&self, ui: &mut Ui, shared: &mut Shared) {
        let Some(file) = &shared.exports_on_change else { return };
        let is_behind = self.live.job.is_some() || self.live.due.is_some();
        let (text, color, hint) = match &self.live.failure {
            Some(failure) => ("Not exported to", theme::ERROR, format!("{failure}. Tonus keeps trying.")),
            None => (
                "Live to",
                if is_behind { theme::WEAK } else { theme::ACCENT },
                format!(
                    "Every edit is written to {}. File > Export on change turns that off.",
                    file.display()
                ),
            ),
        };
        let text = RichText::new(format!("{text} {}", file_name(file))).small().color(color);
        if ui.add(Button::new(text).frame(false)).on_hover_text(&hint).clicked() {
            shared.notice = hint;
        }
    }
}

/// Opening a project must not touch a file that is up to date.
fn export_if_changed(document: &Document, file: &Path) -> Result<(), tonus_lab::Error> {
    // The game needs only the tuning, and a plain export says why the page was not written.
    if tonus_formats::read_file(file).ok() == Some(document.tuning()?.to_json().into_bytes()) {
        document.export_handoff(file).ok();
        return Ok(());
    }
    document.export(file, &Consent::Nothing).map(drop)
}

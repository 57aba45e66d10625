//! Edits that read files or refit the rig. Each is made on a copy, off the window's thread, as one undo step.

use super::encoding::{Retry, Undecoded};
use crate::editor::State;
use crate::editor::dialog::Report;
use crate::editor::job::Job;
use eframe::egui::Context;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_formats::Encoding;
use tonus_lab::edit::reimport;
use tonus_lab::{Document, Error};

/// With the files that it went on without, because it could not read them.
type Outcome = (Report, Vec<tonus_formats::Error>);
type Work = dyn Fn(&mut Document) -> Result<Outcome, Error> + Send + Sync;

#[derive(Clone)]
pub struct Change {
    /// Names it in the status bar and in the undo menu.
    pub label: &'static str,
    work: Arc<Work>,
}

/// The first of the state's changes, being made on the document of this revision.
pub struct Changing {
    revision: u64,
    job: Job<Result<(Document, Outcome), Error>>,
}

impl Change {
    /// A report that is only a title goes to the status bar.
    pub fn new(
        label: &'static str,
        work: impl Fn(&mut Document) -> Result<Report, Error> + Send + Sync + 'static,
    ) -> Self {
        Self::partial(label, move |document| Ok((work(document)?, Vec::new())))
    }

    /// A change that goes on without the files that it cannot read.
    pub(super) fn partial(
        label: &'static str,
        work: impl Fn(&mut Document) -> Result<Outcome, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { label, work: Arc::new(work) }
    }

    /// The same change, with these files read in this encoding.
    pub(super) fn reading(self, files: Vec<PathBuf>, encoding: Encoding) -> Self {
        Self::partial(self.label, move |document| {
            files.iter().for_each(|file| document.project.encodings.set(file, encoding));
            (self.work)(document)
        })
    }

    /// A change that fits the ragdoll again. It interrupts only to say that something was lost.
    pub fn refit(
        label: &'static str,
        work: impl Fn(&mut Document) -> Result<reimport::Report, Error> + Send + Sync + 'static,
    ) -> Self {
        Self::new(label, move |document| {
            let report = work(document)?;
            let lost_nothing = report.lost_bodies.is_empty() && report.unplaced.is_empty();
            let lines = if lost_nothing { Vec::new() } else { report.sentences() };
            Ok(Report { title: "The ragdoll was fitted again".into(), lines, warnings: Vec::new() })
        })
    }
}

/// Takes in the change that has finished, and starts the next. It gives the files whose encoding the user must name.
pub fn work(context: &Context, state: &mut State, changing: &mut Option<Changing>) -> Option<Box<Undecoded>> {
    let mut undecoded = None;
    let revision = state.project.history().revision();
    if let Some((base, outcome)) = changing.as_ref().and_then(|it| Some((it.revision, it.job.poll()?))) {
        *changing = None;
        // If the user edited meanwhile, it is made again on top of their edit.
        if let Some(change) = state.changes.pop_front_if(|_| base == revision) {
            let label = change.label;
            let made = outcome.map(|outcome| {
                let (changed, report) = outcome?;
                state.adopt(label, changed)?;
                Ok::<_, Error>(report)
            });
            let title = format!("{label} failed, and the project is as it was");
            undecoded = match &made {
                Ok(Ok((_, unread))) => Undecoded::among(unread, Retry::Change(change)),
                Ok(Err(error)) => Undecoded::among(error.unread(), Retry::Change(change)),
                Err(_) => None,
            };
            match made {
                Ok(Ok((report, _))) if report.lines.is_empty() && report.warnings.is_empty() => {
                    state.notice = report.title
                }
                Ok(Ok((report, _))) => state.reports.push_back(report),
                Ok(Err(_)) if undecoded.is_some() => {}
                Ok(Err(error)) => state.refuse(&title, error),
                Err(crashed) => state.refuse(&title, crashed),
            }
        }
    }
    if let Some(Change { work, .. }) = state.changes.front().filter(|_| changing.is_none()).cloned() {
        let (mut document, revision) = (state.document().clone(), state.project.history().revision());
        let job = Job::spawn(context, move || work(&mut document).map(|report| (document, report)));
        *changing = Some(Changing { revision, job });
    }
    undecoded
}

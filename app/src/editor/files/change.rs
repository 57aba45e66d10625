//! Edits that read files or refit the rig. Each is made on a copy, off the window's thread, as one undo step.

use crate::editor::State;
use crate::editor::dialog::Report;
use crate::editor::job::Job;
use eframe::egui::Context;
use std::sync::Arc;
use tonus_lab::{Document, Error, reimport};

type Work = dyn Fn(&mut Document) -> Result<Report, Error> + Send + Sync;

#[derive(Clone)]
pub struct Change {
    /// Names it in the status bar and in the undo menu.
    pub label: &'static str,
    work: Arc<Work>,
}

/// The first of the state's changes, being made on the document of this revision.
pub struct Changing {
    revision: u64,
    job: Job<Result<(Document, Report), Error>>,
}

impl Change {
    /// A report that is only a title goes to the status bar.
    pub fn new(
        label: &'static str,
        work: impl Fn(&mut Document) -> Result<Report, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { label, work: Arc::new(work) }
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

/// Takes in the change that has finished, and starts the next.
pub fn work(context: &Context, state: &mut State, changing: &mut Option<Changing>) {
    let revision = state.project.history().revision();
    if let Some((base, outcome)) = changing.as_ref().and_then(|it| Some((it.revision, it.job.poll()?))) {
        *changing = None;
        // If the user edited meanwhile, it is made again on top of their edit.
        if let Some(Change { label, .. }) = state.changes.pop_front_if(|_| base == revision) {
            let made = outcome.map(|outcome| {
                let (changed, report) = outcome?;
                state.adopt(label, changed)?;
                Ok::<_, Error>(report)
            });
            let title = format!("{label} failed, and the project is as it was");
            match made {
                Ok(Ok(report)) if report.lines.is_empty() && report.warnings.is_empty() => {
                    state.notice = report.title
                }
                Ok(Ok(report)) => state.reports.push_back(report),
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
}

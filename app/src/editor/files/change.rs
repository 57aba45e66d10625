//! Makes the queued changes one after another, and takes each in.

use super::encoding::Undecoded;
use crate::editor::Shared;
use crate::editor::job::Job;
use crate::editor::shared::{Change, Outcome};
use eframe::egui::Context;
use tonus_lab::{Document, Error};

/// The first of the state's changes, being made on the document of this revision.
pub struct Changing {
    revision: u64,
    job: Job<Result<(Document, Outcome), Error>>,
}

/// Takes in the change that has finished, and starts the next. It gives the files whose encoding the
/// user must name, with the change to try again.
pub fn work(
    context: &Context,
    shared: &mut Shared,
    changing: &mut Option<Changing>,
) -> Option<(Undecoded, Change)> {
    let mut undecoded = None;
    let revision = shared.project.history().revision();
    if let Some((base, outcome)) = changing.as_ref().and_then(|it| Some((it.revision, it.job.poll()?))) {
        *changing = None;
        // If the user edited meanwhile, it is made again on top of their edit.
        if let Some(change) = shared.changes.pop_front_if(|_| base == revision) {
            let label = change.label;
            let made = outcome.map(|outcome| {
                let (changed, report) = outcome?;
                shared.adopt(label, changed)?;
                Ok::<_, Error>(report)
            });
            let title = format!("{label} failed, and the project is as it was");
            undecoded = match &made {
                Ok(Ok((_, unread))) => Undecoded::among(unread),
                Ok(Err(error)) => Undecoded::among(error.unread()),
                Err(_) => None,
            }
            .zip(Some(change));
            match made {
                Ok(Ok((report, _))) if report.lines.is_empty() && report.warnings.is_empty() => {
                    shared.notice = report.title
                }
                Ok(Ok((report, _))) => shared.reports.push_back(report),
                Ok(Err(_)) if undecoded.is_some() => {}
                Ok(Err(error)) => shared.refuse(&title, error),
                Err(crashed) => shared.refuse(&title, crashed),
            }
        }
    }
    if let Some(Change { work, .. }) = shared.changes.front().filter(|_| changing.is_none()).cloned() {
        let (mut document, revision) = (shared.document().clone(), shared.project.history().revision());
        let job = Job::spawn(context, move || work(&mut document).map(|report| (document, report)));
        *changing = Some(Changing { revision, job });
    }
    undecoded
}

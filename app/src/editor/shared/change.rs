//! Edits that read files or refit the rig. Each is made on a copy, off the window's thread, as one undo step.

use crate::editor::widgets::Report;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_formats::Encoding;
use tonus_lab::edit::{references, reimport};
use tonus_lab::{Document, Error};

/// With the files that it went on without, because it could not read them.
pub type Outcome = (Report, Vec<tonus_formats::Error>);
type Work = dyn Fn(&mut Document) -> Result<Outcome, Error> + Send + Sync;

#[derive(Clone)]
pub struct Change {
    /// Names it in the status bar and in the undo menu.
    pub label: &'static str,
    pub work: Arc<Work>,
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
    pub fn partial(
        label: &'static str,
        work: impl Fn(&mut Document) -> Result<Outcome, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { label, work: Arc::new(work) }
    }

    /// The same change, with these files read in this encoding.
    pub fn reading(self, files: Vec<PathBuf>, encoding: Encoding) -> Self {
        Self::partial(self.label, move |document| {
            files.iter().for_each(|file| document.project.encodings.set(file, encoding));
            (self.work)(document)
        })
    }

    /// A change to the list of clips. What names a clip follows it to a new name.
    pub fn of_clips(label: &'static str, work: impl Fn(&mut Document) + Send + Sync + 'static) -> Self {
        Self::new(label, move |document| {
            let earlier = document.library.clone();
            work(document);
            references::follow_clips(document, &earlier);
            Ok(Report::default())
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
            Ok(Report::new("The ragdoll was fitted again", lines))
        })
    }
}

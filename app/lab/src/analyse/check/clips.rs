//! Each clip's own problems, without the set-up's and without fixes, which is quick enough to follow every edit.

use super::case::EVERY_CLIP;
use super::pruner::Pruner;
use super::survey::Checker;
use super::{Case, Finding};
use crate::analyse::progress::Progress;
use crate::{Document, Error};
use std::cmp::Reverse;

/// Plays some clips in turn as a check does, and gives what it finds in each to `found`, the worst first.
pub fn check_clips<'a>(
    document: &Document,
    clips: Vec<&'a str>,
    progress: &Progress,
    mut found: impl FnMut(&'a str, Vec<Finding>),
) -> Result<(), Error> {
    let (checker, pruner) = (Checker::new(document, progress), Pruner::new(document));
    progress.expect_more(clips.len());
    for clip in clips {
        let case = Case::new(document, Some(EVERY_CLIP), Some(clip), None);
        let readings = checker.outcome(&pruner.of(&case), &case)?.readings;
        let mut findings: Vec<Finding> = readings.into_iter().filter_map(|reading| reading.finding).collect();
        findings.retain(|finding| !document.project.has_dismissed(finding));
        findings.sort_by_key(|finding| (Reverse(finding.severity), finding.rule));
        found(clip, findings);
        progress.finish(1);
    }
    Ok(())
}

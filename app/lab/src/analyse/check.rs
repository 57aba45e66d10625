//! Diagnosis: what is wrong with a project, and fixes that have been simulated.
//!
//! [`diagnose`] reads the set-up and watches a take of each [`Case`], on all cores. [`repair`] applies the fixes
//! that make nothing worse.

mod approval;
mod case;
mod clips;
mod dismissal;
mod expectation;
mod finding;
mod fix;
mod flaws;
mod ownership;
mod plan;
mod pruner;
mod reference;
mod remedies;
mod repair;
mod setup;
mod signals;
mod straying;
mod survey;
mod take_rules;
mod watch;

pub use approval::{approve, own_scenario};
pub use case::Case;
pub use clips::check_clips;
pub use dismissal::FindingFilter;
pub use expectation::Expectation;
pub use finding::{Curve, Finding, Fix, Outcome};
pub use plan::{Plan, Shard};
pub use repair::{Repair, repair};

pub(crate) use expectation::missed_expectations;
pub(crate) use signals::Track;
pub(crate) use watch::{BLOWS_UP, envelope, peak};

use super::progress::Progress;
use crate::model::rule::Severity;
use crate::{Document, Error};
use survey::Checker;

/// What was checked, and what was found.
#[derive(Debug, Clone)]
pub struct Diagnosis {
    /// Errors first; then by rule and bone, the worst of each first.
    pub findings: Vec<Finding>,
    /// Those that the project has dismissed, which count for nothing.
    pub dismissed: Vec<Finding>,
    pub has_setup: bool,
    /// In the plan's order.
    pub outcomes: Vec<Outcome>,
}

impl Diagnosis {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The findings of one rule on one bone together: one fault shows in many takes.
    pub fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(Finding::is_like)
    }

    /// The findings of a take, or of the set-up.
    pub fn found_in<'a>(&'a self, case: Option<&'a Case>) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| finding.watched_case() == case)
    }

    /// "2 errors and 1 warning in the set-up and 23 takes".
    pub fn summary(&self) -> String {
        let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let found = match [Severity::Error, Severity::Warning].map(|severity| self.count(severity)) {
            [0, 0] => "No problems".to_owned(),
            [errors, warnings] => format!("{} and {}", count(errors, "error"), count(warnings, "warning")),
        };
        let setup = if self.has_setup { "the set-up and " } else { "" };
        let dismissed = match self.dismissed.len() {
            0 => String::new(),
            count => format!(", and {count} dismissed"),
        };
        format!("{found} in {setup}{}{dismissed}", count(self.outcomes.len(), "take"))
    }
}

/// Finds what is wrong, and tries fixes for it.
pub fn diagnose(document: &Document, plan: &Plan, progress: &Progress) -> Result<Diagnosis, Error> {
    let checker = Checker::new(document, progress);
    checker.diagnose(&checker.survey(document.clone(), plan, None)?, plan)
}

//! Applies the fixes that make nothing else worse, in any take of the plan.

use super::fix::{self, harms};
use super::ownership::overrules;
use super::reference::Reference;
use super::survey::Survey;
use super::{Diagnosis, Finding, Plan, conclude};
use crate::Document;
use crate::analyse::progress::{Cancelled, Progress};

/// One fix can uncover another. After this many rounds the rest is left for the next run.
const MOST_ROUNDS: usize = 3;

#[derive(Debug, Clone)]
pub struct Repair {
    pub document: Document,
    /// The findings whose fixes were applied, in order.
    pub fixed: Vec<Finding>,
    /// What is left.
    pub diagnosis: Diagnosis,
}

/// Fixes what `plan` finds. Each fix is proved on the whole project, whatever the plan.
pub fn repair(original: &Document, plan: &Plan, progress: &Progress) -> Result<Repair, Cancelled> {
    let (reference, mut proof) = (Reference::new(original), plan.clone());
    proof.cases.extend(Plan::whole(original).cases.into_iter().filter(|case| !plan.cases.contains(case)));
    let part = |all: &Survey| Survey {
        setup: all.setup.clone(),
        outcomes: all.outcomes[..plan.cases.len()].to_vec(),
    };
    let (mut document, mut survey) = (original.clone(), Survey::of(original, &reference, &proof, progress)?);
    let (mut fixed, mut tried) = (Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let (mut findings, fixed_before) = (part(&survey).findings(plan), fixed.len());
        findings.retain(|finding| !document.project.has_dismissed(finding));
        fix::offer(&document, &reference, &survey, &mut findings, progress)?;
        for finding in findings {
            let Some(fix) = finding.fix.as_ref().filter(|fix| fix.is_safe() && !tried.contains(&fix.action))
            else {
                continue;
            };
            let Some(before) = figure(&survey, &finding) else { continue };
            tried.push(fix.action.clone());
            let mut edited = document.clone();
            fix.apply(&mut edited.project);
            if overrules(&original.project, &edited.project, &reference) {
                continue;
            }
            let after = survey.after_edit([&document, &edited], &reference, &proof, progress)?;
            let helps = figure(&after, &finding).is_none_or(|after| after < before);
            if helps && harms((&survey.setup, &survey.outcomes), (&after.setup, &after.outcomes)).is_empty() {
                (document, survey) = (edited, after);
                fixed.push(finding);
            }
        }
        if fixed.len() == fixed_before {
            break;
        }
    }
    let diagnosis = conclude(&document, &reference, plan, part(&survey), progress)?;
    Ok(Repair { document, fixed, diagnosis })
}

/// A finding's figure now, unless it is gone.
fn figure(survey: &Survey, finding: &Finding) -> Option<f32> {
    let outcome = survey.outcomes.iter().find(|outcome| Some(&outcome.case) == finding.watched_case());
    let readings = outcome.map_or(&survey.setup, |outcome| &outcome.readings);
    Some(readings.iter().find(|it| it.is_of(finding.rule, &finding.bone))?.finding.as_ref()?.value)
}

//! Applies the fixes that make nothing else worse, in any take of the plan.

use super::fix::harms;
use super::ownership::overrules;
use super::survey::{Checker, Survey};
use super::{Diagnosis, Finding, Plan};
use crate::analyse::progress::Progress;
use crate::{Document, Error};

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
pub fn repair(original: &Document, plan: &Plan, progress: &Progress) -> Result<Repair, Error> {
    let (checker, mut proof) = (Checker::new(original, progress), plan.clone());
    proof.cases.extend(Plan::whole(original).cases.into_iter().filter(|case| !plan.cases.contains(case)));
    let mut survey = checker.survey(original.clone(), &proof, None)?;
    let (mut fixed, mut tried) = (Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let fixed_before = fixed.len();
        for finding in checker.diagnose(&survey, plan)?.findings {
            let fix = finding.fix.as_ref().filter(|fix| fix.is_safe() && !tried.contains(&fix.action));
            let Some((fix, before)) = fix.zip(figure(&survey, &finding)) else { continue };
            tried.push(fix.action.clone());
            let edited = fix.remedy.applied_to(&survey.document);
            if overrules(&original.project, &edited.project, &checker.reference) {
                continue;
            }
            let after = checker.survey(edited, &proof, Some(&survey))?;
            let helps = figure(&after, &finding).is_none_or(|after| after < before);
            if helps && harms(&survey, &after).is_empty() {
                survey = after;
                fixed.push(finding);
            }
        }
        if fixed.len() == fixed_before {
            break;
        }
    }
    Ok(Repair { diagnosis: checker.diagnose(&survey, plan)?, document: survey.document, fixed })
}

/// A finding's figure now, unless it is gone.
fn figure(survey: &Survey, finding: &Finding) -> Option<f32> {
    let outcome = survey.outcomes.iter().find(|outcome| Some(&outcome.case) == finding.watched_case());
    let readings = outcome.map_or(&survey.setup, |outcome| &outcome.readings);
    Some(readings.iter().find(|it| it.is_of(finding.rule, &finding.bone))?.finding.as_ref()?.value)
}

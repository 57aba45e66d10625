//! Tries each finding's remedies in simulation, and keeps the best.

use super::finding::Reading;
use super::ownership::{bares_mesh, overrules};
use super::pruner::Pruner;
use super::remedies::Remedy;
use super::survey::{Checker, Survey};
use super::{Case, Diagnosis, Finding, Fix, Plan, setup};
use crate::model::rule::Rule;
use crate::take::Simulation;
use crate::{Error, Project};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::time::Instant;

/// A fix that does not clear its finding must take at least this share off its figure.
const LEAST_GAIN: f32 = 0.4;
/// A figure that is too high is worse once it has grown by this share. Any edit moves a take by a little.
const NOTICED_GROWTH: f32 = 0.15;
/// Degrees of mean tracking that a fix may cost besides: too few to see.
const UNSEEN_DEG: f32 = 0.5;
/// Steps over which a fix is timed.
const TIMED_STEPS: usize = 60;

impl Fix {
    pub fn apply(&self, project: &mut Project) {
        (self.remedy.edit)(project);
    }

    /// Whether it may be applied unasked, as far as its own take shows.
    pub fn is_safe(&self) -> bool {
        !self.changes_your_value && self.worsens.is_empty()
    }

    /// What the user should know before applying it.
    pub fn caveat(&self) -> Option<String> {
        let yours = self.changes_your_value.then(|| "changes a value that you set".to_owned());
        let worse = (!self.worsens.is_empty()).then(|| format!("worsens {}", self.worsens.join(", ")));
        let caveats: Vec<String> = yours.into_iter().chain(worse).collect();
        (!caveats.is_empty()).then(|| format!("It {}.", caveats.join(", and ")))
    }
}

/// The names of what is worse in the set-up and the takes of `after`. Both have the same takes.
pub(super) fn harms(before: &Survey, after: &Survey) -> Vec<&'static str> {
    let worse = |before: &[Reading], after: &[Reading]| -> Vec<&'static str> {
        let is_worse = |now: &&Reading| {
            let then = before.iter().find(|then| then.is_of(now.rule, &now.bone));
            now.finding.is_some()
                && then.is_none_or(|then| {
                    now.severity() > then.severity() || now.value > then.value * (1.0 + NOTICED_GROWTH)
                })
        };
        after.iter().filter(is_worse).map(|reading| reading.rule.name()).collect()
    };
    let mut names = BTreeSet::from_iter(worse(&before.setup, &after.setup));
    for (then, now) in before.outcomes.iter().zip(&after.outcomes) {
        names.extend(worse(&then.readings, &now.readings));
        let strays = now.tracking_deg > then.tracking_deg * (1.0 + NOTICED_GROWTH) + UNSEEN_DEG;
        names.extend(strays.then_some("tracking"));
    }
    names.into_iter().collect()
}

impl Checker<'_> {
    /// What a survey has found of a plan, with fixes.
    pub fn diagnose(&self, survey: &Survey, plan: &Plan) -> Result<Diagnosis, Error> {
        let (dismissed, mut findings): (Vec<_>, Vec<_>) =
            survey.findings(plan).into_iter().partition(|it| survey.document.project.has_dismissed(it));
        self.progress.expect_more(findings.len());
        let finder = FixFinder { checker: self, survey, pruner: Pruner::new(&survey.document) };
        findings.par_chunk_by_mut(Finding::is_like).try_for_each(|group| finder.offer(group))?;
        let outcomes = survey.outcomes[..plan.cases.len()].to_vec();
        Ok(Diagnosis { findings, dismissed, has_setup: plan.has_setup, outcomes })
    }
}

struct FixFinder<'a> {
    checker: &'a Checker<'a>,
    survey: &'a Survey,
    pruner: Pruner<'a>,
}

impl FixFinder<'_> {
    /// One fault shows in many takes: the remedies are searched on its worst, and the winner is tried on the rest.
    fn offer(&self, group: &mut [Finding]) -> Result<(), Error> {
        let Some((worst, rest)) = group.split_first_mut() else { return Ok(()) };
        worst.fix = self.best(worst, &worst.remedies)?;
        let winner = Vec::from_iter(worst.fix.as_ref().map(|fix| fix.remedy.clone()));
        rest.par_iter_mut().try_for_each(|it| self.best(it, &winner).map(|fix| it.fix = fix))?;
        let cost = winner.first().and_then(|remedy| self.cost_us(worst, remedy).ok()).unwrap_or(0.0);
        for fix in group.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
            (fix.cost_us, fix.effect) = (cost, format!("{}, {cost:+} µs", fix.effect));
        }
        Ok(())
    }

    fn best(&self, finding: &Finding, remedies: &[Remedy]) -> Result<Option<Fix>, Error> {
        let rank = |fix: &Fix| (fix.clears, fix.worsens.is_empty(), !fix.changes_your_value);
        let mut best: Option<Fix> = None;
        let before = (!remedies.is_empty()).then(|| self.baseline(finding)).transpose()?;
        for (remedy, before) in remedies.iter().zip(before.iter().cycle()) {
            let fix = self.trial(finding, remedy, before)?;
            if fix.as_ref().map(rank) > best.as_ref().map(rank) {
                best = fix;
            }
            if best.as_ref().is_some_and(|fix| fix.clears && fix.is_safe()) {
                break;
            }
        }
        self.checker.progress.finish(1);
        Ok(best)
    }

    /// The take that a finding's fixes are tried on.
    fn case(&self, finding: &Finding) -> Case {
        finding.case.clone().unwrap_or_else(|| Case::new(&self.survey.document, None, None, None))
    }

    /// The two takes are stepped in turn and the median is taken, so that other work on the machine cancels out.
    fn cost_us(&self, finding: &Finding, remedy: &Remedy) -> Result<f32, Error> {
        let case = self.case(finding);
        let document = self.pruner.of(&case);
        let edited = remedy.applied_to(&document);
        let start = |document| Simulation::new(case.shot(document)?.without_cloth());
        let (mut before, mut after) = (start(&document)?, start(&edited)?);
        let timed = |simulation: &mut Simulation| {
            let started = Instant::now();
            simulation.advance().ok()?.then(|| started.elapsed().as_secs_f32() * 1e6)
        };
        let added = std::iter::from_fn(|| Some(timed(&mut after)? - timed(&mut before)?));
        let mut added: Vec<f32> = added.take(TIMED_STEPS).collect();
        added.sort_by(f32::total_cmp);
        Ok(added.get(added.len() / 2).map_or(0.0, |median| median.round() + 0.0))
    }

    /// What a remedy is applied to, and judged against, with one take. A fault of a take is tried on what that take
    /// plays, and one of the set-up on the whole project.
    fn baseline(&self, finding: &Finding) -> Result<Survey, Error> {
        let case = self.case(finding);
        let known = self.survey.outcomes.iter().find(|outcome| outcome.case == case).cloned();
        let pruned = self.pruner.of(&case);
        let outcomes = vec![known.map_or_else(|| self.checker.outcome(&pruned, &case), Ok)?];
        Ok(if finding.rule.is_of_setup() {
            Survey { document: self.survey.document.clone(), setup: self.survey.setup.clone(), outcomes }
        } else {
            Survey { setup: setup::read(&pruned, &self.checker.reference), document: pruned, outcomes }
        })
    }

    fn trial(&self, finding: &Finding, remedy: &Remedy, before: &Survey) -> Result<Option<Fix>, Error> {
        let (project, reference) = (&before.document.project, &self.checker.reference);
        let edited = remedy.applied_to(&before.document);
        if edited.project == *project || bares_mesh(project, &edited.project, reference) {
            return Ok(None);
        }
        let outcomes = vec![self.checker.outcome(&edited, &before.outcomes[0].case)?];
        let after = Survey { setup: setup::read(&edited, reference), document: edited, outcomes };
        let readings = &after.outcomes[0].readings;
        let reading = after.setup.iter().chain(readings).find(|it| it.is_of(finding.rule, &finding.bone));
        let (value, clears) = reading.map_or((0.0, true), |it| (it.value, it.finding.is_none()));
        let is_broken = readings.iter().any(|reading| reading.rule == Rule::Unplayable);
        let least_gain = match (clears, finding.rule.is_of_setup()) {
            (true, true) => 0.0,
            (true, false) => NOTICED_GROWTH,
            (false, _) => LEAST_GAIN,
        };
        if is_broken || value > (1.0 - least_gain) * finding.value {
            return Ok(None);
        }
        let rule = finding.rule;
        let [from, to] = [finding.value, value].map(|value| rule.quantity(value));
        Ok(Some(Fix {
            action: remedy.action.clone(),
            effect: format!("{} {from} → {to}", rule.figure()),
            before: finding.value,
            after: value,
            cost_us: 0.0,
            clears,
            changes_your_value: overrules(project, &after.document.project, reference),
            worsens: harms(before, &after),
            remedy: remedy.clone(),
        }))
    }
}

//! Reads every rule on a project, with no fixes yet.

use super::finding::Reading;
use super::pruner::Pruner;
use super::reference::Reference;
use super::{Case, Finding, Outcome, Plan, approval, expectation, setup, watch};
use crate::analyse::progress::{Cancelled, Progress};
use crate::model::rule::Rule;
use crate::take::Simulation;
use crate::{Document, Error};
use rayon::prelude::*;
use std::cmp::Reverse;

impl Outcome {
    pub(super) fn of(
        document: &Document,
        reference: &Reference,
        case: &Case,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (curves, readings) = (Vec::new(), Vec::new());
        let mut outcome = Self { case: case.clone(), seconds: 0.0, tracking_deg: 0.0, curves, readings };
        if let Err(error) = outcome.read(document, reference, progress) {
            let tell = || (format!("This take cannot be simulated: {error}."), Vec::new());
            outcome.readings = vec![Reading::new(Rule::Unplayable, None, 1.0, 1.0, tell)];
        }
        progress.proceed()?;
        let findings = outcome.readings.iter_mut().filter_map(|reading| reading.finding.as_mut());
        findings.for_each(|finding| finding.case = Some(case.clone()));
        Ok(outcome)
    }

    fn read(&mut self, document: &Document, reference: &Reference, progress: &Progress) -> Result<(), Error> {
        let mut simulation = Simulation::new(self.case.shot(document)?.without_cloth())?;
        while simulation.advance()? {
            if progress.proceed().is_err() {
                return Ok(());
            }
        }
        let take = simulation.into_take();
        self.seconds = take.duration() as f32;
        watch::read(&take, reference, self);
        // What a scenario promises is about its own clip and profile.
        if self.case == Case::new(document, Some(&self.case.scenario), None, None) {
            self.readings.extend(expectation::read(&take)?);
            approval::read(&take, self);
        }
        Ok(())
    }

    /// Each rule's figure.
    pub fn figures(&self) -> impl Iterator<Item = (Rule, f32)> {
        self.readings.iter().map(|reading| (reading.rule, reading.value))
    }
}

/// The readings of the set-up and of some takes.
pub(super) struct Survey {
    pub setup: Vec<Reading>,
    pub outcomes: Vec<Outcome>,
}

impl Survey {
    /// The set-up is always read, as a fix must not harm it whichever shard reports it.
    pub fn of(
        document: &Document,
        reference: &Reference,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::reusing(document, reference, plan, progress, |_, _| None)
    }

    /// The same of an edited document, playing again only the takes that the edit reaches.
    pub fn after_edit(
        &self,
        [original, edited]: [&Document; 2],
        reference: &Reference,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let original = Pruner::new(original);
        Self::reusing(edited, reference, plan, progress, |index, pruned| {
            (original.of(&plan.cases[index]).project == pruned.project).then(|| self.outcomes[index].clone())
        })
    }

    fn reusing(
        document: &Document,
        reference: &Reference,
        plan: &Plan,
        progress: &Progress,
        known: impl Fn(usize, &Document) -> Option<Outcome> + Sync,
    ) -> Result<Self, Cancelled> {
        progress.expect_more(plan.cases.len());
        let pruner = Pruner::new(document);
        let watch = |(index, case)| {
            let pruned = pruner.of(case);
            let outcome =
                known(index, &pruned).map_or_else(|| Outcome::of(&pruned, reference, case, progress), Ok);
            outcome.inspect(|_| progress.finish_one())
        };
        let (setup, outcomes) = rayon::join(
            || setup::read(document, reference),
            || plan.cases.par_iter().enumerate().with_max_len(1).map(watch).collect::<Result<_, _>>(),
        );
        Ok(Self { setup, outcomes: outcomes? })
    }

    pub fn findings(&self, plan: &Plan) -> Vec<Finding> {
        let setup = self.setup.iter().filter(|_| plan.has_setup);
        let readings = setup.chain(self.outcomes.iter().flat_map(|outcome| &outcome.readings));
        let mut findings: Vec<Finding> = readings.filter_map(|reading| reading.finding.clone()).collect();
        findings.sort_by(|a, b| {
            let order = |it: &Finding| (Reverse(it.severity), it.rule);
            (order(a), &a.bone).cmp(&(order(b), &b.bone)).then(b.value.total_cmp(&a.value))
        });
        findings
    }
}

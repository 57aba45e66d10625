//! Reads every rule on a project, with no fixes yet.

use super::finding::Reading;
use super::pruner::Pruner;
use super::reference::Reference;
use super::{Case, Finding, Outcome, Plan, approval, expectation, setup, watch};
use crate::analyse::progress::Progress;
use crate::{Document, Error};
use rayon::prelude::*;
use std::cmp::Reverse;

/// The readings of a document's set-up, and of some of its takes.
pub(super) struct Survey {
    pub document: Document,
    pub setup: Vec<Reading>,
    pub outcomes: Vec<Outcome>,
}

impl Survey {
    /// Those that a plan covers, whose takes are the survey's first.
    pub fn findings(&self, plan: &Plan) -> Vec<Finding> {
        let setup = self.setup.iter().filter(|_| plan.has_setup);
        let readings = setup.chain(self.outcomes[..plan.cases.len()].iter().flat_map(|it| &it.readings));
        let mut findings: Vec<Finding> = readings.filter_map(|reading| reading.finding.clone()).collect();
        findings.sort_by(|a, b| {
            let order = |it: &Finding| (Reverse(it.severity), it.rule);
            (order(a), &a.bone).cmp(&(order(b), &b.bone)).then(b.value.total_cmp(&a.value))
        });
        findings
    }
}

/// One run of the check, over a project and the edits that are tried on it.
pub(super) struct Checker<'a> {
    pub reference: Reference,
    pub progress: &'a Progress,
}

impl<'a> Checker<'a> {
    pub fn new(document: &Document, progress: &'a Progress) -> Self {
        Self { reference: Reference::new(document), progress }
    }

    /// Takes that no edit has reached since an `earlier` survey of this plan are not played again. The set-up is always
    /// read, as a fix must not harm it whichever shard reports it.
    pub fn survey(&self, document: Document, plan: &Plan, earlier: Option<&Survey>) -> Result<Survey, Error> {
        self.progress.expect_more(plan.cases.len());
        let pruner = Pruner::new(&document);
        let earlier = earlier.map(|survey| (Pruner::new(&survey.document), &survey.outcomes));
        let play = |(index, case): (usize, &Case)| {
            let pruned = pruner.of(case);
            let outcome = match &earlier {
                Some((then, outcomes)) if then.of(case).project == pruned.project => outcomes[index].clone(),
                _ => self.outcome(&pruned, case)?,
            };
            self.progress.finish(1);
            Ok(outcome)
        };
        let (setup, outcomes) = rayon::join(
            || setup::read(&document, &self.reference),
            || plan.cases.par_iter().enumerate().with_max_len(1).map(play).collect::<Result<_, Error>>(),
        );
        Ok(Survey { document, setup, outcomes: outcomes? })
    }

    /// It fails only if it is cancelled: a take that cannot be played is a finding.
    pub fn outcome(&self, document: &Document, case: &Case) -> Result<Outcome, Error> {
        let (curves, readings) = (Vec::new(), Vec::new());
        let mut outcome = Outcome { case: case.clone(), seconds: 0.0, tracking_deg: 0.0, curves, readings };
        if let Err(error) = self.read(document, &mut outcome) {
            outcome.readings = vec![Reading::unplayable(format!("This take cannot be simulated: {error}."))];
        }
        self.progress.proceed()?;
        let findings = outcome.readings.iter_mut().filter_map(|reading| reading.finding.as_mut());
        findings.for_each(|finding| finding.case = Some(case.clone()));
        Ok(outcome)
    }

    fn read(&self, document: &Document, outcome: &mut Outcome) -> Result<(), Error> {
        let take = self.progress.simulate(outcome.case.shot(document)?.without_cloth())?;
        outcome.seconds = take.duration() as f32;
        watch::read(&take, &self.reference, outcome);
        // What a scenario promises is about its own clip and profile.
        if outcome.case == Case::of_scenario(document, &outcome.case.scenario) {
            outcome.readings.extend(expectation::read(&take)?);
            approval::read(&take, outcome);
        }
        Ok(())
    }
}

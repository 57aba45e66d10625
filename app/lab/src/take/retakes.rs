//! Simulates a take again after an edit. One that changes only cues and reactions goes on from a snapshot before they act.

use super::{Shot, Simulation, TakeRequest};
use crate::model::scenario::{Action, Cue};
use crate::{Document, Error};
use itertools::Itertools;
use std::sync::Arc;

/// Seconds before a cue at which a snapshot is kept, so that the cue can be dragged that much earlier at a time.
const LEAD: f32 = 0.25;
/// Each holds the take so far.
const MOST_SNAPSHOTS: usize = 4;

#[derive(Default)]
pub struct Retakes {
    /// What the snapshots were simulated from, without the reactions or the scenario's cues, and those cues.
    origin: Option<(Document, TakeRequest, Vec<Cue>)>,
    /// In order of time.
    snapshots: Vec<Simulation>,
    /// The steps after which the present take is to be kept.
    wanted: Vec<isize>,
}

impl Retakes {
    /// As [`Simulation::with_crowd`], but perhaps further on. The `shot` is that of the request.
    pub fn start(
        &mut self,
        document: &Document,
        request: &TakeRequest,
        shot: Shot,
    ) -> Result<Simulation, Error> {
        let mut document = document.clone();
        let own = document.project.scenarios.iter_mut().filter(|it| it.name == shot.scenario.name);
        own.for_each(|scenario| scenario.cues.clear());
        document.project.tuning.reactions.clear();
        let unchanged = self.origin.take().and_then(|(earlier, asked, cues)| {
            let is_same =
                Arc::ptr_eq(&earlier.library, &document.library) && earlier.project == document.project;
            (is_same && asked == *request).then(|| first_change(&cues, &shot.cues))
        });
        // An order or a drag acts from its very time, which may be within the step before the nearest.
        self.snapshots.retain_mut(|it| {
            unchanged.is_some_and(|until| (it.take().steps() as isize) < shot.step_of(until))
                && it.replace_reactions(&shot.tuning)
        });
        let steps = shot.cues.iter().map(|cue| shot.step_of(cue.time - LEAD)).filter(|&step| step > 1);
        let steps = steps.sorted().dedup().collect_vec();
        self.wanted =
            steps.iter().rev().step_by(steps.len().div_ceil(MOST_SNAPSHOTS).max(1)).copied().collect();
        self.origin = Some((document, request.clone(), shot.cues.clone()));
        match self.snapshots.last() {
            Some(snapshot) => Ok(snapshot.with_shot(shot)),
            None => Simulation::with_crowd(shot),
        }
    }

    /// As [`Simulation::advance`].
    pub fn advance(&mut self, simulation: &mut Simulation) -> Result<bool, Error> {
        let (more, take) = (simulation.advance()?, simulation.take());
        // Further characters have cues of their own, which are made from these.
        if more && self.wanted.contains(&(take.steps() as isize)) && take.others.is_empty() {
            if self.snapshots.len() == MOST_SNAPSHOTS {
                self.snapshots.remove(0);
            }
            self.snapshots.push(simulation.clone());
        }
        Ok(more)
    }
}

/// The time before which two lists of cues give the same take.
fn first_change(earlier: &[Cue], later: &[Cue]) -> f32 {
    let same = earlier.iter().zip(later).take_while(|(earlier, later)| earlier == later).count();
    let same_at_the_end = earlier[same..].iter().rev().zip(later[same..].iter().rev());
    let kept = same_at_the_end.take_while(|(earlier, later)| earlier == later).count();
    let changed = [earlier, later].into_iter().flat_map(|cues| &cues[same..cues.len() - kept]);
    // These have a say in the floor, the length or the props, from the start.
    let sets_the_scene =
        |cue: &Cue| matches!(cue.action, Action::Play { .. } | Action::Throw { .. } | Action::Drop { .. });
    changed.map(|cue| if sets_the_scene(cue) { 0.0 } else { cue.time }).fold(f32::MAX, f32::min)
}

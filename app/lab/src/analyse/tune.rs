//! Auto-tuning: the animator says what they want, and a search over takes finds the values.

mod cheapest;
mod goal;
mod judging;
mod knobs;
mod measuring;
mod outcome;
mod search;
mod start;
mod variations;

pub use goal::{Goal, Metric, TOLERANCE};
pub use knobs::{USUAL_CHANNELS, may_vary};
pub use measuring::Figures;
pub use outcome::{Change, GoalResult, Outcome, Place};
pub use variations::{Axis, Variation, variations};

use super::progress::Progress;
use crate::model::error::invalid;
use crate::model::project::locks::Locks;
use crate::take::TakeRequest;
use crate::{Document, Error};
use judging::Judge;
use measuring::Evaluator;
use start::Start;
use std::collections::BTreeSet;
use tonus_core::authoring::Channel;

/// What may change, and where it is judged.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Scope {
    /// All play in the first one's profile and with its assignments, which count as locked.
    pub takes: Vec<TakeRequest>,
    /// The bodies that are varied and measured, with their opposites. None means all.
    pub bodies: Vec<usize>,
    pub channels: Vec<Channel>,
    /// Whether a goal for a hit may change the reactions that fire, which every profile shares.
    pub varies_reactions: bool,
    /// Besides the project's own.
    pub locks: Locks,
    /// The profile that gets the values, if it is not the one that plays. One that is always on is tuned in place.
    pub profile: Option<String>,
}

impl Scope {
    /// The whole body and the usual channels, in one take.
    pub fn of(take: TakeRequest) -> Self {
        Self { takes: vec![take], channels: USUAL_CHANNELS.to_vec(), ..Self::default() }
    }

    /// Adds each take with these clips in place of its own, and then all of them in these scenarios.
    pub fn widen(&mut self, clips: &[String], scenarios: &[String]) {
        for take in self.takes.clone() {
            let with_clip = |clip: &String| TakeRequest { clip: Some(clip.clone()), ..take.clone() };
            self.takes.extend(clips.iter().map(with_clip));
        }
        for take in self.takes.clone() {
            let in_scenario = |name: &String| TakeRequest { scenario: Some(name.clone()), ..take.clone() };
            self.takes.extend(scenarios.iter().map(in_scenario));
        }
    }
}

/// The profiles that a search would change besides the one that it is for, as it does a chain's for the chain's bodies.
pub fn other_profiles(document: &Document, scope: &Scope) -> Result<BTreeSet<String>, Error> {
    Ok(Start::new(document, scope)?.other_profiles(&document.project.tuning, &scope.channels))
}

/// Finds values that reach the goals, or come nearest. It runs on all cores, and the outcome depends only on
/// the arguments. `seed` chooses where to look again if the way from the present values leads nowhere.
/// `progress` counts the sets of values that are simulated.
pub fn tune(
    document: &Document,
    scope: &Scope,
    goals: &[Goal],
    seed: u64,
    progress: &Progress,
) -> Result<Outcome, Error> {
    progress.expect_more(search::MOST_TRIALS);
    let start = Start::new(document, scope)?;
    goal::check(goals, &start.shots)?;
    let targets: Vec<_> = goals.iter().filter_map(Goal::target).collect();
    let has_hit = targets.iter().any(|it| it.metric.needs_hit());
    let evaluator = Evaluator::new(&start, &targets, progress);
    let before = evaluator.measure(&start.tuning, None)?;
    let is_of_stagger =
        |it: &goal::Target| it.metric.is_of_stagger() || it.metric == Metric::Recover && before.staggers();
    if let Some(target) = targets.iter().find(|it| it.metric.is_of_stagger() && !before.staggers()) {
        let reason =
            "the character takes no step in this take. Choose a scenario with a harder hit, like \"stagger\"";
        return Err(invalid(format!("goal {}", target.metric.name()), reason).into());
    }
    let is_all_stagger = !targets.is_empty() && targets.iter().all(is_of_stagger);
    let channels = if is_all_stagger { &[] } else { &scope.channels[..] };
    let mut knobs =
        knobs::Knobs::new(&start, channels, has_hit && scope.varies_reactions && !is_all_stagger)?;
    if targets.iter().any(is_of_stagger) {
        knobs.add(knobs::Knobs::of_stagger(&start));
    }
    if knobs.is_empty() && !targets.is_empty() {
        let or_else = if has_hit && !scope.varies_reactions { ", or let it vary the reactions" } else { "" };
        let reason = match &start.chain {
            Some(name) => format!(
                "profile \"{name}\" is always on, and has no unlocked value to vary on these bodies. Choose its own bodies, or another profile"
            ),
            None => format!("everything that it may vary is locked. Unlock something{or_else}"),
        };
        return Err(invalid("auto-tuning", reason).into());
    }
    let judge = Judge::new(&targets, &before, start.tuning.ragdoll.size());
    let (mut tuning, mut after) = search::search(&evaluator, &knobs, &judge, &before, seed)?;
    if goals.contains(&Goal::CheapestSolver) {
        (tuning, after) = cheapest::cheapen(&evaluator, &judge, tuning)?;
    }
    Ok(Outcome::new(document, &start, tuning, &judge, [before.figures, after.figures], progress.done()))
}

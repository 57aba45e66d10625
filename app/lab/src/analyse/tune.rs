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

use crate::model::error::invalid;
use crate::model::project::locks::Locks;
use crate::take::TakeRequest;
use crate::{Document, Error};
use judging::Judge;
use measuring::Bench;
use start::Start;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use tonus_core::authoring::Channel;

/// What may change, and where it is judged.
#[derive(Debug, Clone, PartialEq)]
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
        let (channels, locks) = (USUAL_CHANNELS.to_vec(), Locks::default());
        Self {
            takes: vec![take],
            bodies: Vec::new(),
            channels,
            varies_reactions: false,
            locks,
            profile: None,
        }
    }

    /// Adds each take with these clips in place of its own, and then all of them in these scenarios.
    pub fn widen(&mut self, clips: &[String], scenarios: &[String]) {
        for take in self.takes.clone() {
            self.takes
                .extend(clips.iter().map(|clip| TakeRequest { clip: Some(clip.clone()), ..take.clone() }));
        }
        for take in self.takes.clone() {
            self.takes.extend(
                scenarios.iter().map(|name| TakeRequest { scenario: Some(name.clone()), ..take.clone() }),
            );
        }
    }
}

/// Lets another thread follow a search, and cancel it.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    trials: AtomicUsize,
    /// The bits of an `f32`.
    miss: AtomicU32,
}

impl Progress {
    /// The search ends within a step of the simulation.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// How many sets of values have been simulated.
    pub fn trials(&self) -> usize {
        self.trials.load(Relaxed)
    }

    /// From 0 to 1: how much is spent of the most that a search may take.
    pub fn share(&self) -> f32 {
        (self.trials() as f32 / search::MOST_TRIALS as f32).min(1.0)
    }

    /// How far the best values so far are from their furthest goal, as a share of that goal.
    pub fn miss(&self) -> f32 {
        f32::from_bits(self.miss.load(Relaxed))
    }
}

/// Why a search has no outcome.
#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error("auto-tuning was cancelled")]
    Cancelled,
    #[error(transparent)]
    Refused(#[from] Error),
}

impl From<tonus_core::Error> for Stopped {
    fn from(error: tonus_core::Error) -> Self {
        Self::Refused(error.into())
    }
}

/// The profiles that a search would change besides the one that it is for, as it does a chain's for the chain's bodies.
pub fn other_profiles(document: &Document, scope: &Scope) -> Result<Vec<String>, Error> {
    Ok(Start::new(document, scope)?
        .other_profiles(&document.project.tuning, &scope.channels)
        .into_iter()
        .collect())
}

/// Finds values that reach the goals, or come nearest. It runs on all cores, and the outcome depends only on
/// the arguments. `seed` chooses where to look again if the way from the present values leads nowhere.
pub fn tune(
    document: &Document,
    scope: &Scope,
    goals: &[Goal],
    seed: u64,
    progress: &Progress,
) -> Result<Outcome, Stopped> {
    let start = Start::new(document, scope)?;
    goal::check(goals, &start.shots)?;
    let targets: Vec<_> = goals.iter().filter_map(Goal::target).collect();
    let has_hit = targets.iter().any(|it| it.metric.needs_hit());
    let knobs = knobs::Knobs::new(&start, &scope.channels, has_hit && scope.varies_reactions)?;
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
    let bench = Bench::new(&start, &targets, progress);
    let before = bench.measure(&start.tuning, None)?;
    let judge = Judge::new(&targets, &before, start.tuning.ragdoll.size());
    let (mut tuning, mut after) = search::search(&bench, &knobs, &judge, &before, seed)?;
    if goals.contains(&Goal::CheapestSolver) {
        (tuning, after) = cheapest::cheapen(&bench, &judge, tuning)?;
    }
    Ok(Outcome::new(document, &start, tuning, &judge, [before.figures, after.figures], progress.trials()))
}

//! Levenberg–Marquardt over the knobs. Its slopes are measured on all cores and gathered in order, so the number of
//! threads changes nothing.

use super::judging::{Judge, Rank};
use super::knobs::Knobs;
use super::measuring::{Evaluator, Measured};
use crate::Error;
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use tonus_core::authoring::TuningFile;

/// The most sets of values that a search simulates before it settles for the nearest.
pub(super) const MOST_TRIALS: usize = 200;
/// The first descent is from the present values, the second from a survey, and the others from near the best so far.
const MOST_DESCENTS: usize = 5;
/// After this many, goals that are only just met will do.
const AIMED_DESCENTS: usize = 3;
/// Turns by which each knob is moved at random for a new descent.
const SCATTER: f64 = 0.4;
/// Turns of every channel at once, from much looser to much tighter.
const SURVEY_LEVELS: [f64; 8] = [-1.0, -0.7, -0.5, -0.3, 0.4, 0.8, 1.5, 3.0];
/// Turns over which a slope is measured: wide enough to see past the noise of contacts.
const SLOPE_STEP: f64 = 0.08;
/// Turns: the longest first step.
const FIRST_STEP: f64 = 1.0;
/// What a turn of 1 costs, as a miss of a goal would. It makes the smallest change win.
const RESTRAINT: f64 = 0.02;
/// A descent ends when a step gains less than this share of the squared residuals, or moves by less than this share.
const LEAST_GAIN: f64 = 0.05;
const LEAST_MOVE: f64 = 0.02;

/// Knobs turned and simulated.
#[derive(Clone)]
struct Trial {
    turns: Vec<f64>,
    measured: Measured,
    rank: Rank,
}

/// The best tuning found, measured on whole takes.
pub(super) fn search(
    evaluator: &Evaluator,
    knobs: &Knobs,
    judge: &Judge,
    before: &Measured,
    seed: u64,
) -> Result<(TuningFile, Measured), Error> {
    let whole = Problem { evaluator, knobs, judge };
    let mut best =
        Trial { turns: vec![0.0; knobs.len()], measured: before.clone(), rank: judge.rank(&before.figures) };
    evaluator.progress.miss.store(best.rank.miss.to_bits(), Relaxed);
    let (mut random, mut shortened) = (fastrand::Rng::with_seed(seed), evaluator.shortened(&before.figures));
    for descent in 0..MOST_DESCENTS {
        let is_done = if descent < AIMED_DESCENTS { best.rank.is_on_aim() } else { best.rank.is_met() };
        if is_done || whole.is_spent() {
            break;
        }
        let problem = Problem { evaluator: shortened.as_ref().unwrap_or(evaluator), ..whole };
        let from = match descent {
            0 => problem.trial(best.turns.clone(), None)?,
            1 if !best.rank.is_met() => problem.survey(&mut random)?,
            _ => problem.trial(scattered(&best.turns, SCATTER, &mut random), None)?,
        };
        // If the goals cannot be had with every body near its keys, the goals come first.
        let mut found = problem.descend(from, descent == 0 || best.rank.is_met())?;
        if shortened.is_some() {
            let confirmed = whole.trial(found.turns, None)?;
            if found.rank.is_met() && !confirmed.rank.is_met() {
                shortened = None;
            }
            found = confirmed;
        }
        if found.rank < best.rank {
            best = found;
        }
    }
    Ok((knobs.turned(&best.turns), best.measured))
}

fn scattered(turns: &[f64], reach: f64, random: &mut fastrand::Rng) -> Vec<f64> {
    turns.iter().map(|turn| turn + reach * (2.0 * random.f64() - 1.0)).collect()
}

#[derive(Clone, Copy)]
struct Problem<'a> {
    evaluator: &'a Evaluator<'a>,
    knobs: &'a Knobs<'a>,
    judge: &'a Judge<'a>,
}

impl Problem<'_> {
    fn is_spent(&self) -> bool {
        self.evaluator.progress.done() + self.knobs.len() >= MOST_TRIALS
    }

    fn trial(&self, turns: Vec<f64>, twin: Option<&Measured>) -> Result<Trial, Error> {
        let measured = self.evaluator.measure(&self.knobs.turned(&turns), twin)?;
        Ok(Trial { turns, rank: self.judge.rank(&measured.figures), measured })
    }

    /// The trial one slope step along a knob: forward, or back if its values are at their top.
    fn beside(&self, here: &Trial, knob: usize) -> Result<(Trial, f64), Error> {
        let moved = |step: f64| {
            let mut turns = here.turns.clone();
            turns[knob] += step;
            turns
        };
        let is_at_top = self.knobs.turned(&moved(SLOPE_STEP)) == self.knobs.turned(&here.turns);
        let step = if is_at_top { -SLOPE_STEP } else { SLOPE_STEP };
        let twin = self.knobs.is_of_reaction(knob).then_some(&here.measured);
        Ok((self.trial(moved(step), twin)?, step))
    }

    /// The most promising of some trials far from the present values, which may lie on a plateau: a tight profile
    /// must be loosened a long way before anything shows.
    fn survey(&self, random: &mut fastrand::Rng) -> Result<Trial, Error> {
        let place = |level: f64| {
            let turn = |knob| if self.knobs.is_of_reaction(knob) { 0.0 } else { level };
            scattered(&(0..self.knobs.len()).map(turn).collect::<Vec<_>>(), SCATTER, random)
        };
        let trials = SURVEY_LEVELS.map(place).into_par_iter().map(|turns| self.trial(turns, None));
        let mut trials = trials.collect::<Result<Vec<_>, _>>()?;
        let cost = |trial: &Trial| -> f32 {
            self.judge.residuals(&trial.measured, false).iter().map(|residual| residual * residual).sum()
        };
        trials.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        Ok(trials.swap_remove(0))
    }

    /// The best trial on the way down from `here`.
    fn descend(self, here: Trial, is_even: bool) -> Result<Trial, Error> {
        let from = here.turns.clone();
        let descent = Descent { problem: self, is_even, from, best: RefCell::new(Ok(here.clone())), here };
        let optimiser = LevenbergMarquardt::new()
            .with_scale_diag(false)
            .with_stepbound(FIRST_STEP)
            .with_ftol(LEAST_GAIN)
            .with_xtol(LEAST_MOVE);
        optimiser.minimize(descent).0.best.into_inner()
    }
}

/// The optimiser's view. Its parameters are the turns since `from`, and it stops when it is given no residuals.
struct Descent<'a> {
    problem: Problem<'a>,
    is_even: bool,
    from: Vec<f64>,
    here: Trial,
    best: RefCell<Result<Trial, Error>>,
}

impl Descent<'_> {
    /// Keeps what is best or what went wrong, and passes the rest through.
    fn note(&self, trial: Result<Trial, Error>) -> Option<Trial> {
        let mut best = self.best.borrow_mut();
        let trial = trial.map_err(|error| *best = Err(error)).ok()?;
        if best.as_ref().is_ok_and(|best| trial.rank < best.rank) {
            // The bits of positive floats are in the floats' own order.
            self.problem.evaluator.progress.miss.fetch_min(trial.rank.miss.to_bits(), Relaxed);
            *best = Ok(trial.clone());
        }
        Some(trial)
    }

    fn goes_on(&self) -> bool {
        self.best.borrow().as_ref().is_ok_and(|best| !best.rank.is_on_aim())
    }

    fn residuals_of(&self, trial: &Trial) -> DVector<f64> {
        let goals = self.problem.judge.residuals(&trial.measured, self.is_even).into_iter().map(f64::from);
        DVector::from_vec(goals.chain(trial.turns.iter().map(|turn| RESTRAINT * turn)).collect())
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Descent<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, moves: &DVector<f64>) {
        let turns = self.from.iter().zip(moves.iter()).map(|(from, moved)| from + moved).collect();
        if let Some(trial) = self.note(self.problem.trial(turns, None)) {
            self.here = trial;
        }
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_vec(self.here.turns.iter().zip(&self.from).map(|(turn, from)| turn - from).collect())
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        self.goes_on().then(|| self.residuals_of(&self.here))
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let Self { problem, here, .. } = self;
        if problem.is_spent() {
            return None;
        }
        let beside: Vec<_> =
            (0..problem.knobs.len()).into_par_iter().map(|knob| problem.beside(here, knob)).collect();
        let (level, mut slopes) = (self.residuals_of(here), Vec::new());
        for result in beside {
            let step = result.as_ref().map_or(SLOPE_STEP, |(_, step)| *step);
            let trial = self.note(result.map(|(trial, _)| trial))?;
            slopes.push((self.residuals_of(&trial) - &level) / step);
        }
        self.goes_on().then(|| DMatrix::from_columns(&slopes))
    }
}

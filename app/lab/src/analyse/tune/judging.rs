//! How good a measurement is: for the optimiser as smooth residuals, and for the animator as met or missed.

use super::goal::Target;
use super::measuring::{Figures, Measured};
use super::{Metric, TOLERANCE};
use crate::analyse::recoil::RECOVERED_DEG;
use tonus_core::authoring::along;

/// The search stops within this share of each goal: well inside the tolerance, so that another build agrees.
const NEAR_ENOUGH: f32 = 0.04;
/// Metres at size 1 of sag and of foot slide that nobody sees.
const UNSEEN_SAG: f32 = 0.02;
const UNSEEN_SLIDE: f32 = 0.01;
/// A start that already sags or slides more may do so by this factor, which is the noise between like takes.
const AS_BEFORE: f32 = 1.1;
/// The worst body's mean should stay within this many times a tracking goal, so that one loose hand does not make the figure.
const WORST_BODY: f32 = 3.0;
/// The optimiser is pushed back from this share of a limit on, so that it settles inside.
const LIMIT_MARGIN: f32 = 0.9;
/// How much more passing a limit counts than missing a goal by the same share.
const LIMIT_WEIGHT: f32 = 3.0;
/// Recovery is wanted between these shares of its goal, and this factor clear of the threshold on either side.
const RECOVERY_WINDOW: [f32; 2] = [0.96, 1.02];
const CLEARANCE: f32 = 1.05;
/// Angles around the threshold change about this many times faster than the time at which they cross it.
const RECOVERY_STEEPNESS: f32 = 3.0;

pub(super) struct Judge<'a> {
    pub targets: &'a [Target],
    /// Metres.
    most_sag: f32,
    most_slide: f32,
}

/// Less is better. A result that sags or slides loses to any that does not.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    cheats: bool,
    misses: bool,
    /// The largest share by which a goal is missed, and a little more if the worst body passes its bound.
    pub miss: f32,
}

impl Rank {
    pub fn is_met(self) -> bool {
        !self.cheats && !self.misses
    }

    pub fn is_on_aim(self) -> bool {
        self.is_met() && self.miss <= NEAR_ENOUGH
    }
}

impl<'a> Judge<'a> {
    pub fn new(targets: &'a [Target], before: &Measured, size: f32) -> Self {
        Self {
            targets,
            most_sag: (before.figures.sag_m * AS_BEFORE).max(UNSEEN_SAG * size),
            most_slide: (before.figures.foot_slide_m * AS_BEFORE).max(UNSEEN_SLIDE * size),
        }
    }

    /// Sag and foot slide, each as a share of its limit.
    fn loads(&self, figures: &Figures) -> [f32; 2] {
        [figures.sag_m / self.most_sag, figures.foot_slide_m / self.most_slide]
    }

    /// The share by which the worst body passes its bound.
    fn unevenness(&self, figures: &Figures, margin: f32) -> f32 {
        let tracking = self.targets.iter().find(|target| target.metric == Metric::Tracking);
        tracking.map_or(0.0, |target| {
            Target { value: margin * WORST_BODY * target.value, is_ceiling: true, ..*target }
                .miss(figures.worst_bone_deg)
        })
    }

    pub fn rank(&self, figures: &Figures) -> Rank {
        let misses = self.targets.iter().map(|target| target.miss(figures.of(target.metric)).abs());
        let miss = misses.fold(0.0, f32::max);
        let misses = !self.targets.iter().all(|target| is_met(target, figures));
        // A bound has no tolerance, so any excess is not near enough. It counts only among results that meet the goals.
        let excess = self.unevenness(figures, 1.0);
        let uneven = if excess > 0.0 && !misses {
            NEAR_ENOUGH + libm::tanhf(excess) * (TOLERANCE - NEAR_ENOUGH)
        } else {
            0.0
        };
        Rank { cheats: !self.loads(figures).iter().all(|&load| load <= 1.0), misses, miss: miss + uneven }
    }

    /// All 0 where the goals are met. `is_even` adds the worst body's bound.
    pub fn residuals(&self, measured: &Measured, is_even: bool) -> Vec<f32> {
        let figures = &measured.figures;
        let mut residuals: Vec<f32> = self
            .loads(figures)
            .iter()
            .map(|load| LIMIT_WEIGHT * libm::logf((load / LIMIT_MARGIN).max(1.0)))
            .collect();
        residuals.push(if is_even { libm::log1pf(self.unevenness(figures, LIMIT_MARGIN)) } else { 0.0 });
        for target in self.targets {
            if target.metric == Metric::Recover {
                residuals.extend(recovery_residuals(target, measured));
                continue;
            }
            // Figures follow the knobs about as powers do, so ratios are nearer to straight lines than differences are.
            let floor = target.metric.least_scale();
            let figure = figures.of(target.metric);
            let figure = if target.metric == Metric::Steps && figure != target.value {
                measured.smooth_steps()
            } else {
                figure
            };
            let ratio = libm::logf((figure + floor) / (target.value + floor));
            residuals.push(if target.is_ceiling { (ratio + NEAR_ENOUGH).max(0.0) } else { ratio });
        }
        residuals
    }
}

pub(super) fn is_met(target: &Target, figures: &Figures) -> bool {
    target.miss(figures.of(target.metric)).abs() <= if target.is_ceiling { 0.0 } else { TOLERANCE }
}

/// The time of recovery jumps whenever a swing dips under the threshold, which gives an optimiser nothing to follow.
/// Angles do not: the body should still be out just before the goal, and never again after it.
fn recovery_residuals(target: &Target, measured: &Measured) -> [f32; 2] {
    let [early, late] = RECOVERY_WINDOW.map(|share| share * target.value);
    let late = if target.is_ceiling { early } else { late };
    let (mut just_before, mut after) = (0.0_f32, 0.0_f32);
    for recoil in measured.takes.iter().map(|reading| &reading.recoil).filter(|recoil| !recoil.is_empty()) {
        just_before = just_before.max(along(recoil, early));
        let later = recoil.iter().filter(|[time, _]| *time > late).map(|[_, angle]| *angle);
        after = later.fold(after.max(along(recoil, late)), f32::max);
    }
    // The offset keeps a body that is already at rest from counting as infinitely early.
    let ratio = |angle: f32, wanted: f32| libm::logf((angle + 0.1) / (wanted + 0.1)) / RECOVERY_STEEPNESS;
    let too_soon =
        if target.is_ceiling { 0.0 } else { ratio(just_before, RECOVERED_DEG * CLEARANCE).min(0.0) };
    [too_soon, ratio(after, RECOVERED_DEG / CLEARANCE).max(0.0)]
}

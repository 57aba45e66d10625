//! Simulates a tuning in every take, and reads off the figures that it is judged by.

use super::Metric;
use super::goal::Target;
use super::start::Start;
use crate::Error;
use crate::analyse::progress::Progress;
use crate::take::{Frame, Shot, Take};
use rayon::prelude::*;
use serde::Serialize;
use std::sync::Arc;
use tonus_core::authoring::{TuningFile, file};

/// Seconds that a shortened take goes on after the recovery that is expected, to catch a later swing.
const SETTLING: f32 = 0.5;
/// What each step's worth of a stagger's time adds to its count of steps: enough for a slope, and under one in all.
const SLOPE_SHARE: f32 = 0.08;
/// Sag is a mean over the take, so every few frames are enough.
const SAG_STRIDE: usize = 3;

/// Each is the largest among the takes. Feet, stretch and sag are of the whole body, and the rest of the chosen bodies.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Figures {
    /// Of the first take.
    pub hash: String,
    pub tracking_deg: f32,
    pub worst_bone_deg: f32,
    pub peak_deg: f32,
    pub recover_s: f32,
    pub overshoot: f32,
    pub stagger_steps: usize,
    pub distance_m: f32,
    pub penetration_m: f32,
    pub stretch_m: f32,
    pub foot_slide_m: f32,
    /// How far the lowest-hanging body is below its keyframes on average, when nothing hits it.
    pub sag_m: f32,
}

impl Measured {
    /// Whether the character staggers in any take.
    pub fn staggers(&self) -> bool {
        self.figures.stagger_steps > 0
    }

    /// The steps, with a share of one for the time that it goes on after them. A count gives no slope to follow.
    pub fn smooth_steps(&self) -> f32 {
        let steps = |Reading { take, .. }: &Reading| {
            let spells =
                take.spells(1).into_iter().filter(|it| it.behaviour == tonus_core::Behaviour::Stagger);
            let seconds: f64 = spells.map(|it| it.until - it.from).sum();
            seconds as f32 / file(&take.shot.tuning).behaviours.stagger.step_s
        };
        self.figures.stagger_steps as f32 + SLOPE_SHARE * self.takes.iter().map(steps).fold(0.0, f32::max)
    }
}

impl Figures {
    pub fn of(&self, metric: Metric) -> f32 {
        match metric {
            Metric::Tracking => self.tracking_deg,
            Metric::Peak => self.peak_deg,
            Metric::Recover => self.recover_s,
            Metric::Overshoot => self.overshoot,
            Metric::Steps => self.stagger_steps as f32,
            Metric::Distance => self.distance_m,
            Metric::Penetration => self.penetration_m,
        }
    }

    fn largest(self, other: Self) -> Self {
        Self {
            hash: self.hash,
            tracking_deg: self.tracking_deg.max(other.tracking_deg),
            worst_bone_deg: self.worst_bone_deg.max(other.worst_bone_deg),
            peak_deg: self.peak_deg.max(other.peak_deg),
            recover_s: self.recover_s.max(other.recover_s),
            overshoot: self.overshoot.max(other.overshoot),
            stagger_steps: self.stagger_steps.max(other.stagger_steps),
            distance_m: self.distance_m.max(other.distance_m),
            penetration_m: self.penetration_m.max(other.penetration_m),
            stretch_m: self.stretch_m.max(other.stretch_m),
            foot_slide_m: self.foot_slide_m.max(other.foot_slide_m),
            sag_m: self.sag_m.max(other.sag_m),
        }
    }
}

/// One tuning, simulated.
#[derive(Clone)]
pub(super) struct Measured {
    pub figures: Figures,
    pub takes: Vec<Reading>,
}

#[derive(Clone)]
pub(super) struct Reading {
    pub take: Arc<Take>,
    pub hash: String,
    /// The same without its hits, if it has any.
    control: Option<Arc<Take>>,
    /// Per frame: seconds since the hit, and the worst body's degrees from the control take.
    pub recoil: Vec<[f32; 2]>,
}

#[derive(Clone)]
pub(super) struct Evaluator<'a> {
    start: &'a Start,
    targets: &'a [Target],
    shots: Vec<Shot>,
    pub progress: &'a Progress,
}

impl<'a> Evaluator<'a> {
    pub fn new(start: &'a Start, targets: &'a [Target], progress: &'a Progress) -> Self {
        Self { start, targets, shots: start.shots.clone(), progress }
    }

    /// The same with each take ending soon after its last hit has passed, if no goal looks at the rest.
    pub fn shortened(&self, before: &Figures) -> Option<Self> {
        let wanted = self.targets.iter().find(|target| target.metric == Metric::Recover);
        let recovery = wanted.map_or(before.recover_s, |target| target.value * (1.0 + super::TOLERANCE));
        let mut short = self.clone();
        for shot in short.shots.iter_mut().filter(|shot| shot.hit_time().is_some()) {
            let last = shot.cues.iter().map(|cue| cue.time + cue.action.seconds()).fold(0.0, f32::max);
            shot.seconds = shot.seconds.min(f64::from(last + recovery + SETTLING));
        }
        let is_shorter =
            short.shots.iter().zip(&self.shots).any(|(short, whole)| short.seconds < whole.seconds);
        (is_shorter && self.targets.iter().all(|it| it.metric.needs_hit() && !it.metric.is_of_stagger()))
            .then_some(short)
    }

    /// `twin` is a measurement that differs only in its reactions, and so has the same control takes.
    pub fn measure(&self, tuning: &TuningFile, twin: Option<&Measured>) -> Result<Measured, Error> {
        let recordings = self.shots.iter().take(1).flat_map(|shot| file(&shot.tuning).recordings.clone());
        let skin = self.shots.iter().take(1).flat_map(|shot| file(&shot.tuning).skin.clone()).collect();
        let tuning = TuningFile { recordings: recordings.collect(), skin, ..tuning.clone() }.validated()?;
        let read = |(index, shot): (usize, &Shot)| {
            let mut shot = shot.clone();
            shot.tuning = tuning.clone();
            self.read(shot, twin.and_then(|twin| twin.takes[index].control.clone()))
        };
        let (figures, takes): (Vec<Figures>, _) =
            self.shots.par_iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
        self.progress.finish(1);
        Ok(Measured { figures: figures.into_iter().reduce(Figures::largest).unwrap_or_default(), takes })
    }

    fn read(&self, shot: Shot, control: Option<Arc<Take>>) -> Result<(Figures, Reading), Error> {
        let (hit, unhit) = (shot.hit_time(), shot.without_hits());
        let simulate = |shot: Shot| self.progress.simulate(shot.without_cloth()).map(Arc::new);
        let (take, control) = rayon::join(
            || simulate(shot),
            || hit.map(|_| control.map_or_else(|| simulate(unhit), Ok)).transpose(),
        );
        let (take, control) = (take?, control?);
        let is_chosen = |body: usize| self.start.bodies.contains(&body);
        let mut turns = control.as_ref().map_or(Vec::new(), |control| take.turns_from(control));
        for frame in &mut turns {
            *frame = self.start.bodies.iter().map(|&body| frame[body]).collect();
        }
        let (metrics, recoil) =
            (take.metrics_of(is_chosen), take.recoil_in(control.as_ref().unwrap_or(&take), &turns));
        let figures = Figures {
            hash: metrics.hash,
            tracking_deg: metrics.tracking_deg,
            worst_bone_deg: metrics.worst_bone_deg,
            peak_deg: recoil.peak_deg,
            recover_s: recoil.recover_s,
            overshoot: recoil.overshoot,
            stagger_steps: recoil.stagger_steps,
            distance_m: recoil.distance_m,
            penetration_m: metrics.penetration_m,
            stretch_m: metrics.stretch_m,
            foot_slide_m: metrics.foot_slide_m,
            sag_m: sag(control.as_ref().unwrap_or(&take)),
        };
        let worst = turns.iter().map(|turns| turns.iter().map(|turn| turn.length()).fold(0.0, f32::max));
        let since_hit = take.frame_times().map(|time| time as f32 - hit.unwrap_or(0.0));
        let recoil = since_hit.zip(worst).map(Into::into).collect();
        let hash = figures.hash.clone();
        Ok((figures, Reading { take, hash, control, recoil }))
    }
}

fn sag(take: &Take) -> f32 {
    let (mut frame, mut drops) = (Frame::default(), vec![0.0; take.binding.bodies.len()]);
    let times = take.frame_times().step_by(SAG_STRIDE);
    let count = times.len() as f32;
    for time in times {
        take.frame(time, &mut frame);
        let detail = frame.detail();
        for (index, (drop, body)) in drops.iter_mut().zip(&take.binding.bodies).enumerate() {
            *drop +=
                (detail.ghost_bodies[index].point(body.center) - detail.bodies[index].point(body.center)).y;
        }
    }
    drops.into_iter().fold(0.0, f32::max) / count
}

//! What the timeline and the viewport show of a whole take. It has a thread of its own, so that it never holds
//! up the next take.

use super::{Outbox, Progress};
use crate::drawing::Drawable;
use crate::editor::job;
use eframe::egui::{Color32, ColorImage};
use glam::Vec3;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use tonus_lab::Error;
use tonus_lab::analyse::metrics::Metrics;
use tonus_lab::analyse::recoil::Recoil;
use tonus_lab::analyse::skids::{Skid, Skids};
use tonus_lab::take::Stride;
use tonus_lab::take::{CharacterKind, Frame, Take};
use tonus_render::heat_color;

/// The timeline draws at most this many, so that a long take costs it no more than a short one.
const MOST_COLUMNS: usize = 1024;
/// Degrees that the heat strip's hottest colour stands for, at least: a take that tracks well looks cool.
const LEAST_HOT: f32 = 10.0;
/// Metres at size 1.
const LEAST_SKID: f32 = 0.05;

#[derive(Debug)]
pub struct Analysis {
    /// The take that it is of.
    pub drawable: Arc<Drawable>,
    pub metrics: Metrics,
    /// If the take has a hit.
    pub recoil: Option<Recoil>,
    /// Of each of the scenario's comparisons.
    pub comparisons: Vec<Metrics>,
    pub fps: f32,
    /// Of its first clip.
    pub stride: Stride,
    /// The steps in which a foot slides far enough to see.
    pub skids: Vec<Skid>,
    /// The seconds in which those move.
    pub sliding: Vec<std::ops::Range<f32>>,
    /// Every body on the first frame, then on the second, and so on.
    readings: Vec<Reading>,
    /// The same, with the worst of this many frames in each column, so that no spike is lost.
    per_column: usize,
    columns: Vec<Reading>,
    /// A row of pixels for each body, and a pixel for each column.
    pub heat: Arc<ColorImage>,
}

/// One body on one frame.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// Degrees from the ghost.
    pub deviation: f32,
    /// Its middle, as drawn and in the ghost.
    pub drawn: Vec3,
    pub keyed: Vec3,
    /// Whether it stands on the ground as a foot, and whether it presses on anything otherwise.
    pub stands: bool,
    pub touches: bool,
    pub at_limit: bool,
    pub saturated: bool,
}

impl Reading {
    fn worst(self, other: &Self) -> Self {
        Self {
            deviation: self.deviation.max(other.deviation),
            stands: self.stands || other.stands,
            touches: self.touches || other.touches,
            at_limit: self.at_limit || other.at_limit,
            saturated: self.saturated || other.saturated,
            ..self
        }
    }
}

fn heat_strip(columns: &[Reading], bodies: usize) -> ColorImage {
    let hottest = columns.iter().map(|reading| reading.deviation).fold(LEAST_HOT, f32::max);
    let pixel = |reading: &Reading| {
        let heat = reading.deviation / hottest;
        let [red, green, blue] = heat_color(heat);
        // The coolest quarter fades into the background, so that only trouble stands out.
        Color32::from_rgb(red, green, blue).gamma_multiply((4.0 * heat).min(1.0))
    };
    let rows = (0..bodies).flat_map(|body| columns.iter().skip(body).step_by(bodies).map(pixel));
    ColorImage::new([columns.len() / bodies, bodies], rows.collect())
}

/// Analyses the newest take that has arrived, until there can be no more.
pub(super) fn serve(takes: &Receiver<(u64, Arc<Drawable>)>, outbox: &Outbox) {
    while let Some((number, drawable)) = takes.try_iter().last().or_else(|| takes.recv().ok()) {
        let analysis = job::guarded(|| Analysis::of(drawable).map(Arc::new));
        outbox.send(number, analysis.map_or_else(Progress::Failure, Progress::Analysis));
    }
}

impl Analysis {
    fn of(drawable: Arc<Drawable>) -> Result<Self, Error> {
        let (take, mut frame, mut readings) = (&drawable.take, Frame::default(), Vec::new());
        let (binding, mut skids) = (&take.binding, Skids::new(take));
        let is_seen = |skid: &Skid| skid.slide.length() > LEAST_SKID * binding.size;
        for time in take.frame_times() {
            take.frame(time, &mut frame);
            skids.add(take, time, &frame);
            let (detail, first) = (frame.detail(), readings.len());
            readings.extend(frame.deviations().enumerate().map(|(body, deviation)| Reading {
                deviation,
                drawn: detail.bodies[body].point(binding.bodies[body].center),
                keyed: detail.ghost_bodies[body].point(binding.bodies[body].center),
                stands: false,
                touches: false,
                at_limit: detail.states[body].at_limit,
                saturated: detail.states[body].saturated,
            }));
            for contact in take.contacts(time) {
                if let Some(reading) =
                    binding.body_of(contact.bone).and_then(|it| readings.get_mut(first + it))
                {
                    *(if take.is_footing(contact) { &mut reading.stands } else { &mut reading.touches }) =
                        true;
                }
            }
        }
        let (bodies, per_column) = (binding.bodies.len(), take.frame_times().len().div_ceil(MOST_COLUMNS));
        let worst_of = |frames: &[Reading], body: usize| {
            frames.iter().skip(body).step_by(bodies).fold(frames[body], Reading::worst)
        };
        let columns = readings
            .chunks(per_column * bodies)
            .flat_map(|frames| (0..bodies).map(move |body| worst_of(frames, body)));
        let (columns, scenario): (Vec<Reading>, _) = (columns.collect(), &take.shot.scenario);
        let is_hit = scenario.cues.iter().any(|cue| cue.action.is_hit());
        let compared =
            take.others.iter().filter(|other| matches!(other.shot.kind, CharacterKind::Comparison(_)));
        Ok(Self {
            metrics: take.metrics(),
            recoil: is_hit.then(|| take.recoil()).transpose()?,
            comparisons: compared.map(Take::metrics).collect(),
            fps: take.shot.fps as f32,
            heat: heat_strip(&columns, bodies).into(),
            stride: Stride::of(binding, &take.shot.motion),
            sliding: skids
                .moves
                .into_iter()
                .filter(|(skid, _)| is_seen(&skids.all[*skid]))
                .map(|it| it.1)
                .collect(),
            skids: skids.all.into_iter().filter(is_seen).collect(),
            per_column,
            columns,
            readings,
            drawable,
        })
    }

    /// Per frame, each body's reading.
    pub fn frames(&self) -> std::slice::Chunks<'_, Reading> {
        self.readings.chunks(self.drawable.take.binding.bodies.len())
    }

    /// Per column of the timeline: its time, and each body's worst reading in it.
    pub fn columns(&self) -> impl Iterator<Item = (f32, &[Reading])> {
        let columns = self.columns.chunks(self.drawable.take.binding.bodies.len()).enumerate();
        columns.map(|(column, readings)| ((column * self.per_column) as f32 / self.fps, readings))
    }

    pub fn bone_of(&self, body: usize) -> &str {
        self.drawable.ragdoll().bodies.get(body).map_or("", |body| &body.bone)
    }

    /// The number of the frame nearest to a time.
    pub fn frame_at(&self, time: f32) -> usize {
        ((time * self.fps).round() as usize).min(self.frames().len().saturating_sub(1))
    }
}

//! What the lanes draw of the selection. It is worked out when the take or the selection changes, not every frame.

use super::marks::{Happening, happenings};
use crate::editor::State;
use crate::editor::simulator::{Analysis, Reading};
use eframe::egui::{Context, TextureHandle, TextureOptions};
use std::ops::Range;
use std::sync::Arc;

pub struct Digest {
    pub analysis: Arc<Analysis>,
    pinned: Option<Arc<Analysis>>,
    pub bodies: Vec<usize>,
    /// Each with its time, of the take and of the pinned take.
    pub spreads: Vec<(f32, Spread)>,
    pub pinned_spreads: Vec<(f32, Spread)>,
    pub heat: TextureHandle,
    pub happenings: Vec<Happening>,
    /// The seconds in which one of the bodies stands, touches, is at its limit, or is at full strength.
    pub standing: Vec<Range<f32>>,
    pub touching: Vec<Range<f32>>,
    pub at_limit: Vec<Range<f32>>,
    pub saturated: Vec<Range<f32>>,
}

/// The mean deviation of some bodies at one time, and the largest with its body.
#[derive(Clone, Copy)]
pub struct Spread {
    pub mean: f32,
    pub worst: (f32, usize),
}

impl Spread {
    pub fn of(readings: &[Reading], bodies: &[usize]) -> Option<Self> {
        let chosen = || bodies.iter().filter_map(|&body| Some((readings.get(body)?.deviation, body)));
        let worst = chosen().max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self { mean: chosen().map(|(angle, _)| angle).sum::<f32>() / bodies.len() as f32, worst })
    }
}

fn spreads(analysis: &Analysis, bodies: &[usize]) -> Vec<(f32, Spread)> {
    analysis.columns().filter_map(|(time, readings)| Some((time, Spread::of(readings, bodies)?))).collect()
}

fn spans(analysis: &Analysis, bodies: &[usize], holds: fn(&Reading) -> bool) -> Vec<Range<f32>> {
    let (mut spans, mut held_before): (Vec<Range<f32>>, bool) = (Vec::new(), false);
    for (time, readings) in analysis.columns() {
        let is_held = bodies.iter().filter_map(|&body| readings.get(body)).any(holds);
        match spans.last_mut() {
            Some(span) if is_held && held_before => span.end = time,
            _ if is_held => spans.push(time..time),
            _ => {}
        }
        held_before = is_held;
    }
    spans
}

pub fn refresh(context: &Context, state: &mut State) {
    let Some(analysis) = state.simulator.analysis() else { return };
    let (bodies, pinned) =
        (state.selection.bodies_or_all(&analysis.staged.take.binding), &state.review.pinned);
    let is_fresh = |digest: &Digest| {
        Arc::ptr_eq(&digest.analysis, analysis)
            && digest.pinned.as_ref().map(Arc::as_ptr) == pinned.as_ref().map(Arc::as_ptr)
            && digest.bodies == bodies
    };
    if state.timeline.digest.as_ref().is_some_and(is_fresh) {
        return;
    }
    // The pinned take may have other bodies, so the selection finds them by name.
    let of_pinned =
        |pinned: &Arc<Analysis>| spreads(pinned, &state.selection.bodies_or_all(&pinned.staged.take.binding));
    state.timeline.digest = Some(Digest {
        spreads: spreads(analysis, &bodies),
        pinned_spreads: pinned.as_ref().map(of_pinned).unwrap_or_default(),
        heat: context.load_texture("heat strip", analysis.heat.clone(), TextureOptions::NEAREST),
        happenings: happenings(&analysis.staged.take),
        standing: spans(analysis, &bodies, |reading| reading.stands),
        touching: spans(analysis, &bodies, |reading| reading.touches),
        at_limit: spans(analysis, &bodies, |reading| reading.at_limit),
        saturated: spans(analysis, &bodies, |reading| reading.saturated),
        analysis: analysis.clone(),
        pinned: pinned.clone(),
        bodies,
    });
}

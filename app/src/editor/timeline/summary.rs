//! What the lanes draw of the selection. It is worked out when the take or the selection changes, not every frame.

use crate::editor::shared::simulator::{Analysis, Reading};
use crate::editor::{Shared, theme};
use eframe::egui::{Color32, Context, TextureHandle, TextureOptions};
use std::ops::Range;
use std::sync::Arc;
use tonus_core::Event;
use tonus_lab::take::{PARTS, Spell, Take};

pub struct Summary {
    pub analysis: Arc<Analysis>,
    pinned: Option<Arc<Analysis>>,
    pub bodies: Vec<usize>,
    /// Each with its time, of the take and of the pinned take.
    pub spreads: Vec<(f32, Spread)>,
    pub pinned_spreads: Vec<(f32, Spread)>,
    pub heat: TextureHandle,
    pub spells: [Vec<Spell>; PARTS.len()],
    pub markers: Vec<Marker>,
    /// The seconds in which one of the bodies stands, touches, is at its limit, or is at full strength.
    pub standing: Vec<Range<f32>>,
    pub touching: Vec<Range<f32>>,
    pub at_limit: Vec<Range<f32>>,
    pub saturated: Vec<Range<f32>>,
    /// The same for any foot that slides.
    pub sliding: Vec<Range<f32>>,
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
    let (mut spans, mut was_on): (Vec<Range<f32>>, bool) = (Vec::new(), false);
    for (time, readings) in analysis.columns() {
        let is_on = bodies.iter().filter_map(|&body| readings.get(body)).any(holds);
        match spans.last_mut() {
            Some(span) if is_on && was_on => span.end = time,
            _ if is_on => spans.push(time..time),
            _ => {}
        }
        was_on = is_on;
    }
    spans
}

/// Its time, a few words and its colour.
pub type Marker = (f32, String, Color32);

/// In order of time.
fn markers(take: &Take) -> Vec<Marker> {
    let told = take.events().filter_map(|(time, event)| match event {
        Event::GaveUp => Some((time as f32, "gave up".to_owned(), theme::WARNING)),
        Event::Stepped { .. } => Some((time as f32, "step".to_owned(), theme::WEAK)),
        Event::Recovered => Some((time as f32, "recovered".to_owned(), theme::TEXT)),
        Event::Fell => Some((time as f32, "fell".to_owned(), theme::WARNING)),
        Event::GotUp => Some((time as f32, "got up".to_owned(), theme::TEXT)),
        Event::Dropped(it) => {
            Some((time as f32, format!("dropped {}", take.equipment()[it.item].name), theme::TEXT))
        }
        Event::LostGrip { .. } => Some((time as f32, "lost grip".to_owned(), theme::WARNING)),
        Event::Reset => Some((time as f32, "reset".to_owned(), theme::ERROR)),
        _ => None,
    });
    let switches = take.switches.iter().filter(|switch| switch.time > 0.0).map(|switch| {
        (
            switch.time as f32,
            format!("{} {}", switch.profile, if switch.on { "on" } else { "off" }),
            theme::ACCENT,
        )
    });
    let breaks = take.breaks().map(|(time, it, _)| (time as f32, format!("{} breaks", it.name), theme::TEXT));
    let mut moments: Vec<_> = told.chain(switches).chain(breaks).collect();
    moments.sort_by(|a, b| a.0.total_cmp(&b.0));
    moments
}

pub fn refresh(context: &Context, shared: &Shared, summary: &mut Option<Summary>) {
    let Some(analysis) = shared.simulator.analysis() else { return *summary = None };
    let (bodies, pinned) = (shared.selection.bodies_or_all(&analysis.drawable.take.binding), &shared.pinned);
    let is_fresh = |summary: &Summary| {
        Arc::ptr_eq(&summary.analysis, analysis)
            && summary.pinned.as_ref().map(Arc::as_ptr) == pinned.as_ref().map(Arc::as_ptr)
            && summary.bodies == bodies
    };
    if summary.as_ref().is_some_and(is_fresh) {
        return;
    }
    // The pinned take may have other bodies, so the selection finds them by name.
    let of_pinned = |pinned: &Arc<Analysis>| {
        spreads(pinned, &shared.selection.bodies_or_all(&pinned.drawable.take.binding))
    };
    *summary = Some(Summary {
        spreads: spreads(analysis, &bodies),
        pinned_spreads: pinned.as_ref().map(of_pinned).unwrap_or_default(),
        heat: context.load_texture("heat strip", analysis.heat.clone(), TextureOptions::NEAREST),
        spells: std::array::from_fn(|part| analysis.drawable.take.spells(part)),
        markers: markers(&analysis.drawable.take),
        standing: spans(analysis, &bodies, |reading| reading.stands),
        touching: spans(analysis, &bodies, |reading| reading.touches),
        at_limit: spans(analysis, &bodies, |reading| reading.at_limit),
        saturated: spans(analysis, &bodies, |reading| reading.saturated),
        sliding: analysis.sliding.clone(),
        analysis: analysis.clone(),
        pinned: pinned.clone(),
        bodies,
    });
}

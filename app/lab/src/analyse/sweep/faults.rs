//! What went wrong in one take of a sweep, by the figures at which a check speaks.

use super::PlaceResult;
use crate::Error;
use crate::analyse::causes::body_words;
use crate::analyse::check::{BLOWS_UP, Track, envelope, missed_expectations, peak};
use crate::model::rule::Rule;
use crate::model::scenario::Place;
use crate::take::Take;
use serde::Serialize;
use tonus_core::Event;

/// Seconds at a take's end for which a body must stay in the ground to be stuck, and in which rest is judged.
const LAST_SECONDS: f64 = 0.5;
/// Seconds that a ragdoll must have lain in one spot before it should be still, and metres at size 1 that are one spot.
const SETTLING_SECONDS: f64 = 2.0;
const ONE_SPOT: f32 = 0.05;
/// m/s at size 1: the mean speed of bodies that are seen to move.
const RESTLESS: f32 = 0.05;

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    FellThrough,
    BlewUp,
    GainedEnergy,
    Stuck,
    Sank,
    CameApart,
    GaveUp,
    FellOver,
    NeverRested,
    MissedExpectation,
    LeftStage,
}

impl Cause {
    /// A few words for a list or a legend.
    pub fn title(self) -> &'static str {
        match self {
            Self::FellThrough => "Fell through",
            Self::BlewUp => "Blew up",
            Self::GainedEnergy => "Gained energy",
            Self::Stuck => "Stuck in the ground",
            Self::Sank => "Sank in",
            Self::CameApart => "Came apart",
            Self::GaveUp => "Gave up",
            Self::FellOver => "Fell over",
            Self::NeverRested => "Never came to rest",
            Self::MissedExpectation => "Missed its expectations",
            Self::LeftStage => "Left the stage",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fault {
    pub cause: Cause,
    /// Seconds into the take: where to put the playhead.
    pub time: f32,
    /// A sentence on what is seen.
    pub message: String,
}

/// Each gain, as far as the next frame still has it. A joint that a blow has opened closes within one frame, which
/// moves its body without speeding it up.
fn lasting_gains(mut gains: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    let highest = envelope(&gains);
    for (gain, next) in gains.iter_mut().flat_map(|body| body.iter_mut().zip(highest.iter().skip(1))) {
        *gain = gain.min(*next);
    }
    gains
}

pub(super) fn read(take: &Take, place: Place) -> Result<PlaceResult, Error> {
    let (track, metrics, end) = (Track::new(take), take.metrics(), take.duration());
    let (mut faults, size, fps) = (Vec::new(), take.binding.size, take.shot.fps);
    let mut add = |cause, time: f64, message| faults.push(Fault { cause, time: time as f32, message });

    let (depths, gains) = (track.signal(|it| it.penetration), lasting_gains(track.energy_gains()));
    let last = track.frames().saturating_sub((LAST_SECONDS * fps).ceil() as usize);
    let lasting = track.per_body(|body| vec![depths[body][last..].iter().copied().fold(f32::MAX, f32::min)]);
    let [warning, error] = [0, 1];
    let through = peak(&track.per_body(|body| track.tunnelling(body)));
    let stuck = (peak(&lasting).0, track.frames() - 1, peak(&lasting).2);
    let gap = peak(&track.signal(|it| it.gap));
    let mut is_in_the_ground = false;
    for (cause, rule, limit, (body, frame, value)) in [
        (Cause::FellThrough, Rule::Tunnelling, error, through),
        (Cause::GainedEnergy, Rule::EnergyGain, warning, peak(&gains)),
        (Cause::Stuck, Rule::Penetration, warning, stuck),
        (Cause::Sank, Rule::Penetration, error, peak(&depths)),
        (Cause::CameApart, Rule::Stretch, error, gap),
    ] {
        // A body that fell through is also stuck, and one that is stuck also sank.
        let is_depth = matches!(rule, Rule::Tunnelling | Rule::Penetration);
        if value <= rule.limits(size)[limit] || (is_depth && is_in_the_ground) {
            continue;
        }
        is_in_the_ground |= is_depth;
        let (time, amount) = (frame as f64 / fps, rule.quantity(value));
        let (part, joint) = body_words(take.shot.ragdoll(), body);
        let message = match cause {
            Cause::FellThrough => {
                format!("It goes right through the stage, and {amount} beyond, at the {part}.")
            }
            Cause::GainedEnergy => {
                format!("It gains enough energy to rise {amount}, starting at the {part}.")
            }
            Cause::Stuck => format!("It stays {amount} deep in the stage, at the {part}."),
            Cause::Sank => format!("It sinks {amount} into the stage, at the {part}."),
            _ => {
                format!("A gap of {amount} opens at the {joint}: the blow is more than the solver can hold.")
            }
        };
        add(cause, time, message);
    }

    if let Some(time) = take.first(Event::Reset) {
        add(Cause::BlewUp, time, BLOWS_UP.to_owned());
    }
    if let Some(time) = take.first(Event::GaveUp) {
        let message = "The keyframes go through something solid, so the character goes limp.";
        add(Cause::GaveUp, time, message.to_owned());
    }
    // Somebody has to lose a bout.
    if let Some(time) = take.first(Event::Fell).filter(|_| take.verdict().is_none()) {
        add(Cause::FellOver, time, "The character loses its balance and falls.".to_owned());
    }

    let hips = &track.samples[0];
    let lying = hips.len().checked_sub((SETTLING_SECONDS * fps) as usize).map(|from| &hips[from..]);
    let has_lain = lying.is_some_and(|frames| {
        let spot = frames[0].drawn.position;
        frames.iter().all(|it| it.drawn.position.distance(spot) < ONE_SPOT * size)
    });
    if track.is_limp_and_dry() && has_lain && metrics.jitter_mps > RESTLESS * size {
        let speed = Rule::Penetration.quantity(metrics.jitter_mps);
        let message = format!("It has landed, and its bodies still move at {speed} a second.");
        add(Cause::NeverRested, end, message);
    }
    if let Some(message) = missed_expectations(take)? {
        add(Cause::MissedExpectation, 0.0, message);
    }
    let is_outside = |point| take.shot.stage.as_ref().is_some_and(|stage| !stage.contains(point));
    if let Some(frame) = hips.iter().position(|it| is_outside(it.drawn.position)) {
        add(Cause::LeftStage, frame as f64 / fps, "It goes over the edge. Make the stage larger.".to_owned());
    }
    faults.sort_by_key(|fault| fault.cause);
    let (hash, penetration_m) = (metrics.hash, metrics.penetration_m);
    Ok(PlaceResult { place, hash, penetration_m, energy_gain_m: peak(&gains).2, faults })
}

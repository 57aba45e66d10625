//! Reads each rule that watches a take.

use super::finding::Reading;
use super::reference::Reference;
use super::remedies::Fault;
use super::signals::Track;
use super::take_rules::{Excuse, TAKE_RULES};
use super::{Curve, Outcome};
use crate::model::rule::{Rule, Severity};
use crate::take::Take;
use tonus_core::Event;
use tonus_core::authoring::Channel;

pub(crate) const BLOWS_UP: &str = "The simulation blows up, and the character is put back on its keyframes.";

pub(super) fn read(take: &Take, reference: &Reference, outcome: &mut Outcome) {
    let track = Track::new(take);
    let deviations = track.signal(|it| it.drawn.angle_to(&it.ghost).to_degrees());
    let followed = deviations.iter().flat_map(|angles| &angles[..track.undisturbed]);
    outcome.tracking_deg = followed.sum::<f32>() / (track.undisturbed * deviations.len()).max(1) as f32;
    outcome.curves.push(Curve { rule: None, values: envelope(&deviations) });

    let (crashes, jolted) = (crashes(&track), track.jolted());
    for entry in TAKE_RULES.iter().filter(|entry| entry.excused_by == Excuse::Nothing || !crashes) {
        let (rule, mut signal) = (entry.rule, (entry.signal)(&track));
        if entry.excused_by == Excuse::CrashOrKnocks {
            let [_, error] = rule.limits(take.binding.size);
            for (figure, &is_jolted) in signal.iter_mut().flatten().zip(jolted.iter().flatten()) {
                *figure = if is_jolted && *figure <= error { 0.0 } else { *figure };
            }
        }
        let (body, frame, value) = peak(&signal);
        let time = frame as f64 / take.shot.fps;
        let fault = Fault { take, body, time, reference };
        let tell =
            || ((entry.message)(&fault, &rule.quantity(value)), fault.remedies((entry.remedies)(&fault)));
        let bone = &take.shot.ragdoll().bodies[body].bone;
        let reading = Reading::new(rule, Some(bone), value, take.binding.size, tell).amended(|finding| {
            finding.time = Some(time as f32);
            // Keeping a body on its keyframes is a choice, and it is the keyframes that go through.
            if matches!(rule, Rule::Penetration | Rule::Tunnelling) && fault.keyed_cause().is_some() {
                finding.severity = Severity::Warning;
            }
        });
        if reading.finding.is_some() {
            outcome.curves.push(Curve { rule: Some(rule), values: envelope(&signal) });
        }
        outcome.readings.push(reading);
    }
    if let Some(time) = take.first(Event::Reset) {
        outcome.readings.push(Reading::unplayable(BLOWS_UP.to_owned()).at(time as f32));
    }
}

/// Whether the character gives up at a wall, goes through one, or has animated hips that are carried into one.
fn crashes(track: &Track) -> bool {
    let take = track.take;
    let deepest = track.samples.iter().flatten().map(|it| it.penetration).fold(0.0, f32::max);
    let is_rammed = take.shot.value_in(take.shot.profile.as_deref(), 0, Channel::Mode) == 0.0
        && take.shot.has_walls()
        && Rule::Penetration.judge(deepest, take.binding.size).is_some();
    is_rammed
        || take.first(Event::GaveUp).is_some()
        || peak(&track.per_body(|body| track.tunnelling(body))).2 > 0.0
}

/// The first body and frame with the highest figure, and that figure.
pub(crate) fn peak(signal: &[Vec<f32>]) -> (usize, usize, f32) {
    let all = signal
        .iter()
        .enumerate()
        .flat_map(|(body, it)| it.iter().enumerate().map(move |(frame, &value)| (body, frame, value)));
    all.fold((0, 0, 0.0), |peak, next| if next.2 > peak.2 { next } else { peak })
}

/// The highest figure of each frame.
pub(crate) fn envelope(signal: &[Vec<f32>]) -> Vec<f32> {
    let frames = signal.first().map_or(0, Vec::len);
    (0..frames).map(|frame| signal.iter().map(|body| body[frame]).fold(0.0, f32::max)).collect()
}

//! The rules that watch a take.

use super::finding::Reading;
use super::reference::Reference;
use super::remedies::Site;
use super::signals::Track;
use super::{Curve, Outcome};
use crate::analyse::causes::body_words;
use crate::model::rule::{Rule, Severity};
use crate::take::Take;
use tonus_core::Event;
use tonus_core::authoring::Channel;

/// Seconds after which a switch of profile no longer explains a pop.
const SWITCH_SECONDS: f64 = 0.1;

pub(super) fn read(take: &Take, reference: &Reference, outcome: &mut Outcome) {
    let track = Track::new(take);
    let per_body =
        |signal: &dyn Fn(usize) -> Vec<f32>| (0..track.samples.len()).map(signal).collect::<Vec<_>>();
    let deviations = per_body(&|body| track.each(body, |it| it.drawn.angle_to(&it.ghost).to_degrees()));
    let followed = deviations.iter().flat_map(|angles| &angles[..track.undisturbed]);
    outcome.tracking_deg = followed.sum::<f32>() / (track.undisturbed * deviations.len()).max(1) as f32;
    outcome.curves.push(Curve { rule: None, values: envelope(&deviations) });

    let tunnelling = per_body(&|body| track.tunnelling(body));
    let penetration = per_body(&|body| track.each(body, |it| it.penetration));
    let is_rammed = Site { take, body: 0, reference }.value(0, Channel::Mode) == 0.0
        && (take.shot.site.is_some() || !take.shot.scenario.statics.is_empty())
        && Rule::Penetration.judge(peak(&penetration).2, take.binding.size).is_some();
    let gives_up = take.events().any(|(_, event)| *event == Event::GaveUp);
    let crashes = gives_up || is_rammed || peak(&tunnelling).2 > 0.0;
    let mut signals = vec![
        (Rule::Penetration, penetration),
        (Rule::Tunnelling, tunnelling),
        (Rule::WeakMotor, per_body(&|body| track.strain(body))),
        (Rule::EnergyGain, track.energy_gains()),
        (Rule::Flying, vec![track.flight()]),
        (Rule::Stray, per_body(&|body| track.stray(body))),
    ];
    // A crash is meant to be violent. The character need only stay out of the wall.
    if !crashes {
        // So is a fall. Its knocks rattle light bodies, and only what a player would call a bug counts.
        let jolted = track.jolted();
        let beyond_knocks = |rule: Rule, mut signal: Vec<Vec<f32>>| {
            let [_, error] = rule.limits(take.binding.size);
            for (figure, &is_jolted) in signal.iter_mut().flatten().zip(jolted.iter().flatten()) {
                *figure = if is_jolted && *figure <= error { 0.0 } else { *figure };
            }
            (rule, signal)
        };
        signals.extend([
            (Rule::FootSlide, per_body(&|body| track.while_undisturbed(track.each(body, |it| it.slide)))),
            beyond_knocks(Rule::Stretch, per_body(&|body| track.each(body, |it| it.gap))),
            beyond_knocks(Rule::Jitter, per_body(&|body| track.shake(body))),
            beyond_knocks(Rule::Pop, per_body(&|body| track.pop(body))),
            (Rule::Corkscrew, per_body(&|body| track.twist(body))),
        ]);
    }
    for (rule, signal) in signals {
        let (body, frame, value) = peak(&signal);
        let (site, time) = (Site { take, body, reference }, frame as f64 / take.shot.fps);
        let tell = || (message(rule, &site, value, time), site.remedies(rule));
        let bone = &take.shot.ragdoll().bodies[body].bone;
        let reading = Reading::new(rule, Some(bone), value, take.binding.size, tell).amended(|finding| {
            finding.time = Some(time as f32);
            // Keeping a body on its keyframes is a choice, and it is the keyframes that go through.
            if matches!(rule, Rule::Penetration | Rule::Tunnelling) && site.keyed_cause().is_some() {
                finding.severity = Severity::Warning;
            }
        });
        outcome
            .curves
            .extend(reading.finding.as_ref().map(|_| Curve { rule: Some(rule), values: envelope(&signal) }));
        outcome.readings.push(reading);
    }
    if let Some((time, _)) = take.events().find(|(_, event)| **event == Event::Reset) {
        let tell = || {
            (
                "The simulation blows up, and the character is put back on its keyframes.".to_owned(),
                Vec::new(),
            )
        };
        outcome.readings.push(
            Reading::new(Rule::Unplayable, None, 1.0, 1.0, tell).amended(|it| it.time = Some(time as f32)),
        );
    }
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

fn message(rule: Rule, site: &Site, value: f32, time: f64) -> String {
    let (take, amount) = (site.take, rule.quantity(value));
    let (part, joint) = (site.part(site.body), body_words(take.shot.ragdoll(), site.body).1);
    let setting =
        |channel: Channel| format!("{} of {}", channel.spec().label, site.value(site.body, channel));
    let blocked = || site.keyed_cause().unwrap_or_else(|| take.explain(time, &[site.body]));
    match rule {
        Rule::Penetration => format!("The {part} sinks {amount} into the stage: {}.", blocked()),
        Rule::Tunnelling => {
            let solid = if take.shot.site.is_some() { "the stage" } else { "a wall" };
            format!("The {part} passes right through {solid}: {}.", blocked())
        }
        Rule::WeakMotor => format!(
            "The {joint} falls {amount} behind the clip: with a {}, it is already at full strength.",
            setting(Channel::MaxTorque)
        ),
        Rule::FootSlide => format!(
            "The {part} slides {amount} while the keyframes have it planted: its {} does not hold it there.",
            setting(Channel::Pin)
        ),
        Rule::Stretch => format!(
            "The {joint} comes apart by {amount}: it is pulled harder than the solver can hold in one step, so the {part} is drawn away from where it collides."
        ),
        Rule::Jitter
            if site.value(site.body, Channel::Muscle) > 0.0
                && site.value(site.body, Channel::Damping) < 0.5 =>
        {
            format!(
                "The {part} keeps shaking by {amount}: with a {}, its spring never settles.",
                setting(Channel::Damping)
            )
        }
        Rule::Jitter => {
            format!("The {part} keeps shaking by {amount}: {}.", take.explain(time, &[site.body]))
        }
        Rule::EnergyGain => format!(
            "The limp character gains enough energy to rise {amount}, starting at the {part}: the solver is throwing bodies apart."
        ),
        Rule::Flying | Rule::Stray => {
            let cause = if take.lacks_a_hold() {
                "no body has a Pin, so nothing holds the character up".to_owned()
            } else if site.is_keyed_under_the_floor(time) {
                "the clip is keyed below the floor, which lifts it".to_owned()
            } else {
                take.explain_after((rule == Rule::Stray).then_some(site.body), time, &[site.body])
            };
            match rule {
                Rule::Flying => format!("The character rises {amount} above its keyframes: {cause}."),
                _ => format!("The {part} strays {amount} from its keyframes: {cause}."),
            }
        }
        Rule::Pop => {
            let switch =
                take.switches.iter().find(|it| it.time > 0.0 && (it.time - time).abs() < SWITCH_SECONDS);
            let cause = switch.map(|_| "the profile switches with too short a fade".to_owned());
            format!(
                "The {part} jumps {amount} in one frame: {}.",
                cause.unwrap_or_else(|| take.explain(time, &[site.body]))
            )
        }
        _ => {
            let is_free = take.shot.ragdoll().bodies[site.body].limit.is_none();
            let cause = if is_free { "has no limit" } else { "has a limit that does not stop it" };
            format!("The {part} winds {amount} about its own length: the {joint} {cause}.")
        }
    }
}

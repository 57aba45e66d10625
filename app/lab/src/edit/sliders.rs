//! The three plain sliders. Each moves a few channels from where they are, so that bodies keep their differences. It
//! reads its position back from the first of them, so a project stores nothing but the channels.

use super::paint::tidy;
use crate::model::profiles::{value_through, values_mut};
use std::collections::VecDeque;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::TuningFile;

/// Hz, at the loose and the tight end. Looser than this is limp, which is a profile's job.
const FREQUENCY: [f32; 2] = [1.0, 15.0];
/// The damping ratio at the bouncy and the dead end.
const DAMPING: [f32; 2] = [0.2, 2.0];
const BOUNCIEST: f32 = 0.7;
/// What is left of `support` at the heavy end.
const LEAST_SUPPORT: f32 = 0.5;
/// The share of their differences that bodies keep when a value from 0 to 1 is pushed to an end.
const LEAST_SPREAD: f32 = 0.1;
/// A slider that comes this near to where a run of moves began is back there. It is under a point of its track.
const DETENT: f32 = 0.004;
/// The most steps that a [`Trail`] keeps.
const LONGEST_TRAIL: usize = 256;

/// Where the sliders' moves came from. A move can squeeze values against the end of their range, which no later move
/// could undo, so each move of a run starts from the values that the run began with.
#[derive(Debug, Clone, Default)]
pub struct Trail(VecDeque<Step>);

/// One channel after a move. A run goes on from any step whose `left` is found again, as it is after an undo.
#[derive(Debug, Clone)]
struct Step {
    left: Snapshot,
    origin: Snapshot,
}

/// One channel of some bodies, as a slider finds it.
#[derive(Debug, Clone, PartialEq)]
struct Snapshot {
    slider: Slider,
    profile: Option<String>,
    channel: Channel,
    /// The mean of the slider's first channel.
    lead: f32,
    /// Each bone, with the value that is set for it alone and the one that it has.
    values: Vec<(String, Option<f32>, f32)>,
}

/// How a slider changes a channel.
#[derive(Clone, Copy)]
enum Shift {
    /// By this factor. 0 stays 0, and no limit stays none.
    Times(f32),
    /// As a mean of the first would become the second, with 0 and 1 as the ends.
    Squeezed(f32, f32),
}

/// Each runs from 0 at its first word to 1 at its second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slider {
    LooseToTight,
    LightToHeavy,
    BouncyToDead,
}

impl Slider {
    pub const ALL: [Self; 3] = [Self::LooseToTight, Self::LightToHeavy, Self::BouncyToDead];

    pub fn ends(self) -> [&'static str; 2] {
        match self {
            Self::LooseToTight => ["Loose", "Tight"],
            Self::LightToHeavy => ["Light", "Heavy"],
            Self::BouncyToDead => ["Bouncy", "Dead"],
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::LooseToTight => {
                "How closely it keeps to your keyframes. It moves muscle, max drift and max lag, and the root body's pin."
            }
            Self::LightToHeavy => {
                "How much it lags, follows through and sags. It moves assist, root inertia, support and max lag."
            }
            Self::BouncyToDead => "How long it wobbles and rebounds. It moves damping and restitution.",
        }
    }

    /// The value that it reads on a body. The root body has no joint, so its pin stands for its muscle.
    fn lead(self, body: usize) -> Channel {
        match self {
            Self::LooseToTight if body == 0 => Pin,
            Self::LooseToTight => Muscle,
            Self::LightToHeavy => Assist,
            Self::BouncyToDead => Damping,
        }
    }

    fn lead_at(self, position: f32) -> f32 {
        match self {
            Self::LooseToTight => FREQUENCY[0] + (FREQUENCY[1] - FREQUENCY[0]) * position * position,
            Self::LightToHeavy => 1.0 - position,
            Self::BouncyToDead => DAMPING[0] * libm::powf(DAMPING[1] / DAMPING[0], position),
        }
    }

    fn position_at(self, lead: f32) -> f32 {
        let position = match self {
            Self::LooseToTight => ((lead - FREQUENCY[0]).max(0.0) / (FREQUENCY[1] - FREQUENCY[0])).sqrt(),
            Self::LightToHeavy => 1.0 - lead,
            Self::BouncyToDead => libm::logf(lead / DAMPING[0]) / libm::logf(DAMPING[1] / DAMPING[0]),
        };
        position.clamp(0.0, 1.0)
    }

    fn mean_lead(self, tuning: &TuningFile, profile: Option<&str>, bodies: &[usize]) -> f32 {
        let lead = |&body: &usize| {
            Some(value_through(tuning, profile, &tuning.ragdoll.bodies.get(body)?.bone, self.lead(body)))
        };
        bodies.iter().filter_map(lead).sum::<f32>() / bodies.len().max(1) as f32
    }

    /// Where it stands for some bodies together, in a profile or in the base values.
    pub fn position(self, tuning: &TuningFile, profile: Option<&str>, bodies: &[usize]) -> f32 {
        self.position_at(self.mean_lead(tuning, profile, bodies))
    }

    /// What takes bodies whose mean is `lead` to a position.
    fn shifts(self, lead: f32, position: f32) -> Vec<(Channel, Shift)> {
        let (positions, goal) = ([self.position_at(lead), position], self.lead_at(position));
        let lower_half = positions.map(|position| (2.0 * position).min(1.0));
        let squeezed = |[from, to]: [f32; 2]| Shift::Squeezed(from, to);
        match self {
            Self::LooseToTight => {
                let room = Shift::Times((lead.max(FREQUENCY[0]) / goal).sqrt());
                let stiffening = Shift::Times(goal / lead);
                vec![(Muscle, stiffening), (Pin, stiffening), (MaxDrift, room), (MaxLag, room)]
            }
            Self::LightToHeavy => {
                let support = |position: f32| 1.0 - (1.0 - LEAST_SUPPORT) * (2.0 * position - 1.0).max(0.0);
                vec![
                    (Assist, Shift::Squeezed(lead, goal)),
                    (RootInertia, squeezed(lower_half)),
                    (Support, squeezed(positions.map(support))),
                    (MaxLag, Shift::Times((1.0 + position) / (1.0 + positions[0]))),
                ]
            }
            Self::BouncyToDead => vec![
                (Damping, Shift::Times(goal / lead)),
                (Restitution, squeezed(lower_half.map(|half| BOUNCIEST * (1.0 - half)))),
            ],
        }
    }

    fn snapshot(
        self,
        tuning: &TuningFile,
        profile: Option<&str>,
        bodies: &[usize],
        channel: Channel,
    ) -> Snapshot {
        let own = profile.and_then(|name| tuning.profiles.get(name)).map_or(&tuning.base, |it| &it.values);
        let reached =
            bodies.iter().filter(|&&body| !matches!(channel, Pin | Muscle) || channel == self.lead(body));
        let bones = reached.filter_map(|&body| Some(&tuning.ragdoll.bodies.get(body)?.bone));
        let values = bones.map(|bone| {
            (bone.clone(), own.own(bone, channel), value_through(tuning, profile, bone, channel))
        });
        Snapshot {
            slider: self,
            profile: profile.map(str::to_owned),
            channel,
            lead: self.mean_lead(tuning, profile, bodies),
            values: values.collect(),
        }
    }

    /// Moves it to a position for these bodies together. With the same `trail`, moving it back restores their values.
    pub fn set(
        self,
        tuning: &mut TuningFile,
        profile: Option<&str>,
        bodies: &[usize],
        position: f32,
        trail: &mut Trail,
    ) {
        let position = position.clamp(0.0, 1.0);
        let origin_of = |(channel, _)| {
            let now = self.snapshot(tuning, profile, bodies, channel);
            trail.0.iter().rfind(|step| step.left == now).map_or(now, |step| step.origin.clone())
        };
        let shifts = self.shifts(self.mean_lead(tuning, profile, bodies), position);
        let origins: Vec<Snapshot> = shifts.into_iter().map(origin_of).collect();
        for (number, origin) in origins.iter().enumerate() {
            let (channel, shift) = self.shifts(origin.lead, position)[number];
            let is_back = (position - self.position_at(origin.lead)).abs() < DETENT;
            let least =
                if origin.values.iter().all(|it| it.2 == origin.values[0].2) { 0.0 } else { LEAST_SPREAD };
            for &(ref bone, own, value) in &origin.values {
                let is_unlimited = matches!(channel, MaxDrift | MaxLag) && value == channel.spec().max;
                let moved = match shift {
                    _ if is_back => value,
                    Shift::Times(_) if is_unlimited => value,
                    Shift::Times(factor) if factor.is_finite() => value * factor,
                    // All are 0, so there are no differences to keep.
                    Shift::Times(_) => self.lead_at(position),
                    Shift::Squeezed(from, to) if to < from => value * (to / from).max(least),
                    Shift::Squeezed(from, to) if to > from => {
                        1.0 - (1.0 - value) * ((1.0 - to) / (1.0 - from)).max(least)
                    }
                    Shift::Squeezed(..) => value,
                };
                match Some(tidy(moved)).filter(|&moved| moved != tidy(value)).or(own) {
                    Some(value) => values_mut(tuning, profile).set(bone, channel, value),
                    None => values_mut(tuning, profile).unset(bone, channel),
                }
            }
        }
        for origin in origins {
            trail.0.push_back(Step { left: self.snapshot(tuning, profile, bodies, origin.channel), origin });
        }
        trail.0.drain(..trail.0.len().saturating_sub(LONGEST_TRAIL));
    }
}

//! The few numbers that a search turns. Each moves many values at once, smoothly and alike on both sides, and all
//! at 0 give the start, so what was painted keeps its shape.

use super::start::Start;
use crate::edit::paint::tidy;
use crate::model::anatomy::group;
use crate::model::error::invalid;
use crate::model::profiles::set_in_play;
use crate::model::project::locks::ReactionValue;
use std::collections::BTreeSet;
use tonus_core::Error;
use tonus_core::authoring::{Behaviours, Channel, Setting, TuningFile};

/// What is varied unless others are chosen.
pub const USUAL_CHANNELS: [Channel; 3] = [Channel::Muscle, Channel::Damping, Channel::Assist];
/// A turn of 1 multiplies an amount by e. No knob goes further than this, which is twelvefold.
const FURTHEST_TURN: f32 = 2.5;
/// What a turn of 1 adds to a value that runs from 0 to 1.
const SHARE_PER_TURN: f32 = 0.4;
/// The share of its range that a turn of 1 adds to a setting of the stagger.
const STAGGER_PER_TURN: f32 = 0.6;
/// An amount is scaled from this share of its slider below 0, so that 0 can grow.
const AMOUNT_OFFSET: f32 = 0.03;
/// The share of a change that reaches the neighbour of a locked body, so that no step forms at the lock.
const BESIDE_LOCK: f32 = 0.5;
/// The joints above the hips over which a change to the upper body fades in.
const WAIST_JOINTS: f32 = 2.0;
/// Every channel has the first slopes: above the legs, and along the arms, which lag most. Only muscle has the rest.
const SHARED_SLOPES: usize = 2;
/// The groups whose values may change toward their tips by themselves.
const LIMBS: [&str; 4] = ["arms", "legs", "head", "tail"];

/// Whether a search may vary a channel. Less influence, or an animated body, would meet any goal by showing no physics.
pub fn may_vary(channel: Channel) -> bool {
    !matches!(channel, Channel::Influence | Channel::Mode)
}

enum Knob {
    /// With the share of the turn that each body gets.
    Channel(Channel, Vec<f32>),
    /// Of every reaction that the takes fire.
    Reaction(ReactionValue),
    Stagger(&'static Setting<Behaviours>),
}

pub(super) struct Knobs<'a> {
    start: &'a Start,
    knobs: Vec<Knob>,
    reactions: BTreeSet<String>,
}

impl<'a> Knobs<'a> {
    pub fn new(start: &'a Start, channels: &[Channel], with_reactions: bool) -> Result<Self, Error> {
        let ragdoll = &start.tuning.ragdoll;
        let limbs = LIMBS.map(|limb| along_limb(start, &group(ragdoll, limb).unwrap_or_default()));
        let above: Vec<usize> =
            ["upper", "tail"].iter().filter_map(|name| group(ragdoll, name)).flatten().collect();
        // It lets the legs stay as they are, and with them the feet.
        let above_legs =
            depths(start, &above).into_iter().map(|depth| (depth / WAIST_JOINTS).min(1.0)).collect();
        let slopes: Vec<Vec<f32>> = std::iter::once(above_legs).chain(limbs).collect();
        let mut knobs = Vec::new();
        for &channel in channels.iter().collect::<BTreeSet<_>>() {
            let level = freedom(start, channel)?;
            let slopes = if channel == Channel::Muscle { &slopes[..] } else { &slopes[..SHARED_SLOPES] };
            let slopes = slopes.iter().map(|slope| slope.iter().zip(&level).map(|(a, b)| a * b).collect());
            let mut shapes: Vec<Vec<f32>> = std::iter::once(level.clone()).chain(slopes).collect();
            shapes.retain(|shape| shape.iter().any(|&share| share > 0.0));
            shapes.dedup();
            knobs.extend(shapes.into_iter().map(|shape| Knob::Channel(channel, shape)));
        }
        let cues = start.shots.iter().flat_map(|shot| shot.cues.clone());
        let reactions = cues.filter_map(|mut cue| cue.action.reaction_mut().cloned()).collect();
        let free = ReactionValue::ALL
            .into_iter()
            .filter(|value| with_reactions && !start.locks.reaction.contains(value));
        knobs.extend(free.map(Knob::Reaction));
        Ok(Self { start, knobs, reactions })
    }

    /// The settings that shape a stagger, and no channel, because the stagger has its own.
    pub fn of_stagger(start: &'a Start) -> Self {
        Self { start, knobs: stagger_settings().map(Knob::Stagger).collect(), reactions: BTreeSet::new() }
    }

    pub fn add(&mut self, other: Self) {
        self.knobs.extend(other.knobs);
    }

    /// One knob for each channel, which turns all its free bodies alike.
    pub fn levels(start: &'a Start, channels: &[Channel]) -> Result<Self, Error> {
        let knob = |&channel: &Channel| Ok(Knob::Channel(channel, freedom(start, channel)?));
        let knobs = channels.iter().map(knob).collect::<Result<_, Error>>()?;
        Ok(Self { start, knobs, reactions: BTreeSet::new() })
    }

    pub fn len(&self) -> usize {
        self.knobs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.knobs.is_empty()
    }

    /// Whether a knob leaves a take without its hit as it is.
    pub fn is_of_reaction(&self, knob: usize) -> bool {
        matches!(self.knobs[knob], Knob::Reaction(_) | Knob::Stagger(_))
    }

    /// The tuning with each knob turned so far.
    pub fn turned(&self, turns: &[f64]) -> TuningFile {
        let (before, profile) = (&self.start.tuning, self.start.profile.as_deref());
        let mut tuning = before.clone();
        let turns = || self.knobs.iter().zip(turns.iter().map(|&turn| turn as f32));
        for channel in Channel::ALL {
            for (index, body) in before.ragdoll.bodies.iter().enumerate() {
                let turn = turns().map(|(knob, turn)| match knob {
                    Knob::Channel(own, shares) if *own == channel => shares[index] * turn,
                    _ => 0.0,
                });
                let (spec, value) = (channel.spec(), self.start.value_in(before, index, channel));
                let moved = channel.clamp(moved(value, turn.sum(), spec.slider_max, spec.max));
                if moved != value {
                    set_in_play(&mut tuning, profile, &body.bone, channel, moved);
                }
            }
        }
        for (_, reaction) in tuning.reactions.iter_mut().filter(|(name, _)| self.reactions.contains(*name)) {
            for (knob, turn) in turns() {
                let Knob::Reaction(which) = knob else { continue };
                // What is usual at most, and what a tuning allows: m/s, seconds, or a share.
                let (usual, most) = match which {
                    ReactionValue::Impulse => (10.0, 50.0),
                    ReactionValue::HoldS | ReactionValue::RecoveryS => (2.0, 600.0),
                    _ => (1.0, 1.0),
                };
                let value = which.of(reaction);
                *value = moved(*value, turn, usual, most);
            }
        }
        for (knob, turn) in turns() {
            let Knob::Stagger(setting) = knob else { continue };
            let value = (setting.value)(&mut tuning.behaviours);
            let turned = *value + STAGGER_PER_TURN * turn * (setting.max - setting.min);
            *value = if turn == 0.0 { *value } else { tidy(turned).clamp(setting.min, setting.max) };
        }
        tuning
    }
}

/// Those that decide how far it goes, in how many steps, and for how long.
pub(super) fn stagger_settings() -> impl Iterator<Item = &'static Setting<Behaviours>> {
    let settings =
        Behaviours::ALL.iter().filter(|spec| spec.name == "stagger").flat_map(|spec| spec.settings);
    settings.filter(|setting| ["steadiness", "stride", "step_s"].contains(&setting.name))
}

/// A share is added to, and any other amount is scaled.
fn moved(value: f32, turn: f32, usual: f32, most: f32) -> f32 {
    if turn == 0.0 {
        return value;
    }
    let (turn, offset) = (FURTHEST_TURN * libm::tanhf(turn / FURTHEST_TURN), AMOUNT_OFFSET * usual);
    let moved = if most <= 1.0 {
        value + SHARE_PER_TURN * turn
    } else {
        (value + offset) * libm::expf(turn) - offset
    };
    tidy(moved).clamp(0.0, most)
}

/// Per body: the share of a change to a channel that it takes.
fn freedom(start: &Start, channel: Channel) -> Result<Vec<f32>, Error> {
    if !may_vary(channel) {
        let reason = "auto-tuning never varies it, because it would meet any goal by hiding the physics. Choose another";
        return Err(invalid(format!("channel {}", channel.spec().name), reason));
    }
    let ragdoll = &start.tuning.ragdoll;
    let bodies = 0..ragdoll.bodies.len();
    let is_beside_lock = |body: usize| {
        let joined =
            |&other: &usize| ragdoll.parent_of(other) == Some(body) || ragdoll.parent_of(body) == Some(other);
        bodies.clone().filter(joined).any(|other| start.is_locked(other, channel))
    };
    let free = start.free_bodies(channel);
    let share = |body: usize| match free.contains(&body) {
        false => 0.0,
        true if is_beside_lock(body) || is_beside_lock(start.opposites[body]) => BESIDE_LOCK,
        true => 1.0,
    };
    Ok(bodies.clone().map(share).collect())
}

/// Per body: 0 outside these limbs, and rising evenly along them to 1 at the furthest tip.
fn along_limb(start: &Start, limb: &[usize]) -> Vec<f32> {
    let depths = depths(start, limb);
    let deepest = depths.iter().copied().fold(1.0, f32::max);
    depths.into_iter().map(|depth| depth / deepest).collect()
}

/// Per body: how many joints it is into a part of the ragdoll, the same for both sides.
fn depths(start: &Start, part: &[usize]) -> Vec<f32> {
    let ragdoll = &start.tuning.ragdoll;
    let depth = |body: usize| {
        let up = std::iter::successors(Some(body), |&body| ragdoll.parent_of(body));
        up.take_while(|body| part.contains(body)).count()
    };
    (0..ragdoll.bodies.len()).map(|body| depth(body).max(depth(start.opposites[body])) as f32).collect()
}

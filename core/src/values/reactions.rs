//! Reactions in progress: the push that each gives, and the weakness that follows.

use super::fade::ease;
use crate::binding::Binding;
use crate::constants::{FULL_PUSH_INFLUENCE, MAX_REACTIONS, REACTION_ONSET_SECONDS};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::tuning::reaction::Reaction;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Active {
    /// Its place among the tuning's reactions.
    reaction: usize,
    body: usize,
    /// 0 to 1.
    strength: f32,
    age: f32,
}

impl Active {
    /// How far through its recovery it is, and the share of its weakness that is left.
    fn progress_and_effect(&self, reaction: &Reaction) -> (f32, f32) {
        let progress = (self.age - reaction.hold_s) / reaction.recovery_s.max(f32::MIN_POSITIVE);
        (progress, reaction.recovery.effect(progress) * self.strength)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reactions {
    running: Vec<Active>,
    /// A [`bit`] for each that has ever started.
    started: u64,
}

/// Of a reaction's place in the tuning. Those from the 64th on share one.
fn bit(reaction: usize) -> u64 {
    1 << reaction.min(63)
}

/// The share of a reaction's impulse that reaches a body from the struck one.
pub(crate) fn reach(binding: &Binding, reaction: &Reaction, struck: usize, body: usize) -> f32 {
    (0..binding.joints_between(struck, body)).map(|_| reaction.spread).product()
}

impl Reactions {
    pub fn new() -> Self {
        Self { running: Vec::with_capacity(MAX_REACTIONS), started: 0 }
    }

    /// Takes up the running ones whose names the new tuning still has.
    pub fn resume(&mut self, old_reactions: &Self, old: &Binding, new: &Binding) {
        self.running.extend(old_reactions.running.iter().filter_map(|active| {
            let name = old.tuning.reactions().nth(active.reaction)?;
            let reaction = new.tuning.reactions().position(|found| found == name)?;
            Some(Active { reaction, body: new.body_of(old.bodies[active.body].bone).unwrap_or(0), ..*active })
        }));
    }

    #[cfg(feature = "authoring")]
    pub fn has_started(&self, reaction: usize) -> bool {
        self.started & bit(reaction) != 0
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Each one's place among the tuning's reactions, and the share of its weakness that is left.
    #[cfg(feature = "authoring")]
    pub fn effects<'a>(&'a self, binding: &'a Binding) -> impl Iterator<Item = (usize, f32)> {
        self.running.iter().filter_map(|active| {
            let reaction = binding.tuning.0.reactions.values().nth(active.reaction)?;
            Some((active.reaction, active.progress_and_effect(reaction).1))
        })
    }

    pub fn start(&mut self, reaction: usize, body: usize, scale: f32) {
        self.started |= bit(reaction);
        if self.running.len() == MAX_REACTIONS {
            self.running.remove(0);
        }
        self.running.push(Active { reaction, body, strength: scale.min(1.0), age: 0.0 });
    }

    /// Ages the reactions, and calls `recovering` for each whose hold has just ended. Returns whether any ran.
    pub fn advance(
        &mut self,
        binding: &Binding,
        seconds: f32,
        mut recovering: impl FnMut(&Reaction),
    ) -> bool {
        let running = !self.running.is_empty();
        self.running.retain_mut(|active| {
            let Some(reaction) = binding.tuning.0.reactions.values().nth(active.reaction) else {
                return false;
            };
            if (active.age..active.age + seconds).contains(&reaction.hold_s) {
                recovering(reaction);
            }
            active.age += seconds;
            active.age <= reaction.hold_s + reaction.recovery_s * 2.0
        });
        running
    }

    /// Where reactions overlap the strongest counts, so that a burst of hits does not leave the body limp.
    pub fn apply(&self, binding: &Binding, values: &mut [BodyValues]) {
        if self.running.is_empty() {
            return;
        }
        // A character that is all on its keys waits to be hit. In any other, a body on its keys was painted so.
        let shown_share = |values: &BodyValues| (values[Channel::Influence] / FULL_PUSH_INFLUENCE).min(1.0);
        let own = binding.bodies.iter().zip(&*values).filter(|(body, _)| !body.passenger);
        let waiting = 1.0 - own.map(|(_, values)| shown_share(values)).fold(0.0, f32::max);
        for (body, values) in values.iter_mut().enumerate() {
            let may_show = shown_share(values).max(waiting);
            let (mut weakening, mut unpinning, mut influence) =
                (0.0_f32, 0.0_f32, values[Channel::Influence]);
            for active in &self.running {
                let Some(reaction) = binding.tuning.0.reactions.values().nth(active.reaction) else {
                    continue;
                };
                let (progress, effect) = active.progress_and_effect(reaction);
                // Weakness carries further toward the root, so that the spine bends when the chest is hit.
                let carries_it = binding.chain(active.body).any(|above| above == body);
                let reach = reach(binding, reaction, active.body, body);
                let reach = if carries_it { reach.sqrt().sqrt() } else { reach };
                weakening = weakening.max(reaction.weakening * effect * reach);
                unpinning = unpinning.max(reaction.unpinning * effect);
                // Influence outlasts the weakness, so that the way back is seen and not faded out.
                let shown = ease(active.age / REACTION_ONSET_SECONDS) * (1.0 - ease(progress - 1.0));
                let resting = values[Channel::Influence];
                influence = influence.max(resting + (reaction.influence - resting) * shown * may_show);
            }
            values[Channel::Influence] = influence;
            values[Channel::Muscle] *= 1.0 - weakening;
            // The velocity drive would erase the push.
            values[Channel::Snap] *= (1.0 - weakening).powi(2).powi(2);
            if body == 0 {
                values[Channel::Pin] *= 1.0 - unpinning;
            }
        }
    }
}

//! The profiles' weights, as the game and the rules set them, and how the profiles stack.

use super::fade::Fade;
use super::senses::Senses;
use crate::binding::stack::{BoundProfile, BoundRule, Stack};
use crate::input::lookup;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::tuning::file::TuningFile;
use crate::tuning::response::Response;
use crate::tuning::rule::{Rule, Trigger};
use crate::{Error, Step};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Weight {
    by_game: Fade,
    by_rules: Fade,
    /// The fade of the rule that last switched it on.
    rule_seconds: f32,
    in_force: f32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Profiles {
    /// By rising priority.
    #[serde(skip)]
    profiles: Arc<[BoundProfile]>,
    weights: Vec<Weight>,
    #[serde(skip)]
    rules: Arc<[BoundRule]>,
    /// Per rule: seconds for which an event or a contact still keeps it on.
    holds: Vec<Option<f32>>,
}

impl BoundProfile {
    fn write(&self, values: &mut [BodyValues], senses: &Senses, step: &Step) {
        for &(body, channel, value) in &self.entries {
            values[body][channel] = value;
        }
        for (channel, bodies, response) in &self.curves {
            if let Some(input) = senses.read(&response.input, step) {
                let value = Channel::clamp(*channel, response.at(input));
                bodies.iter().for_each(|&body| values[body][*channel] = value);
            }
        }
    }
}

/// The first rule that turns a profile on in this step.
fn active_rule<'a>(
    rules: &'a [BoundRule],
    holds: &[Option<f32>],
    profile: usize,
    step: &Step,
) -> Option<&'a Rule> {
    let mut rules = rules.iter().zip(holds).filter(|(bound, _)| bound.profile == profile);
    let active = rules.find(|(bound, hold)| match &bound.rule.when {
        Trigger::Always => true,
        Trigger::Clip { name, range_s } => lookup(step.clips, name)
            .is_some_and(|time| range_s.is_none_or(|[from, to]| (from..=to).contains(&time))),
        Trigger::Clips { names } => step.clips.iter().any(|(clip, _)| names.contains(*clip)),
        Trigger::Event { .. } | Trigger::Contact { .. } => hold.is_some(),
    });
    active.map(|(bound, _)| &bound.rule)
}

impl Profiles {
    /// Gives back what a snapshot leaves out.
    pub fn rebind(&mut self, stack: &Stack) {
        (self.profiles, self.rules) = (Arc::clone(&stack.profiles), Arc::clone(&stack.rules));
    }

    pub fn new(tuning: &TuningFile, Stack { profiles, rules, .. }: &Stack) -> Self {
        let weight = |profile: &BoundProfile| {
            let mut weight = Weight::default();
            weight.by_game.start(f32::from(tuning.default_profile.as_ref() == Some(&profile.name)), 0.0);
            weight
        };
        Self {
            weights: profiles.iter().map(weight).collect(),
            profiles: Arc::clone(profiles),
            holds: vec![None; rules.len()],
            rules: Arc::clone(rules),
        }
    }

    /// Call on profiles that are new, and so have only their default on. That stays on only in place of a
    /// profile that the game had chosen and that is gone.
    pub fn resume(&mut self, old: &Self) {
        let default = self.weights.iter().position(|weight| weight.by_game.goal > 0.0);
        for (profile, weight) in self.profiles.iter().zip(&mut self.weights) {
            let before = old.profiles.iter().position(|before| before.name == profile.name);
            *weight = before.map(|index| old.weights[index]).unwrap_or_default();
        }
        let mut chosen =
            old.profiles.iter().zip(&old.weights).filter(|(_, weight)| weight.by_game.goal > 0.0);
        let lost_one = chosen.any(|(gone, _)| self.profiles.iter().all(|profile| profile.name != gone.name));
        if let Some(default) = default.filter(|_| lost_one) {
            let priority = self.profiles[default].priority;
            let mut peers = self.profiles.iter().zip(&self.weights).filter(|(it, _)| it.priority == priority);
            if peers.all(|(_, weight)| weight.by_game.goal == 0.0) {
                self.weights[default].by_game.start(1.0, 0.0);
            }
        }
        for (bound, hold) in self.rules.iter().zip(&mut self.holds) {
            let is_same =
                |it: &BoundRule| it.rule.when == bound.rule.when && it.rule.profile == bound.rule.profile;
            *hold = old.rules.iter().position(is_same).and_then(|index| old.holds[index]);
        }
    }

    pub fn waits_for_contact(&self) -> bool {
        self.rules.iter().any(|bound| matches!(bound.rule.when, Trigger::Contact { .. }))
    }

    /// Whether no rule starts or ends in this step, or is counting down.
    pub fn is_steady(&self, step: &Step) -> bool {
        let stays = |bound: &BoundRule| {
            let is_on = active_rule(&self.rules, &self.holds, bound.profile, step).is_some();
            f32::from(is_on) == self.weights[bound.profile].by_rules.goal
        };
        self.holds.iter().all(Option::is_none) && self.rules.iter().all(stays)
    }

    fn find(&self, name: &str) -> Result<usize, Error> {
        let names = || self.profiles.iter().map(|profile| &profile.name);
        names().position(|found| found == name).ok_or_else(|| Error::unknown("profile", name, names()))
    }

    /// Fades one profile in, and the others of its priority out.
    pub fn switch_to(&mut self, name: &str, seconds: f32) -> Result<(), Error> {
        let chosen = self.find(name)?;
        for (index, weight) in self.weights.iter_mut().enumerate() {
            if self.profiles[index].priority == self.profiles[chosen].priority {
                weight.by_game.start(f32::from(index == chosen), seconds);
            }
        }
        Ok(())
    }

    pub fn set_weight(&mut self, name: &str, weight: f32, seconds: f32) -> Result<(), Error> {
        let index = self.find(name)?;
        let weight = if weight.is_nan() { 0.0 } else { weight.clamp(0.0, 1.0) };
        self.weights[index].by_game.start(weight, seconds);
        Ok(())
    }

    /// Each profile's name and its weight in the last step.
    pub fn in_force(&self) -> impl Iterator<Item = (&str, f32)> {
        self.profiles
            .iter()
            .zip(&self.weights)
            .map(|(profile, weight)| (profile.name.as_str(), weight.in_force))
    }

    /// In the same order, whether a rule has a share in that weight.
    #[cfg(feature = "authoring")]
    pub fn ruled(&self) -> impl Iterator<Item = bool> {
        self.weights.iter().map(|weight| weight.by_rules.value() > 0.0)
    }

    pub fn signal(&mut self, event: &str) {
        for (bound, hold) in self.rules.iter().zip(&mut self.holds) {
            if let Trigger::Event { name, hold_s } = &bound.rule.when
                && name == event
            {
                *hold = Some(*hold_s);
            }
        }
    }

    pub fn touch(&mut self, body: usize, is_ground: bool) {
        for (bound, hold) in self.rules.iter().zip(&mut self.holds) {
            if let Trigger::Contact { ground, hold_s, .. } = bound.rule.when
                && (ground || !is_ground)
                && bound.bodies.contains(&body)
            {
                *hold = Some(hold_s);
            }
        }
    }

    /// Applies the rules and moves the fades on. Returns whether the stack may have changed.
    pub fn advance(&mut self, step: &Step, seconds: f32, first: bool) -> bool {
        let mut changed = false;
        for (index, (profile, weight)) in self.profiles.iter().zip(&mut self.weights).enumerate() {
            let active = active_rule(&self.rules, &self.holds, index, step);
            if let Some(rule) = active {
                weight.rule_seconds = rule.fade_s;
            }
            let goal = f32::from(active.is_some());
            changed |= goal != weight.by_rules.goal;
            weight.by_rules.start(goal, if first { 0.0 } else { weight.rule_seconds });
            changed |= weight.by_game.advance(seconds) | weight.by_rules.advance(seconds);
            let follows = profile.weight.is_some() || !profile.curves.is_empty();
            changed |= follows && weight.by_game.value() + weight.by_rules.value() > 0.0;
        }
        for hold in &mut self.holds {
            *hold = hold.map(|left| left - seconds).filter(|&left| left > 0.0);
        }
        changed
    }

    /// Lays the profiles over `values`. Those of one priority share the weight, so that a cross-fade never
    /// shows what lies below them, and a rule's profile displaces the game's.
    pub fn stack(
        &mut self,
        values: &mut [BodyValues],
        senses: &Senses,
        step: &Step,
        room: &mut [Vec<BodyValues>; 2],
    ) {
        let mut weights = &mut self.weights[..];
        for peers in self.profiles.chunk_by(|a, b| a.priority == b.priority) {
            let Some(of_peers) = weights.split_off_mut(..peers.len()) else { break };
            let response = |it: &Response| Some(it.at(senses.read(&it.input, step)?));
            let following =
                |profile: &BoundProfile| profile.weight.as_ref().and_then(response).unwrap_or(1.0);
            let weighted = peers.iter().zip(&*of_peers);
            let ruled: f32 = weighted.map(|(it, weight)| weight.by_rules.value() * following(it)).sum();
            for (profile, weight) in peers.iter().zip(&mut *of_peers) {
                weight.in_force = following(profile)
                    * (weight.by_rules.value() + weight.by_game.value() * (1.0 - ruled).max(0.0));
            }
            let total: f32 = of_peers.iter().map(|weight| weight.in_force).sum();
            of_peers.iter_mut().for_each(|weight| weight.in_force /= total.max(1.0));
        }
        self.lay(&self.profiles, values, senses, step, room);
    }

    /// The same with the weights as they are, for the same `profiles` on any bodies.
    /// `below` and `own` are room for the values below a priority, and for those with one profile of it over them.
    pub fn lay(
        &self,
        profiles: &[BoundProfile],
        values: &mut [BodyValues],
        senses: &Senses,
        step: &Step,
        [below, own]: &mut [Vec<BodyValues>; 2],
    ) {
        values.clone_into(below);
        values.clone_into(own);
        let mut weights = self.weights.iter();
        for peers in profiles.chunk_by(|a, b| a.priority == b.priority) {
            below.copy_from_slice(values);
            for (profile, weight) in
                peers.iter().zip(&mut weights).filter(|(_, weight)| weight.in_force > 0.0)
            {
                if weight.in_force >= 1.0 {
                    profile.write(values, senses, step);
                    continue;
                }
                own.copy_from_slice(below);
                profile.write(own, senses, step);
                for ((value, own), below) in values.iter_mut().zip(&*own).zip(&*below) {
                    for channel in Channel::ALL {
                        value[channel] = (value[channel] + (own[channel] - below[channel]) * weight.in_force)
                            .max(channel.spec().min);
                    }
                }
            }
        }
    }
}

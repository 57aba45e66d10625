//! Where a search starts: the tuning laid out as it will be saved, so that what is measured is what is kept.

use super::Scope;
use crate::analyse::without_comparisons;
use crate::model::anatomy::mirror_bodies;
use crate::model::error::invalid;
use crate::model::profiles::{always_on, last_word, value_in_play};
use crate::model::project::locks::Locks;
use crate::take::{Shot, TakeRequest};
use crate::{Document, Error};
use std::collections::BTreeSet;
use tonus_core::authoring::{Channel, Profile, TuningFile};

pub(super) struct Start {
    /// With the assignments written into `profile`.
    pub tuning: TuningFile,
    /// The profile that gets the values; `None` is the base values, in a project with no profiles.
    pub profile: Option<String>,
    /// The profile that is always on and alone gets the values, if one was asked for. `profile` then only plays.
    pub chain: Option<String>,
    /// The profile that it was made from.
    pub source: Option<String>,
    pub shots: Vec<Shot>,
    /// In order, with their opposites.
    pub bodies: Vec<usize>,
    pub opposites: Vec<usize>,
    /// Whether the bodies were asked for by name.
    are_bodies_named: bool,
    /// The project's, the scope's and the assignments'.
    pub locks: Locks,
}

impl Start {
    pub fn new(document: &Document, scope: &Scope) -> Result<Self, Error> {
        let first =
            scope.takes.first().ok_or_else(|| invalid("auto-tuning", "it has no take. Choose one"))?;
        let source = Shot::new(document, first)?.profile;
        let is_chain = |name: &String| {
            source.as_ref() != Some(name) && always_on(&document.project.tuning).any(|on| on == name)
        };
        let chain = scope.profile.clone().filter(is_chain);
        let profile = scope.profile.clone().filter(|_| chain.is_none()).or(source.clone());
        if profile.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(invalid("the profile to save", "its name is empty. Give it one").into());
        }
        let mut locks = document.project.locks.clone();
        locks.reaction.extend(&scope.locks.reaction);
        for (bone, channels) in &scope.locks.bodies {
            locks.bodies.entry(bone.clone()).or_default().extend(channels);
        }
        let mut tuning = document.project.tuning.clone();
        for assignment in &first.assignments {
            assignment.apply_in(&document.project, &mut tuning, source.as_deref())?;
            for body in document.project.bodies_named(&assignment.bodies)? {
                locks.set(&tuning.ragdoll.bodies[body].bone, assignment.channel, true);
            }
        }
        if let Some(name) = profile.as_ref().filter(|_| chain.is_none()) {
            let made = standing_in(&tuning, source.as_deref(), name);
            // The assignments were for this take only, so the source keeps none of them. A chain has no other place.
            if source.is_some() {
                let chains = always_on(&tuning).filter_map(|name| tuning.profiles.get_key_value(name));
                let chains: Vec<_> = chains.map(|(name, chain)| (name.clone(), chain.clone())).collect();
                tuning = document.project.tuning.clone();
                tuning.profiles.extend(chains);
            }
            tuning.profiles.insert(name.clone(), made);
        }

        let mut played = without_comparisons(document);
        played.project.tuning = tuning.clone();
        let shot = |take: &TakeRequest| {
            let request = TakeRequest { profile: profile.clone(), assignments: Vec::new(), ..take.clone() };
            Shot::new(&played, &request)
        };
        let shots = scope.takes.iter().map(shot).collect::<Result<_, _>>()?;

        let opposites = mirror_bodies(&tuning.ragdoll);
        let chosen: BTreeSet<usize> = scope.bodies.iter().copied().collect();
        let is_chosen =
            |body: &usize| chosen.is_empty() || chosen.contains(body) || chosen.contains(&opposites[*body]);
        let bodies: Vec<usize> = (0..opposites.len()).filter(is_chosen).collect();
        if bodies.is_empty() {
            return Err(invalid("auto-tuning", "the ragdoll has none of these bodies. Choose others").into());
        }
        let are_bodies_named = !chosen.is_empty();
        Ok(Self { tuning, profile, chain, source, shots, bodies, opposites, are_bodies_named, locks })
    }

    fn bone(&self, body: usize) -> &str {
        &self.tuning.ragdoll.bodies[body].bone
    }

    /// A body's value as it plays in this tuning, or in one that was made from it.
    pub fn value_in(&self, tuning: &TuningFile, body: usize, channel: Channel) -> f32 {
        value_in_play(tuning, self.profile.as_deref(), self.bone(body), channel)
    }

    /// The chosen bodies whose value a search may change.
    pub fn free_bodies(&self, channel: Channel) -> Vec<usize> {
        let is_free = |&body: &usize| self.reaches(body, channel) && !self.is_locked(body, channel);
        self.bodies.iter().copied().filter(is_free).collect()
    }

    /// Whether a search can change a body's value. A chain's profile plays under every other, so it changes only for
    /// bodies that were asked for, and a value that follows a curve never does.
    fn reaches(&self, body: usize, channel: Channel) -> bool {
        let bone = self.bone(body);
        let owner = last_word(&self.tuning, self.profile.as_deref(), bone, channel);
        let mut curves =
            owner.iter().filter_map(|name| self.tuning.profiles.get(name)).flat_map(|it| &it.curves);
        let is_open = match self.chain {
            Some(_) => owner == self.chain,
            None => self.are_bodies_named || owner == self.profile,
        };
        is_open && !curves.any(|curve| curve.drives(bone, channel))
    }

    /// The profile that is meant to get the values.
    pub fn home(&self) -> Option<&String> {
        self.chain.as_ref().or(self.profile.as_ref())
    }

    /// The profiles besides that one which the assignments have changed, or a search of these channels may.
    pub fn other_profiles(&self, original: &TuningFile, channels: &[Channel]) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(changed_profiles(original, &self.tuning));
        for &channel in channels {
            let owner = |body| last_word(&self.tuning, self.profile.as_deref(), self.bone(body), channel);
            names.extend(self.free_bodies(channel).into_iter().filter_map(owner));
        }
        names.retain(|name| Some(name) != self.home());
        names
    }

    /// A lock holds the other side too, so that the two stay alike.
    pub fn is_locked(&self, body: usize, channel: Channel) -> bool {
        [body, self.opposites[body]].iter().any(|&body| self.locks.holds(self.bone(body), channel))
    }
}

pub(super) fn changed_profiles(before: &TuningFile, after: &TuningFile) -> Vec<String> {
    let changed = after.profiles.iter().filter(|(name, profile)| before.profiles.get(*name) != Some(profile));
    changed.map(|(name, _)| name.clone()).collect()
}

/// `profile` and the default, unless that is displaced, lowest first.
fn layers<'a>(tuning: &'a TuningFile, profile: Option<&str>) -> Vec<&'a Profile> {
    let names = [profile, tuning.default_profile.as_deref()];
    let mut layers: Vec<&Profile> = names.into_iter().filter_map(|name| tuning.profiles.get(name?)).collect();
    layers.dedup_by_key(|layer| layer.priority);
    layers.sort_by_key(|layer| layer.priority);
    layers
}

/// A profile that plays as `source` does when it is called `name`, and has the last word on every value.
fn standing_in(tuning: &TuningFile, source: Option<&str>, name: &str) -> Profile {
    let own = source.and_then(|source| tuning.profiles.get(source)).cloned().unwrap_or_default();
    let default = tuning.default_profile.as_ref().and_then(|default| tuning.profiles.get(default));
    let (Some(default), [lower, upper]) = (default, &layers(tuning, source)[..]) else { return own };
    if own.priority > default.priority && tuning.default_profile.as_deref() != Some(name) {
        return own;
    }
    // It replaces or displaces the default, so it must hold both.
    let mut merged = Profile { priority: default.priority, ..(*lower).clone() };
    upper.values.all.0.iter().for_each(|(&channel, &value)| merged.values.set_all(channel, value));
    for (bone, values) in &upper.values.bodies {
        values.0.iter().for_each(|(&channel, &value)| merged.values.set(bone, channel, value));
    }
    merged.curves.extend(upper.curves.iter().cloned());
    merged
}

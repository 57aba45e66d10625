//! A tuning's profiles and rules, bound to its bodies.

use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::tuning::file::TuningFile;
use crate::tuning::profile::Profile;
use crate::tuning::response::Response;
use crate::tuning::rule::{Rule, Trigger};
use std::sync::Arc;

/// A profile with its names resolved.
#[derive(Debug)]
pub(crate) struct BoundProfile {
    pub name: String,
    pub priority: i32,
    /// Body, channel and value.
    pub entries: Vec<(usize, Channel, f32)>,
    pub curves: Vec<(Channel, Vec<usize>, Response)>,
    pub weight: Option<Response>,
}

/// A rule with its names resolved.
#[derive(Debug)]
pub(crate) struct BoundRule {
    pub rule: Rule,
    pub profile: usize,
    pub bodies: Vec<usize>,
}

impl BoundProfile {
    fn new(tuning: &TuningFile, name: &str, profile: &Profile) -> Self {
        let bodies = &tuning.ragdoll.bodies;
        let slots = (0..bodies.len()).flat_map(|body| Channel::ALL.map(|channel| (body, channel)));
        let entry = |(body, channel): (usize, Channel)| {
            Some((body, channel, profile.values.get(&bodies[body].bone, channel)?))
        };
        let curves = profile.curves.iter();
        Self {
            name: name.to_owned(),
            priority: profile.priority,
            entries: slots.filter_map(entry).collect(),
            curves: curves
                .map(|curve| {
                    (curve.channel, tuning.ragdoll.find_or_all(&curve.bodies), curve.response.clone())
                })
                .collect(),
            weight: profile.weight.clone(),
        }
    }
}

/// A tuning's profiles and rules with their names resolved, which all its characters share.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stack {
    /// What a body has where no profile says otherwise.
    pub base: Vec<BodyValues>,
    pub profiles: Arc<[BoundProfile]>,
    pub rules: Arc<[BoundRule]>,
}

impl Stack {
    pub fn new(tuning: &TuningFile) -> Self {
        let mut profiles: Vec<BoundProfile> =
            tuning.profiles.iter().map(|(name, profile)| BoundProfile::new(tuning, name, profile)).collect();
        profiles.sort_by_key(|profile| profile.priority);
        let bind = |rule: &Rule| {
            let bodies = if let Trigger::Contact { bodies, .. } = &rule.when {
                tuning.ragdoll.find_or_all(bodies)
            } else {
                Vec::new()
            };
            Some(BoundRule {
                profile: profiles.iter().position(|profile| profile.name == rule.profile)?,
                rule: rule.clone(),
                bodies,
            })
        };
        let rules = tuning.rules.iter().filter_map(bind).collect();
        Self { base: tuning.body_values(None), profiles: profiles.into(), rules }
    }
}

//! Channel values that cannot do what they say.

use super::Setup;
use crate::Project;
use crate::analyse::check::finding::Reading;
use crate::analyse::check::remedies::{MOST_SUBSTEPS, Remedy, profile_words};
use crate::model::rule::Rule;
use std::collections::{BTreeMap, BTreeSet};
use tonus_core::Skeleton;
use tonus_core::authoring::{Channel, Trigger};

/// Substeps in one swing of a spring. With fewer, the solver damps it and it no longer gets any faster.
const SUBSTEPS_PER_PERIOD: f32 = 8.0;

impl Setup<'_> {
    pub(super) fn muscle_speed(&self, body: usize) -> Option<Reading> {
        let (bone, per_substep) = (&self.body(body).bone, self.tuning.world.step_hz / SUBSTEPS_PER_PERIOD);
        let values =
            self.profiles().map(|profile| (profile, self.tuning.value(profile, bone, Channel::Muscle)));
        let (profile, muscle) = values.min_by(|a, b| b.1.total_cmp(&a.1)).filter(|_| body > 0)?;
        let best = per_substep * self.tuning.solver.substeps as f32;
        let alike = self.painted_alike(body, profile, Channel::Muscle, best);
        let (part, lowered) = alike.or((muscle <= best).then(Default::default))?;
        Some(self.reading(Rule::FastMuscle, body, muscle / best, || {
            let place = profile_words(profile);
            let message = format!("In {place}, Muscle is {muscle} Hz on the {part}. The solver can follow only {best} Hz, so it is softer than it says.");
            let raise = Remedy::substeps(((muscle / per_substep).ceil() as u32).min(MOST_SUBSTEPS));
            let lower = Remedy::values(format!("Set Muscle to {best} on the {part}"), profile, lowered);
            (message, vec![raise, lower])
        }))
    }

    pub(super) fn missing_bones(&self, skeleton: &Skeleton) -> Vec<Reading> {
        let mut places: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        retain_bones(&mut self.project.clone(), &mut |bone, place| {
            if skeleton.find(bone).is_none() {
                places.entry(bone.to_owned()).or_default().insert(place.to_owned());
            }
            true
        });
        let reading = |(bone, places): (String, BTreeSet<String>)| {
            Reading::new(Rule::MissingBone, Some(&bone), places.len() as f32, 1.0, || {
                let (places, lost) = (Vec::from_iter(places.iter().cloned()).join(", "), bone.clone());
                let forget = move |project: &mut Project| retain_bones(project, &mut |bone, _| bone != lost);
                let message = format!(
                    "The rig has no bone \"{bone}\", so what is set for it in {places} does nothing."
                );
                (message, vec![Remedy::new(format!("Forget what is set for \"{bone}\""), forget)])
            })
        };
        places.into_iter().map(reading).collect()
    }
}

/// Asks of each bone that values, curves, rules and groups name, with the place, whether to keep it.
fn retain_bones(project: &mut Project, keep: &mut dyn FnMut(&str, &str) -> bool) {
    let tuning = &mut project.tuning;
    tuning.base.bodies.retain(|bone, _| keep(bone, &profile_words(None)));
    for (name, profile) in &mut tuning.profiles {
        profile.values.bodies.retain(|bone, _| keep(bone, &profile_words(Some(name))));
    }
    // An empty list means every body, so what loses its last bone goes too.
    let mut survives = |bones: &mut Vec<String>, place: &str| {
        let meant_all = bones.is_empty();
        bones.retain(|bone| keep(bone, place));
        meant_all || !bones.is_empty()
    };
    for (name, profile) in &mut tuning.profiles {
        profile.curves.retain_mut(|curve| survives(&mut curve.bodies, &profile_words(Some(name))));
    }
    tuning.rules.retain_mut(|rule| match &mut rule.when {
        Trigger::Contact { bodies, .. } => survives(bodies, "a rule"),
        _ => true,
    });
    project.groups.retain(|name, bones| survives(bones, &format!("the group \"{name}\"")));
}

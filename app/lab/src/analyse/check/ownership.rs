//! What a fix may not do by itself: change what the user set, or leave a mesh outside its shape.

use super::reference::Reference;
use crate::Project;
use crate::edit::bodies::collides;
use serde::Serialize;
use std::collections::BTreeSet;
use tonus_core::authoring::{Channel, TuningFile, Values};

/// The share of the covered vertices that two good fits of one mesh may differ by.
const FIT_SCATTER: f32 = 0.05;

/// Whether an edit changes something that the user set.
pub(super) fn overrules(before: &Project, after: &Project, reference: &Reference) -> bool {
    let (old, new) = (&before.tuning, &after.tuning);
    let changes_a_body = old.ragdoll.bodies.iter().zip(&new.ragdoll.bodies).any(|(old, new)| {
        let changed = [old.shape != new.shape, old.mass != new.mass, old.limit != new.limit];
        changed
            .into_iter()
            .zip(before.fitted.hand_edited_parts(old))
            .any(|(changed, edited)| changed && edited)
    });
    let was_made_to_collide = |[a, b]: &[String; 2]| {
        collides(&old.ragdoll, [a, b]) == Some(true)
            && reference.automatic().is_some_and(|fitted| collides(fitted, [a, b]) == Some(false))
    };
    changes_a_body
        || new.ragdoll.no_collision.iter().any(was_made_to_collide)
        || changes_a_setting(old.solver, new.solver)
        || changes_a_setting(old.balance.unwrap_or_default(), new.balance.unwrap_or_default())
        || changes_a_value(before, new, &reference.stock)
        || without_tuned_parts(before, old) != without_tuned_parts(after, old)
}

fn changes_a_setting<Settings: Serialize + Default>(old: Settings, new: Settings) -> bool {
    let [old, new, stock] =
        [old, new, Settings::default()].map(|it| serde_json::to_value(it).unwrap_or_default());
    old.as_object().into_iter().flatten().any(|(name, value)| *value != new[name] && *value != stock[name])
}

/// A value that is locked against auto-tuning is the user's too. One that is set nowhere is nobody's.
fn changes_a_value(project: &Project, new: &TuningFile, stock: &TuningFile) -> bool {
    let old = &project.tuning;
    let sets = std::iter::once(&old.base).chain(old.profiles.values().map(|profile| &profile.values));
    let bodies = old.ragdoll.bodies.iter().map(|body| &body.bone);
    let bones: BTreeSet<&String> = sets.flat_map(|values| values.bodies.keys()).chain(bodies).collect();
    let changes = |profile: Option<&str>, bone: &str, channel| {
        let own = profile.and_then(|name| old.profiles.get(name)?.values.get(bone, channel));
        let is_set = own.or(old.base.get(bone, channel)).is_some();
        old.value(profile, bone, channel) != new.value(profile, bone, channel)
            && (is_set && is_users(old, stock, profile, bone, channel) || project.locks.holds(bone, channel))
    };
    let mut profiles = old.profiles.keys().map(|name| Some(name.as_str())).chain([None]);
    profiles
        .any(|profile| bones.iter().any(|bone| Channel::ALL.into_iter().any(|it| changes(profile, bone, it))))
}

/// Whether the value in force is not the stock one.
pub(super) fn is_users(
    tuning: &TuningFile,
    stock: &TuningFile,
    profile: Option<&str>,
    bone: &str,
    channel: Channel,
) -> bool {
    let in_profile = |tuning: &TuningFile| tuning.profiles.get(profile?)?.values.get(bone, channel);
    match in_profile(tuning) {
        None if tuning.base.get(bone, channel).is_some() => true,
        own => own != in_profile(stock),
    }
}

/// What is left is all the user's: scenarios, rules, curves and groups.
fn without_tuned_parts(project: &Project, common: &TuningFile) -> Project {
    let mut rest = project.clone();
    let tuning = &mut rest.tuning;
    (tuning.ragdoll, tuning.solver, tuning.base) = (common.ragdoll.clone(), common.solver, Values::default());
    tuning.balance = None;
    tuning.profiles.values_mut().for_each(|profile| profile.values = Values::default());
    rest
}

/// Whether an edit leaves a shape covering less of its mesh than both the old shape and a fitted one do.
pub(super) fn bares_mesh(before: &Project, after: &Project, reference: &Reference) -> bool {
    let pairs = before.tuning.ragdoll.bodies.iter().zip(&after.tuning.ragdoll.bodies).enumerate();
    pairs.filter(|(_, (old, new))| old.shape != new.shape).any(|(body, (old, new))| {
        reference.skin(body).is_some_and(|skin| {
            let due = skin.covered_by(&old.shape).min(skin.covered_by(&skin.fitted));
            skin.covered_by(&new.shape) < (1.0 - FIT_SCATTER) * due
        })
    })
}

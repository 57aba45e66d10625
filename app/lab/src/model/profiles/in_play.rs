//! The values that a body has while one profile plays, with the default below it and the chains above.

use tonus_core::authoring::{Channel, Profile, Trigger, TuningFile, Values};

/// The profiles that a rule keeps on all the time, as a chain's is.
pub fn always_on(tuning: &TuningFile) -> impl Iterator<Item = &str> {
    tuning.rules.iter().filter(|rule| rule.when == Trigger::Always).map(|rule| rule.profile.as_str())
}

/// The profiles that are on while `profile` plays, highest first. Of one priority, a rule's displaces the game's,
/// and the one that plays displaces the default.
pub fn in_play<'a>(tuning: &'a TuningFile, profile: Option<&'a str>) -> Vec<(&'a str, &'a Profile)> {
    let names = always_on(tuning).chain(profile).chain(tuning.default_profile.as_deref());
    let mut stack: Vec<_> = names.filter_map(|name| Some((name, tuning.profiles.get(name)?))).collect();
    stack.sort_by_key(|(_, profile)| std::cmp::Reverse(profile.priority));
    stack.dedup_by_key(|(_, profile)| profile.priority);
    stack
}

/// A body's value while `profile` plays, before any curve.
pub fn value_in_play(tuning: &TuningFile, profile: Option<&str>, bone: &str, channel: Channel) -> f32 {
    let set = in_play(tuning, profile).into_iter().find_map(|(_, profile)| profile.values.get(bone, channel));
    set.unwrap_or_else(|| tuning.value(None, bone, channel))
}

/// A body's value in `profile`, or else in what lies below that.
pub fn value_through(tuning: &TuningFile, profile: Option<&str>, bone: &str, channel: Channel) -> f32 {
    let Some(own) = profile.and_then(|name| tuning.profiles.get(name)) else {
        return tuning.value(None, bone, channel);
    };
    let below =
        in_play(tuning, profile).into_iter().map(|(_, it)| it).filter(|it| it.priority < own.priority);
    let set = std::iter::once(own).chain(below).find_map(|profile| profile.values.get(bone, channel));
    set.unwrap_or_else(|| tuning.value(None, bone, channel))
}

/// The profile that has the last word on a value while `profile` plays: itself, unless one that is always on lies
/// over it there.
pub fn last_word(tuning: &TuningFile, profile: Option<&str>, bone: &str, channel: Channel) -> Option<String> {
    let is_always_on = |name: &str| always_on(tuning).any(|on| on == name);
    let floor = profile.and_then(|name| tuning.profiles.get(name)).map_or(i32::MIN, |own| own.priority);
    let sets_it = |over: &Profile| {
        over.values.get(bone, channel).is_some()
            || over.curves.iter().any(|curve| curve.drives(bone, channel))
    };
    let mut stack = in_play(tuning, profile).into_iter();
    let over = stack.find(|(name, over)| is_always_on(name) && over.priority >= floor && sets_it(over));
    over.map(|(name, _)| name).or(profile).map(str::to_owned)
}

/// Makes a body have this value while `profile` plays, whatever chain or curve had a say in it.
pub fn set_in_play(tuning: &mut TuningFile, profile: Option<&str>, bone: &str, channel: Channel, value: f32) {
    let owner = last_word(tuning, profile, bone, channel);
    values_mut(tuning, owner.as_deref()).set(bone, channel, value);
    let Some(owner) = owner.and_then(|name| tuning.profiles.get_mut(&name)) else { return };
    owner.curves.retain_mut(|curve| {
        if curve.channel != channel {
            return true;
        }
        if curve.bodies.is_empty() {
            curve.bodies.extend(tuning.ragdoll.bodies.iter().map(|body| body.bone.clone()));
        }
        curve.bodies.retain(|it| it != bone);
        !curve.bodies.is_empty()
    });
}

/// A new profile that plays just as `profile` does.
pub fn like(tuning: &TuningFile, profile: Option<&str>) -> Profile {
    // Beside a chain's profile a copy would never be heard, and choosing that one shows the default.
    let shown =
        profile.filter(|name| always_on(tuning).all(|on| on != *name)).or(tuning.default_profile.as_deref());
    shown.and_then(|name| tuning.profiles.get(name)).cloned().unwrap_or_default()
}

/// The values of a profile, or the base values for `None`.
pub fn values_mut<'a>(tuning: &'a mut TuningFile, profile: Option<&str>) -> &'a mut Values {
    match profile.and_then(|name| tuning.profiles.get_mut(name)) {
        Some(profile) => &mut profile.values,
        None => &mut tuning.base,
    }
}

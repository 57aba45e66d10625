//! What the handoff page says about each name.

use super::calls::Calls;
use tonus_core::authoring::{Input, Trigger, TuningFile};

/// A name, and some short sentences about it.
pub(super) type Row<'a> = (&'a str, Vec<String>);

pub(super) fn profiles(tuning: &TuningFile, calls: Calls) -> Vec<Row<'_>> {
    let row = |(name, profile): (&String, &tonus_core::authoring::Profile)| {
        let mut notes = vec![format!("Priority {}", profile.priority)];
        notes.extend((tuning.default_profile.as_ref() == Some(name)).then(|| "**The default**".into()));
        notes.extend(tuning.rules.iter().filter(|rule| rule.profile == *name).map(|rule| match &rule.when {
            Trigger::Always => "Always on".into(),
            Trigger::Clip { name, .. } => format!("Comes on by itself with the clip {}", calls.code(name)),
            Trigger::Clips { names } => format!("Comes on by itself with {} of the clips below", names.len()),
            Trigger::Event { name, .. } => format!("Comes on by itself at the event {}", calls.code(name)),
            Trigger::Contact { .. } => "Comes on by itself at a contact".into(),
        }));
        notes
    };
    let mut rows: Vec<Row> = tuning.profiles.iter().map(|entry| (entry.0.as_str(), row(entry))).collect();
    rows.sort_by_key(|(name, _)| tuning.default_profile.as_deref() != Some(name));
    rows
}

pub(super) fn reactions(tuning: &TuningFile, calls: Calls) -> Vec<Row<'_>> {
    let rows = tuning.reactions.iter().map(|(name, reaction)| {
        let mut notes = vec![format!("Pushes at {} m/s", reaction.impulse)];
        notes.push(match reaction.collapse {
            Some(_) => "Leaves the character limp until it is told to get up".into(),
            None => format!("Over in {:.2} s", reaction.hold_s + reaction.recovery_s),
        });
        notes.extend(
            reaction.next_profile.iter().map(|next| format!("Switches to the profile {}", calls.code(next))),
        );
        (name.as_str(), notes)
    });
    rows.collect()
}

pub(super) fn equipment(tuning: &TuningFile, calls: Calls) -> Vec<Row<'_>> {
    let rows = tuning.equipment.iter().map(|item| {
        let facts = [
            (item.model.is_some(), "Not in the rig: the game places its model"),
            (item.stowed, "Put away at the start"),
            (item.drops_on_death, "Dropped on death"),
            (item.drops_at.is_some(), "Dropped at a hard hit"),
        ];
        let facts = facts.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        (
            item.name.as_str(),
            [format!("{} kg, on {}", item.mass, calls.code(&item.bone))].into_iter().chain(facts).collect(),
        )
    });
    rows.collect()
}

pub(super) fn layers(tuning: &TuningFile, calls: Calls) -> Vec<Row<'_>> {
    let rows = tuning.layers.iter().filter(|layer| !layer.muted).map(|layer| {
        let mut notes = vec![format!("Weight {} unless the game gives another", layer.weight)];
        notes.extend(layer.event.iter().map(|event| format!("Plays at the event {}", calls.code(event))));
        (layer.name.as_str(), notes)
    });
    rows.collect()
}

pub(super) fn uses_of_event(tuning: &TuningFile, calls: Calls, event: &str) -> Vec<String> {
    let rules = tuning.rules.iter().filter_map(|rule| match &rule.when {
        Trigger::Event { name, hold_s } if name == event => {
            Some(format!("Puts the profile {} on for {hold_s} s", calls.code(&rule.profile)))
        }
        _ => None,
    });
    let layers = tuning.layers.iter().filter(|layer| !layer.muted && layer.event.as_deref() == Some(event));
    rules.chain(layers.map(|layer| format!("Plays the layer {}", calls.code(&layer.name)))).collect()
}

pub(super) fn uses_of_parameter(tuning: &TuningFile, calls: Calls, name: &str) -> Vec<String> {
    let profiles = followers(tuning, &Input::Parameter(name.into())).map(|(profile, [from, to])| {
        format!("The profile {} follows it from {from} to {to}", calls.code(profile))
    });
    let layers =
        tuning.layers.iter().filter(|layer| !layer.muted && layer.parameter.as_deref() == Some(name));
    profiles.chain(layers.map(|layer| format!("Multiplies the layer {}", calls.code(&layer.name)))).collect()
}

pub(super) fn uses_of_clip(tuning: &TuningFile, calls: Calls, clip: &str) -> Vec<String> {
    let rules = tuning.rules.iter().filter(|rule| rule.when.clips().any(|name| name == clip));
    let keyed = followers(tuning, &Input::Clip(clip.into()))
        .map(|(profile, _)| format!("The profile {} has keys on it", calls.code(profile)));
    rules.map(|rule| format!("Puts the profile {} on", calls.code(&rule.profile))).chain(keyed).collect()
}

/// Each profile that follows `input`, and the range over which it does.
fn followers<'a>(tuning: &'a TuningFile, input: &Input) -> std::vec::IntoIter<(&'a str, [f32; 2])> {
    let profiles = tuning.profiles.iter().filter_map(|(name, profile)| {
        let responses = profile.curves.iter().map(|curve| &curve.response).chain(&profile.weight);
        let points = responses.filter(|response| response.input == *input).flat_map(|it| &it.points);
        let range = points.map(|&[x, _]| [x, x]).reduce(|[from, to], [x, _]| [from.min(x), to.max(x)]);
        Some((name.as_str(), range?))
    });
    profiles.collect::<Vec<_>>().into_iter()
}

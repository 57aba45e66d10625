//! Keeps the rules, curves and cues that name a clip or a reaction right when it is renamed or removed.

use crate::model::clips::Motion;
use crate::model::error::{ensure, unknown};
use crate::model::scenario::{Action, Scenario};
use crate::{Document, Library, Project};
use std::collections::BTreeMap;
use std::path::Path;
use tonus_core::Error;
use tonus_core::authoring::{Input, Response, Trigger};

/// Old names, each with its new name, or `None` if it is gone.
struct Renames(BTreeMap<String, Option<String>>);

impl Renames {
    fn one(from: &str, to: Option<&str>) -> Self {
        Self([(from.to_owned(), to.map(str::to_owned))].into())
    }

    /// Updates a name. It says whether what holds the name is still needed.
    fn follow(&self, name: &mut String) -> bool {
        let Some(fate) = self.0.get(name) else { return true };
        fate.as_ref().map(|new_name| name.clone_from(new_name)).is_some()
    }
}

/// Each clip's name, by its file and its place among that file's clips: the two things that no renaming changes.
fn clip_names(library: &Library) -> BTreeMap<(&Path, usize), &str> {
    let files = library.motions.chunk_by(|a, b| a.origin().file == b.origin().file);
    let motions = files.flat_map(|motions| motions.iter().enumerate());
    motions.map(|(place, motion)| ((motion.origin().file.as_path(), place), motion.name())).collect()
}

/// Call it after clips were renamed or removed. What named a clip of `earlier` follows it, or goes with it.
pub fn follow_clips(document: &mut Document, earlier: &Library) {
    let now = clip_names(&document.library);
    let fate = |(clip, name): (_, &str)| (name.to_owned(), now.get(&clip).map(|&name| name.to_owned()));
    let renames = Renames(clip_names(earlier).into_iter().map(fate).collect());
    rename_clips(document, &renames);
}

/// The same, but what named a clip that is gone stays, in case it comes back.
pub(super) fn follow_renamed_clips(document: &mut Document, earlier: &Library) {
    let fate = |old: &Motion| {
        let new = document.library.motions.iter().find(|new| new.origin().is_of_take(old.origin()))?;
        Some((old.name().to_owned(), Some(new.name().to_owned())))
    };
    let renames = Renames(earlier.motions.iter().filter_map(|old| fate(old)).collect());
    rename_clips(document, &renames);
}

fn rename_clips(document: &mut Document, renames: &Renames) {
    let follow = |name: &mut String| renames.follow(name);
    let keeps = |response: &mut Response| match &mut response.input {
        Input::Clip(name) => follow(name),
        _ => true,
    };
    let Project { tuning, scenarios, .. } = &mut document.project;
    tuning.rules.retain_mut(|rule| match &mut rule.when {
        Trigger::Clip { name, .. } => follow(name),
        Trigger::Clips { names } => {
            *names = std::mem::take(names)
                .into_iter()
                .filter_map(|mut name| follow(&mut name).then_some(name))
                .collect();
            !names.is_empty()
        }
        _ => true,
    });
    super::layers::follow_clips(tuning, follow);
    crate::model::behaviours::follow_clips(tuning, follow);
    for profile in tuning.profiles.values_mut() {
        profile.curves.retain_mut(|curve| keeps(&mut curve.response));
        profile.weight.take_if(|weight| !keeps(weight));
    }
    for scenario in scenarios {
        scenario.gaits.iter_mut().for_each(|gaits| gaits.retain_mut(follow));
        for (clip, _, cues) in scenario.own_parts() {
            clip.take_if(|name| !follow(name));
            cues.retain_mut(|cue| match &mut cue.action {
                Action::Play { clip, .. } => follow(clip),
                Action::GetUp { face_up, face_down, .. } => follow(face_up) && follow(face_down),
                _ => true,
            });
        }
    }
}

fn rename<T>(kind: &'static str, map: &mut BTreeMap<String, T>, from: &str, to: &str) -> Result<(), Error> {
    let is_free = !to.is_empty() && (to == from || !map.contains_key(to));
    ensure(is_free, &format!("{kind} \"{to}\""), "the name is empty or taken. Choose another")?;
    let value = map.remove(from).ok_or_else(|| unknown(kind, from, map.keys()))?;
    map.insert(to.to_owned(), value);
    Ok(())
}

/// Renames a reaction, and the hits and cues that fire it.
pub fn rename_reaction(project: &mut Project, from: &str, to: &str) -> Result<(), Error> {
    rename("reaction", &mut project.tuning.reactions, from, to.trim())?;
    follow_reaction(project, from, Some(to.trim()));
    Ok(())
}

/// Removes a reaction, and the hits and cues that fire it.
pub fn remove_reaction(project: &mut Project, name: &str) {
    project.tuning.reactions.remove(name);
    follow_reaction(project, name, None);
}

/// A stock scenario that fires the reaction becomes the project's own, so that it still plays.
fn follow_reaction(project: &mut Project, from: &str, to: Option<&str>) {
    let renames = Renames::one(from, to);
    project.tuning.hits.retain_mut(|rule| renames.follow(&mut rule.reaction));
    let every: Vec<Scenario> =
        project.scenario_names().into_iter().filter_map(|name| project.scenario(name).ok()).collect();
    for earlier in &every {
        let mut scenario = earlier.clone();
        for (.., cues) in scenario.own_parts() {
            cues.retain_mut(|cue| cue.action.reaction_mut().is_none_or(|name| renames.follow(name)));
        }
        if scenario == *earlier {
            continue;
        }
        if project.scenarios.is_empty() {
            // The first scenario is the one that plays by default, and must stay so.
            project.scenarios.extend(every.first().cloned());
        }
        match project.scenarios.iter_mut().find(|own| own.name == scenario.name) {
            Some(own) => *own = scenario,
            None => project.scenarios.push(scenario),
        }
    }
}

/// Renames a profile, and all that refers to it.
pub fn rename_profile(project: &mut Project, from: &str, to: &str) -> Result<(), Error> {
    rename("profile", &mut project.tuning.profiles, from, to.trim())?;
    follow_profile(project, from, Some(to.trim()));
    Ok(())
}

/// Removes a profile. What referred to it falls back to the default.
pub fn remove_profile(project: &mut Project, name: &str) {
    project.tuning.profiles.remove(name);
    follow_profile(project, name, None);
    if project.tuning.default_profile.is_none() {
        project.tuning.default_profile = project.tuning.profiles.keys().next().cloned();
    }
}

fn follow_profile(project: &mut Project, from: &str, to: Option<&str>) {
    let tuning = &mut project.tuning;
    let renames = Renames::one(from, to);
    let follow = |name: &mut String| renames.follow(name);
    tuning.rules.retain_mut(|rule| follow(&mut rule.profile));
    for (.., cues) in project.scenarios.iter_mut().flat_map(Scenario::own_parts) {
        cues.retain_mut(
            |cue| {
                if let Action::Profile { name, .. } = &mut cue.action { follow(name) } else { true }
            },
        );
    }
    let in_scenarios =
        project.scenarios.iter_mut().flat_map(Scenario::own_parts).map(|(_, profile, _)| profile);
    let in_reactions = tuning.reactions.values_mut().map(|reaction| &mut reaction.next_profile);
    for reference in in_scenarios.chain(in_reactions).chain([&mut tuning.default_profile]) {
        reference.take_if(|name| !follow(name));
    }
}

/// Renames a set of equipment and the cues that switch to it, or with no new name removes them.
pub fn rename_set(project: &mut Project, from: &str, to: Option<&str>) -> Result<(), Error> {
    match to {
        Some(to) => rename("equipment set", &mut project.tuning.equipment_sets, from, to)?,
        None => _ = project.tuning.equipment_sets.remove(from),
    }
    let renames = Renames::one(from, to);
    for (.., cues) in project.scenarios.iter_mut().flat_map(Scenario::own_parts) {
        cues.retain_mut(
            |cue| if let Action::Equip { set } = &mut cue.action { renames.follow(set) } else { true },
        );
    }
    Ok(())
}

/// Removes an item of equipment, from its sets too, and the cues that drop it. A mesh of the rig is part of the body again.
pub fn remove_item(project: &mut Project, name: &str) {
    project.tuning.equipment.retain(|item| item.name != name);
    project.tuning.equipment_sets.values_mut().for_each(|set| set.retain(|item| item != name));
    project.equipment_files.remove(name);
    for (.., cues) in project.scenarios.iter_mut().flat_map(Scenario::own_parts) {
        cues.retain(|cue| !matches!(&cue.action, Action::Drop { item } if item == name));
    }
}

//! Finds each bone of the old rig in the new one: by name, by loosened name, then by role and rest position.

use super::Report;
use super::record::UNMOVED;
use crate::Project;
use crate::model::anatomy::{Role, best, role_of};
use glam::Vec3;
use itertools::{Itertools, chain};
use std::collections::{BTreeMap, BTreeSet};
use tonus_core::Skeleton;
use tonus_core::authoring::{Body, Ragdoll, Strand, Trigger, TuningFile, rest_from_bones};

/// Of the rig's height: how far from a body's old place a bone with no other likeness may be and take it over.
const NEARBY: f32 = 0.03;
/// Bones without bodies are compared by position only up to this many pairs: 3,000 renamed bones.
const MOST_COMPARISONS: usize = 10_000_000;

/// Old names to new ones. A name that is not listed stays.
#[derive(Default)]
pub(super) struct Renames(BTreeMap<String, String>);

impl Renames {
    /// From each body of a ragdoll to the body that has its role in a new one. A bone whose place is taken gets the
    /// place that is left, so nothing is overwritten, and correcting the roles back restores all.
    pub fn by_role(old: &Ragdoll, new: &Ragdoll) -> Self {
        let moved = |body: &Body| {
            let role = role_of(body).filter(|role| role.is_unique())?;
            let heir = new.bodies.iter().find(|it| role_of(it) == Some(role))?;
            (heir.bone != body.bone).then(|| (body.bone.clone(), heir.bone.clone()))
        };
        let moves: BTreeMap<String, String> =
            old.bodies.iter().filter_map(moved).unique_by(|it| it.1.clone()).collect();
        let back = moves.keys().filter(|bone| !moves.values().contains(bone)).filter_map(|first| {
            let last = std::iter::successors(Some(first), |bone| moves.get(*bone)).last()?;
            Some((last.clone(), first.clone()))
        });
        Self(back.chain(moves.clone()).collect())
    }

    pub fn rename(&self, name: &mut String) {
        if let Some(new) = self.0.get(name) {
            name.clone_from(new);
        }
    }

    pub fn rename_keys<T>(&self, map: &mut BTreeMap<String, T>) {
        let (moving, staying): (Vec<_>, Vec<_>) =
            std::mem::take(map).into_iter().partition(|(name, _)| self.0.contains_key(name));
        map.extend(staying);
        for (mut name, value) in moving {
            self.rename(&mut name);
            map.insert(name, value);
        }
    }

    pub fn rename_body(&self, body: &mut Body) {
        chain!([&mut body.bone], &mut body.parent, &mut body.riders).for_each(|name| self.rename(name));
        if let Some(Strand { beside, follows, avoids, .. }) = &mut body.strand {
            chain!(beside, follows, avoids.iter_mut().map(|it| &mut it.bone))
                .for_each(|name| self.rename(name));
        }
    }

    /// Renames the bones in everything that a project keeps by bone, but for its ragdoll.
    pub fn apply(&self, project: &mut Project) {
        self.rename_keys(&mut project.roles);
        for item in &mut project.tuning.equipment {
            chain!([&mut item.bone], item.second_hand.iter_mut().map(|it| &mut it.bone))
                .for_each(|name| self.rename(name));
        }
        crate::edit::layers::embedded_poses(&mut project.tuning).for_each(|pose| self.rename_keys(pose));
        self.apply_to_values(project);
    }

    /// The same for only what is about a part of the body, whichever bone that is.
    pub fn apply_to_values(&self, project: &mut Project) {
        self.rename_keys(&mut project.locks.bodies);
        project.dismissed.iter_mut().flat_map(|it| &mut it.bone).for_each(|bone| self.rename(bone));
        project.groups.values_mut().flatten().for_each(|bone| self.rename(bone));
        project.scenarios.iter_mut().flat_map(|it| it.bones_mut()).for_each(|bone| self.rename(bone));
        self.rename_keys(&mut project.tuning.base.bodies);
        crate::edit::cloth::rename_bones(&mut project.tuning, |bone| self.rename(bone));
        project.tuning.layers.iter_mut().for_each(|layer| self.rename_keys(&mut layer.mask.bones));
        crate::edit::layers::aim_bones(&mut project.tuning).for_each(|bone| self.rename(bone));
        bone_lists(&mut project.tuning).flatten().for_each(|bone| self.rename(bone));
        project.tuning.profiles.values_mut().for_each(|profile| self.rename_keys(&mut profile.values.bodies));
    }
}

/// The lists of bodies in a tuning's curves, rules and reactions.
pub(super) fn bone_lists(tuning: &mut TuningFile) -> impl Iterator<Item = &mut Vec<String>> {
    let curves =
        tuning.profiles.values_mut().flat_map(|profile| &mut profile.curves).map(|curve| &mut curve.bodies);
    let touching = tuning.rules.iter_mut().filter_map(|rule| match &mut rule.when {
        Trigger::Contact { bodies, .. } => Some(bodies),
        _ => None,
    });
    let collapsing =
        tuning.reactions.values_mut().filter_map(|reaction| Some(&mut reaction.collapse.as_mut()?.first));
    curves.chain(touching).chain(collapsing)
}

/// A name without its namespace, letter case and separators.
fn loosened(name: &str) -> String {
    let bare = name.rsplit([':', '|']).next().unwrap_or(name);
    bare.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Importers number bones that have no name, and repeated names, so these change with the bones' order.
fn is_numbered(name: &str) -> bool {
    name.rsplit_once('#').is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

struct Matcher<'a> {
    new: &'a [String],
    taken: Vec<bool>,
    /// Old names that have found no bone yet.
    open: BTreeSet<&'a str>,
    found: BTreeMap<&'a str, usize>,
}

impl<'a> Matcher<'a> {
    fn pair(&mut self, old: &'a str, bone: Option<usize>) {
        if let Some(bone) = bone.filter(|&bone| !self.taken[bone] && self.open.remove(old)) {
            self.taken[bone] = true;
            self.found.insert(old, bone);
        }
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.new.len()).filter(|&bone| !self.taken[bone])
    }

    /// Pairs names that are alike once loosened, where neither side has a second such name.
    fn pair_loosely(&mut self) {
        let named = self.open.iter().copied().filter(|old| !is_numbered(old));
        let new = self.free().into_group_map_by(|&bone| loosened(&self.new[bone]));
        for (name, old) in named.into_group_map_by(|old| loosened(old)) {
            if let ([old], Some([bone])) = (&old[..], new.get(&name).map(Vec::as_slice)) {
                self.pair(old, Some(*bone));
            }
        }
    }
}

/// `skeleton` is the new rig's, placed, and `roles` are the ones found for it.
pub(super) fn match_bones(
    project: &Project,
    skeleton: &Skeleton,
    roles: &[Option<Role>],
    report: &mut Report,
) -> Renames {
    let (ragdoll, new) = (&project.tuning.ragdoll, skeleton.names());
    let at: Vec<Vec3> = rest_from_bones(skeleton).iter().map(|bone| bone.translation.into()).collect();
    let bodies = || ragdoll.bodies.iter().chain(&project.fitted.shelved);
    let old = project.fitted.bones.keys().chain(bodies().map(|body| &body.bone)).map(String::as_str);
    let mut matcher =
        Matcher { new, taken: vec![false; new.len()], open: old.collect(), found: BTreeMap::new() };
    let distance = |body: &Body, bone: usize| at[bone].distance(body.rest.into()) / ragdoll.height;

    for old in matcher.open.clone().into_iter().filter(|old| !is_numbered(old)) {
        matcher.pair(old, skeleton.find(old));
    }
    matcher.pair_loosely();
    for body in bodies() {
        let role = role_of(body).filter(|role| role.is_unique());
        matcher.pair(&body.bone, role.and_then(|role| role.find(roles)));
    }
    for body in bodies() {
        let cost = |&bone: &usize| {
            distance(body, bone) + if roles[bone] == role_of(body) { 0.0 } else { NEARBY / 2.0 }
        };
        let nearest = best(matcher.free(), |bone| -cost(bone));
        matcher.pair(&body.bone, nearest.filter(|&bone| distance(body, bone) < NEARBY));
    }
    if matcher.open.len() * new.len() <= MOST_COMPARISONS {
        for (old, &place) in &project.fitted.bones {
            let in_place = |&bone: &usize| at[bone].distance(place.into()) < UNMOVED * ragdoll.height;
            let same = skeleton.find(old).filter(|&bone| !matcher.taken[bone] && in_place(&bone));
            if matcher.open.contains(old.as_str()) {
                let bone = same.or_else(|| matcher.free().find(in_place));
                matcher.pair(old, bone);
            }
        }
    }
    for old in matcher.open.clone() {
        matcher.pair(old, skeleton.find(old));
    }

    let recorded: BTreeSet<&str> = project.fitted.bones.keys().map(String::as_str).collect();
    if !recorded.is_empty() {
        report.added_bones = matcher.free().map(|bone| new[bone].clone()).collect();
        report.removed_bones = matcher.open.intersection(&recorded).map(|&old| old.to_owned()).collect();
    }
    let changed = matcher.found.iter().filter(|(old, bone)| new[**bone] != **old);
    report.renamed = changed.map(|(&old, &bone)| [old.to_owned(), new[bone].clone()]).collect();
    // A bone that is gone must not pass its values to another that has come to have its number.
    let displaced = matcher.open.iter().filter(|old| skeleton.find(old).is_some());
    let displaced = displaced.map(|&old| (old.to_owned(), format!("{old} (gone)")));
    Renames(report.renamed.iter().cloned().map(|[old, new]| (old, new)).chain(displaced).collect())
}

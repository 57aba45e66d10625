//! Gives every clip a name that means something and that no other has.

use super::ClipSettings;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

/// What tools call a take when nobody has named it, in lower-case letters alone.
const GENERIC: [&str; 20] = [
    "",
    "mixamocom",
    "take",
    "unrealtake",
    "defaulttake",
    "default",
    "anim",
    "animation",
    "allanimations",
    "animstack",
    "action",
    "armature",
    "armatureaction",
    "layer",
    "baselayer",
    "scene",
    "clip",
    "motion",
    "track",
    "untitled",
];

/// Blender and its importers join object, take and layer names with bars. This is the last part that means something.
fn meaning(take: &str) -> Option<&str> {
    let is_meant = |part: &&str| {
        let letters: String = part.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        !GENERIC.contains(&letters.as_str())
    };
    take.split_once('|').map_or(take, |(_, rest)| rest).rsplit('|').map(str::trim).find(is_meant)
}

pub(super) fn is_generic(take: &str) -> bool {
    meaning(take).is_none()
}

/// A name for each take, given with its file. The first `own` are the rig's, which keep any name that is not generic.
///
/// A take that has `settings` under a name that it would have among other files keeps that name.
pub(super) fn names(
    takes: Vec<(&str, &Path)>,
    own: usize,
    settings: &BTreeMap<String, ClipSettings>,
) -> Vec<String> {
    let takes_in = takes.iter().counts_by(|&(_, file)| file);
    let uses = takes.iter().counts_by(|&(take, _)| meaning(take).unwrap_or_default());
    let mut taken = Taken::default();
    let name = |(index, &(take, file)): (usize, &(&str, &Path))| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        taken.claim(match meaning(take) {
            None => stem,
            Some(_) if index < own => take.to_owned(),
            Some(name) if takes_in[file] == 1 && (uses[name] > 1 || take.contains('|')) => stem,
            Some(name) if uses[name] > 1 => format!("{stem} {name}"),
            Some(name) => name.to_owned(),
        })
    };
    let mut names: Vec<String> = takes.iter().enumerate().map(name).collect();
    for (name, &(take, file)) in
        names.iter_mut().zip(&takes).skip(own).filter(|(name, _)| !settings.contains_key(*name))
    {
        let (stem, meant) =
            (file.file_stem().unwrap_or_default().to_string_lossy(), meaning(take).unwrap_or_default());
        let mut others = [meant.to_owned(), format!("{stem} {meant}"), stem.into_owned()].into_iter();
        if let Some(other) = others.find(|other| settings.contains_key(other) && !taken.names.contains(other))
        {
            *name = taken.claim(other);
        }
    }
    names
}

/// The names after the user's renaming. A clip that was not renamed never loses its name to one that was.
pub(super) fn renamed(names: &[String], settings: &BTreeMap<String, ClipSettings>) -> Vec<String> {
    let wish =
        |name: &String| Some(settings.get(name)?.name.as_ref()?.trim()).filter(|wish| !wish.is_empty());
    let mut taken = Taken::default();
    taken.names.extend(names.iter().filter(|name| wish(name).is_none()).cloned());
    let shown = |name: &String| wish(name).map_or_else(|| name.clone(), |wish| taken.claim(wish.to_owned()));
    names.iter().map(shown).collect()
}

#[derive(Default)]
struct Taken {
    names: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Taken {
    /// `NAME`, or else `NAME 2` and so on.
    fn claim(&mut self, wish: String) -> String {
        let mut name = wish.clone();
        let number = self.last_numbers.entry(wish.clone()).or_insert(1);
        while !self.names.insert(name.clone()) {
            *number += 1;
            name = format!("{wish} {number}");
        }
        name
    }
}

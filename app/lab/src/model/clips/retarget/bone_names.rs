//! Pairs bones by name, despite namespaces, prefixes, case and separators.

use super::Actor;
use crate::model::hierarchy::Hierarchy;
use itertools::Itertools;
use std::collections::HashMap;
use tonus_formats::BoneKind;

/// For each bone of `target`, the bone of `source` with its name. The strictest spelling has first claim, and a
/// spelling that two bones of one skeleton share claims nothing.
pub(super) fn pair(source: &Actor, target: &Actor) -> Vec<Option<usize>> {
    let mut pairs = vec![None; target.rest.len()];
    let mut is_claimed = vec![false; source.rest.len()];
    let (theirs, ours) = (spellings(source), spellings(target));
    for level in 0..SPELLINGS {
        let free_theirs = by_spelling(theirs.iter().filter(|(bone, _)| !is_claimed[*bone]), level);
        let free_ours = by_spelling(ours.iter().filter(|(bone, _)| pairs[*bone].is_none()), level);
        for (spelling, bones) in free_ours {
            if let (&[bone], Some(&[partner])) = (&bones[..], free_theirs.get(spelling).map(Vec::as_slice)) {
                (pairs[bone], is_claimed[partner]) = (Some(partner), true);
            }
        }
    }
    pairs
}

/// As written; without namespace, case and separators; and without the skeleton's prefix too.
const SPELLINGS: usize = 3;
type Spelled = (usize, [String; SPELLINGS]);

fn by_spelling<'a>(bones: impl Iterator<Item = &'a Spelled>, level: usize) -> HashMap<&'a str, Vec<usize>> {
    let spelled = bones.map(|(bone, spellings)| (spellings[level].as_str(), *bone));
    spelled.filter(|(spelling, _)| !spelling.is_empty()).into_group_map()
}

/// Leaves out the carriers above the joints, which differ from file to file under the same name.
fn spellings(actor: &Actor) -> Vec<Spelled> {
    let is_joint = |bone: usize| actor.rig.bone_kinds[bone] == BoneKind::Joint;
    let joints_above = actor.nearest_above(is_joint);
    let bones: Vec<usize> =
        (0..actor.rest.len()).filter(|&bone| is_joint(bone) || joints_above[bone].is_some()).collect();
    let names = actor.skeleton.names();
    let words: Vec<Vec<String>> = bones.iter().map(|&bone| words(&names[bone])).collect();
    let prefix = common_prefix(&words);
    let spell = |(&bone, words): (&usize, &Vec<String>)| {
        let plain = words.concat();
        let bare = plain.strip_prefix(&prefix).unwrap_or(&plain).to_owned();
        (bone, [names[bone].clone(), plain, bare])
    };
    bones.iter().zip(&words).map(spell).collect()
}

/// The lower-case words of a name, after its namespace or path. A capital after a small letter or digit starts one.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_small = false;
    for letter in name.rsplit([':', '|', '/']).next().unwrap_or(name).chars() {
        if !letter.is_alphanumeric() || (letter.is_uppercase() && follows_small) {
            words.push(String::new());
        }
        if let (true, Some(word)) = (letter.is_alphanumeric(), words.last_mut()) {
            word.extend(letter.to_lowercase());
        }
        follows_small = letter.is_lowercase() || letter.is_numeric();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The opening words, such as `mixamorig` or `bip01`, that most names have and go on after. Each side of a body has
/// under half of its bones, so `left` is never one.
fn common_prefix(names: &[Vec<String>]) -> String {
    let mut prefix: &[String] = &[];
    loop {
        let going_on = names.iter().filter(|name| name.len() > prefix.len() + 1 && name.starts_with(prefix));
        let counts = going_on.counts_by(|name| &name[..=prefix.len()]);
        match counts.into_iter().find(|(_, count)| 2 * count > names.len()) {
            Some((longer, _)) => prefix = longer,
            None => return prefix.concat(),
        }
    }
}

//! Gives every bone its role.

use super::chains::{Pair, find_pairs};
use super::geometry::{Geometry, best};
use super::joints::{Joints, pick_joints};
use super::names::{LimbKind, Slot, Word};
use super::outline::Outline;
use super::role::{Finger, Part, Role, Side};
use super::stance::Stance;
use super::trunk::assign_trunk;
use crate::model::hierarchy::Hierarchy;
use std::collections::BTreeMap;
use tonus_formats::Rig;

/// The override that takes a bone's role away.
pub const NO_ROLE: &str = "none";

/// Each bone's role, from names and from the skeleton's shape, in any size and up axis.
///
/// The file's humanoid map wins over guesses, and `overrides` (a bone's name to a role's name, or
/// [`NO_ROLE`]) win over both. Overrides that name no bone or no role are ignored.
pub fn find_roles(rig: &Rig, overrides: &BTreeMap<String, String>) -> Vec<Option<Role>> {
    let geometry = Geometry::new(rig);
    let outline = Outline::new(&geometry);
    let mut roles = vec![None; geometry.at.len()];
    let mapped: Vec<(usize, Role)> =
        rig.humanoid.iter().filter_map(|(bone, name)| Some((*bone, Role::from_name(name)?))).collect();
    if mapped.iter().any(|&(_, role)| role == Role::Hips) {
        assign_by_word(&outline, &mut roles);
        roles.iter_mut().for_each(|role| *role = role.filter(|role| !role.is_unique()));
    } else {
        guess(&outline, &mut roles);
    }
    let corrected = overrides.iter().filter_map(|(bone, name)| {
        let role = Role::from_name(name);
        (role.is_some() || name.eq_ignore_ascii_case(NO_ROLE)).then_some((rig.skeleton.find(bone)?, role))
    });
    for (bone, role) in mapped.into_iter().map(|(bone, role)| (bone, Some(role))).chain(corrected) {
        if let Some(holder) = role.filter(|role| role.is_unique()).and_then(|role| role.find(&roles)) {
            roles[holder] = None;
        }
        if let Some(slot) = roles.get_mut(bone) {
            *slot = role;
        }
    }
    roles
}

fn guess(outline: &Outline, roles: &mut [Option<Role>]) {
    let Some(stance) = Stance::of(outline, find_pairs(outline)) else {
        return assign_unlinked(outline, roles);
    };
    let mut limbs = Vec::new();
    for (pair, parts) in [(&stance.legs, Part::LEG), (&stance.arms, Part::ARM)] {
        let Some(pair) = pair else { continue };
        let has_collar = parts == Part::ARM && !stance.on_all_fours;
        for (side, joints) in sided_joints(outline, &stance, pair, has_collar) {
            roles[joints.upper] = Some(Role::Sided(side, parts[0]));
            roles[joints.lower] = Some(Role::Sided(side, parts[1]));
            if let Some(girdle) = joints.girdle.filter(|_| parts == Part::ARM) {
                roles[girdle] = Some(Role::Sided(side, Part::Shoulder));
            }
            limbs.push((side, parts[2], joints));
        }
    }
    for (pair, role) in &stance.others {
        let bones = pair.chains.iter().flat_map(|chain| &chain.bones);
        bones.filter(|&&bone| !outline.is_tip[bone]).for_each(|&bone| roles[bone] = Some(*role));
    }
    for (side, part, joints) in limbs {
        let Some(end) = joints.end.or_else(|| detached_end(outline, &joints, roles)) else { continue };
        roles[end] = Some(Role::Sided(side, part));
        match part {
            Part::Foot => assign_toes(outline, side, end, roles),
            _ => assign_fingers(outline, side, end, roles),
        }
    }
    assign_trunk(outline, &stance, roles);
    assign_by_word(outline, roles);
    if stance.on_all_fours {
        assign_unnamed_ears(outline, &stance, roles);
    }
}

fn sided_joints(outline: &Outline, stance: &Stance, pair: &Pair, has_collar: bool) -> Vec<(Side, Joints)> {
    let first_is_left = pair.across(outline).dot(stance.up.cross(stance.forward)) >= 0.0;
    let limb = |index: usize| {
        let chain = pair.chains.get(index)?;
        let side = chain.side.unwrap_or(if first_is_left == (index == 0) { Side::Left } else { Side::Right });
        Some((side, pick_joints(outline, chain, pair.chains.get(1 - index), has_collar)?))
    };
    (0..2).filter_map(limb).collect()
}

/// A foot or hand that hangs from elsewhere, as an IK target does, and sits where the limb stops.
fn detached_end(outline: &Outline, joints: &Joints, roles: &[Option<Role>]) -> Option<usize> {
    let length = outline.at(joints.lower).distance(joints.end_at);
    let off = |bone: usize| outline.at(bone).distance(joints.end_at) / length;
    let named = |bone: usize| {
        matches!(outline.word(bone), Some(Word::Limb(LimbKind::Leg | LimbKind::Arm, Slot::End)))
    };
    let candidates = outline.joints().filter(|&bone| {
        let allowed = if named(bone) { 0.8 } else { 0.4 };
        let free = || outline.lineage(bone).all(|above| roles[above].is_none());
        off(bone) < allowed && outline.reach[bone] < 1.5 * length && free()
    });
    let apart = candidates.filter(|&bone| !outline.descends(joints.upper, bone));
    best(apart, |&bone| f32::from(u8::from(named(bone))) - off(bone))
}

fn assign_toes(outline: &Outline, side: Side, foot: usize, roles: &mut [Option<Role>]) {
    let below = || outline.path_from(foot).skip(1).filter(|&bone| !outline.is_tip[bone]);
    let named = below().find(|&bone| outline.labels[bone].limb().is_some_and(|(_, slot)| slot == Slot::Toes));
    if let Some(toes) = named.or_else(|| below().find(|&bone| outline.at(bone) != outline.at(foot))) {
        roles[toes] = Some(Role::Sided(side, Part::Toes));
    }
}

fn assign_fingers(outline: &Outline, side: Side, hand: usize, roles: &mut [Option<Role>]) {
    for bone in outline.subtree(hand).into_iter().skip(1) {
        let label = outline.labels[bone];
        let Some(Word::Finger(finger)) = label.word.filter(|_| !outline.is_tip[bone]) else { continue };
        let role = match outline.parent[bone].and_then(|parent| roles[parent]) {
            Some(Role::Finger(_, _, 2..)) => None,
            Some(Role::Finger(_, finger, joint)) => Some(Role::Finger(side, finger, joint + 1)),
            _ if label.metacarpal && finger != Finger::Thumb => None,
            _ => Some(Role::Finger(side, finger, 0)),
        };
        roles[bone] = role.filter(|role| role.find(roles).is_none());
    }
}

/// The roles that only a name gives.
fn assign_by_word(outline: &Outline, roles: &mut [Option<Role>]) {
    for bone in outline.joints() {
        let role = match (outline.word(bone), outline.labels[bone].side) {
            (Some(Word::Tail), _) => Role::Tail,
            (Some(Word::Ear), _) => Role::Ear,
            (Some(Word::Feeler), _) => Role::Chain,
            (Some(Word::Limb(LimbKind::Wing, _)), _) => Role::Wing,
            (Some(Word::Jaw), None) => Role::Jaw,
            (Some(Word::Eye), Some(side)) => Role::Sided(side, Part::Eye),
            _ => continue,
        };
        if !role.is_unique() || role.find(roles).is_none() {
            roles[bone].get_or_insert(role);
        }
    }
    for (role, label) in roles.iter_mut().zip(&outline.labels) {
        if label.word == Some(Word::Prop) {
            role.get_or_insert(Role::Prop);
        }
    }
}

/// The highest two bones on an animal's head, if they stand either side of it.
fn assign_unnamed_ears(outline: &Outline, stance: &Stance, roles: &mut [Option<Role>]) {
    let Some(head) = Role::Head.find(roles).filter(|_| Role::Ear.find(roles).is_none()) else { return };
    let left = stance.up.cross(stance.forward);
    let ear = |outward: f32| {
        let candidates = outline.children[head].iter().copied().filter(|&bone| {
            let offset = (outline.at(bone) - outline.at(head)).normalize_or_zero();
            let long = outline.reach[bone].max(outline.skin[bone].size().max_element()) > 0.04 * outline.size;
            let stands_out = outward * offset.dot(left) > 0.2 && offset.dot(stance.up) > 0.0;
            outline.word(bone).is_none() && long && stands_out
        });
        best(candidates, |&bone| outline.at(bone).dot(stance.up))
    };
    if let (Some(left), Some(right)) = (ear(1.0), ear(-1.0)) {
        let bones = outline.joints_from(left).chain(outline.joints_from(right));
        bones.for_each(|bone| roles[bone] = Some(Role::Ear));
    }
}

/// For a skeleton whose hierarchy shows no limbs: by plain names if it is a flattened biped, else as chains.
fn assign_unlinked(outline: &Outline, roles: &mut [Option<Role>]) {
    for bone in outline.joints() {
        let choices = match (outline.word(bone), outline.labels[bone].side) {
            (Some(Word::Hips), None) => vec![Role::Hips],
            (Some(Word::Spine), None) => Role::SPINE.to_vec(),
            (Some(Word::Neck), None) => vec![Role::Neck],
            (Some(Word::Head), None) => vec![Role::Head],
            (Some(Word::Limb(kind @ (LimbKind::Arm | LimbKind::Leg), slot)), Some(side)) => {
                let parts = if kind == LimbKind::Arm { Part::ARM } else { Part::LEG };
                let range = match slot {
                    Slot::Any => 0..2,
                    Slot::Upper => 0..1,
                    Slot::Lower => 1..2,
                    Slot::End => 2..3,
                    Slot::Girdle | Slot::Toes => 0..0,
                };
                parts[range].iter().map(|&part| Role::Sided(side, part)).collect()
            }
            _ => continue,
        };
        roles[bone] = choices.into_iter().find(|role| role.find(roles).is_none());
    }
    let has_limbs = roles.iter().filter(|role| matches!(role, Some(Role::Sided(..)))).count() >= 4;
    if has_limbs && Role::Hips.find(roles).is_some() {
        assign_by_word(outline, roles);
    } else {
        roles.fill(None);
        assign_chains(outline, roles);
    }
}

/// For what has no limbs: the first bone that matters is the hips, and the rest are chains.
fn assign_chains(outline: &Outline, roles: &mut [Option<Role>]) {
    let Some(root) = best(outline.roots.iter().copied(), |&root| outline.reach[root]) else { return };
    let matters = |&bone: &usize| {
        let bare = outline.geometry.has_skin() && !outline.deforms[bone];
        !bare || outline.children[bone].len() != 1
    };
    let hips = outline.path_from(root).find(matters).unwrap_or(root);
    roles[hips] = Some(Role::Hips);
    if let Some(head) = outline.named(Word::Head) {
        roles[head].get_or_insert(Role::Head);
    }
    assign_by_word(outline, roles);
    let above_hips = outline.leads_to(|bone| bone == hips);
    for bone in outline.joints().filter(|&bone| !above_hips[bone]) {
        roles[bone].get_or_insert(Role::Chain);
    }
}

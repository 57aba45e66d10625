//! Gives every bone of an outline its role.

use super::chains::{Pair, find_pairs};
use super::geometry::best;
use super::joints::{Joints, pick_joints};
use super::names::{LimbKind, Slot, Word};
use super::outline::Outline;
use super::role::{Finger, Part, Role, Side};
use super::stance::Stance;
use super::trunk::assign_trunk;
use crate::model::hierarchy::Hierarchy;

/// More pairs that are no limbs make a plant, and not a fish or a bird.
const MOST_FINS: usize = 4;

/// It says whether left and right are certain.
pub(super) fn guess(outline: &Outline, roles: &mut [Option<Role>]) -> bool {
    let pairs = find_pairs(outline);
    let Some(stance) = Stance::of(outline, pairs.clone()) else {
        assign_unlinked(outline, roles);
        assign_fins(outline, &pairs, roles);
        return true;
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
    let mut chains = stance.legs.iter().chain(&stance.arms).flat_map(|pair| &pair.chains);
    stance.is_facing_clear || chains.all(|chain| chain.side.is_some())
}

/// The pairs of a creature that stands on none are its fins or, if they are long, its wings.
fn assign_fins(outline: &Outline, pairs: &[Pair], roles: &mut [Option<Role>]) {
    for pair in pairs.iter().filter(|_| pairs.len() <= MOST_FINS) {
        let role = if pair.length() < 0.35 * outline.size { Role::Fin } else { Role::Wing };
        for &bone in pair.chains.iter().flat_map(|chain| &chain.bones) {
            roles[bone] = roles[bone].map(|old| if old == Role::Chain { role } else { old });
        }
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
pub(super) fn assign_by_word(outline: &Outline, roles: &mut [Option<Role>]) {
    for bone in outline.joints() {
        let role = match (outline.word(bone), outline.labels[bone].side) {
            (Some(Word::Tail), _) => Role::Tail,
            (Some(Word::Ear), _) => Role::Ear,
            // On a hand it is short for finger.
            (Some(Word::Fin), _)
                if !outline.lineage(bone).any(|it| matches!(roles[it], Some(Role::Sided(..)))) =>
            {
                Role::Fin
            }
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
    for (role, label) in roles.iter_mut().zip(outline.labels) {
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

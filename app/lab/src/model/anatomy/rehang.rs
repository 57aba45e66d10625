//! How a rig's bones hang together once its roles are known.

use super::geometry::{Geometry, best};
use super::names::{LimbKind, Slot};
use super::relink::{Flesh, Motion, SAME_JOINT, size_of};
use super::role::{Part, Role};
use crate::model::hierarchy::{Hierarchy, Tree};
use itertools::Itertools;
use std::cell::LazyCell;
use tonus_formats::{BoneKind, ConstraintKind};

/// Of the rig's size: how far from a joint a control that is named for it may be.
const NEAR_JOINT: f32 = 0.25;

/// Unless it hangs there already, or that would close a ring.
fn hang(parents: &mut [Option<usize>], bone: usize, above: usize) {
    let lineage = |from: usize| std::iter::successors(Some(from), |&bone| parents[bone]);
    if lineage(above).all(|it| it != bone) && lineage(bone).all(|it| it != above) {
        parents[bone] = Some(above);
    }
}

fn part_of(roles: &[Option<Role>], bone: usize) -> Option<Role> {
    roles.get(bone).copied().flatten().filter(|role| *role != Role::Prop)
}

/// The geometry's tree, with each part on the one above it.
pub(super) fn parts(geometry: &Geometry, roles: &[Option<Role>]) -> Tree {
    let mut parents = geometry.parents().to_vec();
    let role_of = |bone: usize| part_of(roles, bone);
    let parts = (0..parents.len()).filter(|&bone| role_of(bone).is_some()).collect_vec();
    let size = size_of(geometry, parts.iter().copied());
    let (motion, holders) =
        (LazyCell::new(|| Motion::of(geometry)), geometry.nearest_above(|it| role_of(it).is_some()));
    for &bone in &parts {
        let above = role_of(bone).into_iter().flat_map(Role::above).find_map(|role| role.find(roles));
        // Some rigs hang all four legs from one bone, and are animated so.
        let is_better_held = |above: usize| {
            let holder =
                holders[bone].filter(|&holder| holder != above && role_of(holder) == Some(Role::Hips));
            holder.is_some_and(|holder| {
                motion.drift(bone, above) > motion.drift(bone, holder) + SAME_JOINT * size
            })
        };
        above
            .filter(|&above| !is_better_held(above))
            .into_iter()
            .for_each(|above| hang(&mut parents, bone, above));
    }
    Tree::new(parents)
}

/// The geometry's tree, with what hangs from no part on the part that it stands for: an IK target on its foot, a hat
/// on the head, a constrained sleeve on its arm.
pub(super) fn followers(geometry: &Geometry, roles: &[Option<Role>]) -> Tree {
    let (tree, mut parents) = (&geometry.tree, geometry.parents().to_vec());
    let role_of = |bone: usize| part_of(roles, bone);
    let parts = (0..parents.len()).filter(|&bone| role_of(bone).is_some()).collect_vec();
    let size = size_of(geometry, parts.iter().copied());
    let carries_part = tree.leads_to(|bone| role_of(bone).is_some());
    let on_part = tree.nearest_above(|bone| role_of(bone).is_some());
    let mut is_held = vec![false; parents.len()];
    for bone in tree.top_down().filter(|&bone| !carries_part[bone]) {
        let is_loose = on_part[bone]
            .is_none_or(|part| geometry.labels[bone].control && role_of(part) == Some(Role::Hips));
        is_held[bone] = parents[bone].is_some_and(|parent| is_held[parent]);
        let leader = match geometry.deforms[bone] {
            true if on_part[bone].is_none() && !is_held[bone] => {
                let skin = geometry.skin_bounds[bone].center().unwrap_or(geometry.at[bone]);
                best(parts.iter().copied(), |&part| -Flesh::of(geometry, part).cost_of(skin))
            }
            false if is_loose && geometry.kind(bone) == BoneKind::Joint => {
                stand_in(geometry, roles, bone, size)
            }
            _ => None,
        };
        if let Some(leader) = leader {
            is_held[bone] = true;
            hang(&mut parents, bone, leader);
        }
    }
    for constraint in geometry.rig.constraints.iter().filter(|it| it.weight >= 0.5 && !carries_part[it.bone])
    {
        let leader = match constraint.kind {
            ConstraintKind::Rotation => Some(constraint.source),
            ConstraintKind::Aim(_) => parents[constraint.source],
            ConstraintKind::Roll(_) => None,
        };
        // One that only copies a turn from elsewhere, as a second eye does, stays where it is.
        let is_beside = |&leader: &usize| {
            geometry.at[leader].distance(geometry.at[constraint.bone]) < 2.0 * SAME_JOINT * size
        };
        leader.filter(is_beside).into_iter().for_each(|leader| hang(&mut parents, constraint.bone, leader));
    }
    Tree::new(parents)
}

/// The part that a bone with no skin stands for: the one at whose joint it is, or that it is named as a control of.
fn stand_in(geometry: &Geometry, roles: &[Option<Role>], bone: usize, size: f32) -> Option<usize> {
    let (label, gap) =
        (geometry.labels[bone], |part: usize| geometry.at[part].distance(geometry.at[bone]) / size);
    let named = label.limb().zip(label.side).filter(|_| label.control).and_then(|((kind, slot), side)| {
        let limb = if kind == LimbKind::Leg { Part::LEG } else { Part::ARM };
        let part = limb[[Slot::Upper, Slot::Lower].iter().position(|it| *it == slot).unwrap_or(2)];
        Role::Sided(side, part).find(roles).filter(|&part| slot > Slot::Any && gap(part) < NEAR_JOINT)
    });
    let parts = roles
        .iter()
        .positions(|role| role.is_some_and(Role::is_unique))
        .filter(|&part| part < geometry.at.len());
    best(parts, |&part| -gap(part)).filter(|&part| gap(part) < SAME_JOINT).or(named)
}

//! Where a bake keys the character's travel along the floor, and its turning.

use super::poses::{Poses, carry_bones, move_bones};
use crate::model::clips::{RootMotion, Travel, turn_about};
use crate::model::hierarchy::Hierarchy;
use crate::take::Take;
use glam::Vec3;
use tonus_core::Transform;
use tonus_core::authoring::{Rigid, world_from_bones};
use tonus_formats::BoneKind;

/// Metres at size 1. A bone that stays this near its first place is still.
const STILL: f32 = 1e-3;

/// The poses over `seconds`, with the scenario's path and the hips' own travel where `wanted` has them.
pub(super) fn keyed(
    take: &Take,
    mut sampled: Poses,
    wanted: RootMotion,
    seconds: f32,
    is_closed: bool,
) -> Vec<Vec<Transform>> {
    let (skeleton, hips, size) = (&take.binding.skeleton, take.binding.bodies[0].bone, take.binding.size);
    if wanted == RootMotion::Kept {
        return sampled.with_roots(skeleton, &[]);
    }
    let places_in = |pose: &Vec<Transform>| {
        world_from_bones(skeleton, pose, &Transform::IDENTITY)
            .iter()
            .map(|it| it.translation.into())
            .collect()
    };
    let places: Vec<Vec<Vec3>> = sampled.poses.iter().map(places_in).collect();
    // A planted foot is part of the pose, even where it is not below the hips.
    let is_still = |bone: usize| {
        !skeleton.descends(bone, hips)
            && take.binding.body_of(bone).is_none()
            && places.iter().all(|at| at[bone].distance(places[0][bone]) < STILL * size)
    };
    let is_still: Vec<bool> = (0..skeleton.bone_count()).map(is_still).collect();
    let root = root_bone(take, hips);
    let last = places.len() - 1;
    let on_floor = |frame: usize, bone: usize| (places[frame][bone] - places[0][bone]).with_y(0.0);
    // A root bone that the animator has keyed says best where the character goes.
    let leader = root.filter(|&root| (0..=last).any(|frame| on_floor(frame, root).length() > STILL * size));
    let hips_at = |share: f32| {
        let frame = share * last as f32;
        on_floor(frame as usize, hips).lerp(on_floor((frame as usize + 1).min(last), hips), frame.fract())
    };
    let mut path = Travel::along(hips_at, seconds, size, is_closed);
    if !take.shot.motion.turns_in_pose() {
        let rotation_of = |pose: &Vec<Transform>| {
            Rigid::of(&world_from_bones(skeleton, pose, &Transform::IDENTITY)[leader.unwrap_or(hips)])
                .rotation
        };
        let rotations: Vec<_> = sampled.poses.iter().map(rotation_of).collect();
        path.turn_with(|share| rotations[(share * last as f32).round() as usize], seconds, is_closed);
    }
    let first_places = places[0].clone();
    for (frame, (pose, places)) in sampled.poses.iter_mut().zip(&places).enumerate() {
        let followed = || path.at(frame as f32 / last.max(1) as f32) - path.at(0.0);
        let travel = leader.map_or_else(followed, |leader| on_floor(frame, leader));
        let is_on_root = |bone: usize| leader.is_none() && root.is_some_and(|it| skeleton.descends(bone, it));
        let moved = places.iter().enumerate().map(|(bone, &place)| match (wanted, is_still[bone]) {
            (RootMotion::Removed, false) => place - travel,
            (RootMotion::Extracted, true) if is_on_root(bone) => place + travel,
            _ => place,
        });
        move_bones(skeleton, pose, &Rigid::IDENTITY, moved);
        let heading = path.heading(frame as f32 / last.max(1) as f32);
        if wanted == RootMotion::Removed {
            let back = turn_about(first_places[leader.unwrap_or(hips)], -heading);
            carry_bones(skeleton, pose, &back, |bone| !is_still[bone]);
        } else if let Some(root) = root {
            carry_bones(skeleton, pose, &turn_about(places[root] + travel, heading), |bone| {
                is_still[bone] && is_on_root(bone)
            });
        }
    }
    if wanted == RootMotion::Removed {
        return sampled.poses;
    }
    let groups: Vec<usize> = root.iter().flat_map(|&root| skeleton.lineage(root).skip(1)).collect();
    sampled.with_roots(skeleton, &groups)
}

/// The topmost joint above the hips, or else the topmost group.
fn root_bone(take: &Take, hips: usize) -> Option<usize> {
    let above = || take.binding.skeleton.lineage(hips).skip(1);
    above()
        .filter(|&bone| take.shot.library.rig.bone_kinds[bone] == BoneKind::Joint)
        .last()
        .or(above().last())
}

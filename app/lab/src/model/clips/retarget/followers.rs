//! Bones that the skeleton does not take along with their part of the body: IK targets, and the limbs of a flattened
//! rig. They are keyed to keep their place on it.

use super::{Actor, Retarget};
use crate::model::hierarchy::Hierarchy;
use tonus_core::authoring::Rigid;

/// Per bone of the rig, whether it must be keyed to follow its parent in the body. `is_placed` are those that have a
/// place of their own.
pub(super) fn find(retarget: &Retarget, is_placed: &[bool]) -> Vec<bool> {
    let Retarget { target, pairs, .. } = retarget;
    let (body, is_paired) = (target.body(), |bone: usize| pairs[bone].is_some());
    // By name, the bones below a control have keys that count on it staying where it is.
    let (leads, carries_pair) = (body.nearest_above(is_paired), target.leads_to(is_paired));
    let follows = |bone: usize| {
        let is_loose = body.parents()[bone] != target.parent(bone) && leads[bone].is_some();
        is_loose && !is_placed[bone] && (retarget.is_by_role() || !carries_pair[bone])
    };
    (0..pairs.len()).map(follows).collect()
}

/// Sets the followers' `goals`, from the `frames` that the bones have without them. A follower that `turns` by itself
/// keeps its rotation.
pub(super) fn place(
    actor: &Actor,
    follows: &[bool],
    is_placed: &[bool],
    turns: &[bool],
    frames: &[Rigid],
    goals: &mut [Rigid],
) {
    let mut moved = frames.to_vec();
    for (bone, parent) in actor.body().links().filter(|&(bone, _)| !is_placed[bone]) {
        let from = if follows[bone] { &actor.rest[..] } else { frames };
        if follows[bone] || actor.parent(bone) == Some(parent) {
            let carried = moved[parent] * from[parent].inverse() * from[bone];
            moved[bone] = Rigid::new(
                carried.position,
                if turns[bone] { frames[bone].rotation } else { carried.rotation },
            );
        }
        if follows[bone] {
            goals[bone] = moved[bone];
        }
    }
}

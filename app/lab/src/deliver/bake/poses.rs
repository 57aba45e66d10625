//! A take's drawn frames, as the local transforms that a clip holds.

use crate::model::meshes::Use;
use crate::take::{Frame, Look, Take};
use glam::{Affine3A, Quat, Vec3};
use itertools::Itertools;
use tonus_core::authoring::{Rigid, affine, file, world_from_bones};
use tonus_core::{Skeleton, Transform};

/// Metres. A bone this near its place is left as it is, so that a still track stays still.
pub(super) const ROUNDING: f32 = 1e-5;

pub(super) struct Poses {
    /// Per frame, relative to the character's root.
    pub poses: Vec<Vec<Transform>>,
    roots: Vec<Rigid>,
}

impl Poses {
    pub(super) fn of(take: &Take, is_simulated: &[bool], times: &[f64]) -> Self {
        let (mut frame, sockets) = (Frame::default(), sockets(take));
        let sample = |&time: &f64| {
            take.frame(time, &mut frame);
            let mut pose = frame.drawn.local().to_vec();
            // A local transform cannot hold the shear below an unevenly scaled bone, but can still end in the right place.
            let places = frame.detail().bones.iter().map(|bone| Vec3::from(bone.translation));
            move_bones(&take.binding.skeleton, &mut pose, &frame.root, places);
            for (item, bone, at) in dropped(take, &sockets, time, &frame) {
                let held = take.item_frame(item, frame.detail().bones);
                let motion = frame.root.inverse() * *at * held.inverse() * frame.root;
                carry_bones(&take.binding.skeleton, &mut pose, &motion, |it| it == bone);
            }
            for bone in (0..pose.len()).filter(|&bone| !is_simulated[bone]) {
                pose[bone] = frame.keys()[bone];
            }
            (pose, frame.root)
        };
        let (poses, roots) = times.iter().map(sample).unzip();
        Self { poses, roots }
    }

    /// The poses, with the root's travel in the topmost bones, or in those that hang from the bones that `stay`.
    pub(super) fn with_roots(mut self, skeleton: &Skeleton, stay: &[usize]) -> Vec<Vec<Transform>> {
        for (pose, root) in self.poses.iter_mut().zip(&self.roots) {
            carry_bones(skeleton, pose, root, |bone| !stay.contains(&bone));
        }
        self.poses
    }
}

/// Per item, its bone if that can leave the character: one with no body, no child and none of the body's skin.
pub(super) fn sockets(take: &Take) -> Vec<Option<usize>> {
    let (library, skeleton) = (&take.shot.library, &take.binding.skeleton);
    let is_free = |&bone: &usize| {
        let meshes = library.rig.meshes.iter().zip(library.mesh_uses(file(&take.shot.tuning)));
        let mut skin = meshes.filter(|(_, it)| !matches!(it, Use::Item(_))).map(|(mesh, _)| mesh);
        take.binding.bodies.iter().all(|body| body.bone != bone)
            && !skeleton.parents().contains(&Some(bone))
            && !skin.any(|mesh| {
                (0..mesh.positions.len()).any(|vertex| mesh.influences(vertex).any(|it| it.0 == bone))
            })
    };
    let may_drop = |item| {
        take.shot
            .looks
            .values()
            .any(|look| matches!(*look, Look::Item { guest: None, item: it } if it == item))
    };
    (0..take.equipment().len())
        .map(|item| may_drop(item).then(|| take.socket(item).0).filter(is_free))
        .collect()
}

/// The dropped items whose sockets carry nothing else, each with that bone and its own frame.
fn dropped<'a>(
    take: &'a Take,
    sockets: &[Option<usize>],
    time: f64,
    frame: &'a Frame,
) -> Vec<(usize, usize, &'a Rigid)> {
    let loose =
        take.present_props(time, frame).filter_map(|(prop, at)| match take.shot.looks.get(&prop)? {
            &Look::Item { guest: None, item } => Some((item, sockets[item]?, at)),
            _ => None,
        });
    loose
        .filter(|it| take.carried(time).all(|other| take.socket(other).0 != it.1))
        .unique_by(|it| it.1)
        .collect()
}

/// Moves some bones of a pose through the world, and leaves the others where they are.
pub(super) fn carry_bones(
    skeleton: &Skeleton,
    pose: &mut [Transform],
    motion: &Rigid,
    is_carried: impl Fn(usize) -> bool,
) {
    if *motion == Rigid::IDENTITY {
        return;
    }
    let (placement, world) =
        (affine(&skeleton.placement()), world_from_bones(skeleton, pose, &Transform::IDENTITY));
    for (index, (bone, parent)) in pose.iter_mut().zip(skeleton.parents()).enumerate() {
        let change = match (is_carried(index), parent.is_some_and(&is_carried)) {
            (true, false) => *motion,
            (false, true) => motion.inverse(),
            _ => continue,
        };
        let above = parent.map_or(placement, |parent| world[parent]);
        let carried = Rigid::of(&(above.inverse() * change.to_affine() * above));
        bone.translation = carried.point(bone.translation.into()).into();
        bone.rotation = (carried.rotation * Quat::from_array(bone.rotation)).normalize().to_array();
    }
}

/// Changes a pose's translations so that each bone is at its place in the world.
pub(super) fn move_bones(
    skeleton: &Skeleton,
    pose: &mut [Transform],
    root: &Rigid,
    places: impl Iterator<Item = Vec3>,
) {
    let world_from_model = root.to_affine() * affine(&skeleton.placement());
    let mut world: Vec<Affine3A> = Vec::with_capacity(pose.len());
    for ((bone, parent), place) in pose.iter_mut().zip(skeleton.parents()).zip(places) {
        let world_from_parent = parent.map_or(world_from_model, |parent| world[parent]);
        let miss = place - world_from_parent.transform_point3(bone.translation.into());
        let step = world_from_parent.inverse().transform_vector3(miss);
        if miss.length() > ROUNDING && step.is_finite() {
            bone.translation = (Vec3::from(bone.translation) + step).into();
        }
        world.push(world_from_parent * affine(bone));
    }
}

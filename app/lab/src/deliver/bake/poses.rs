//! A take's drawn frames, as the local transforms that a clip holds.

use crate::take::{Frame, Take};
use glam::{Affine3A, Quat, Vec3};
use tonus_core::authoring::{Rigid, affine, world_from_bones};
use tonus_core::{Skeleton, Transform};

/// Metres. A bone this near its place is left as it is, so that a still track stays still.
pub(super) const ROUNDING: f32 = 1e-5;

pub(super) struct Poses {
    /// Per frame, relative to the character's root.
    pub poses: Vec<Vec<Transform>>,
    roots: Vec<Rigid>,
}

impl Poses {
    pub(super) fn of(take: &Take, times: &[f64]) -> Self {
        let mut frame = Frame::default();
        let sample = |&time: &f64| {
            take.frame(time, &mut frame);
            let mut pose = frame.drawn.local().to_vec();
            // A local transform cannot hold the shear below an unevenly scaled bone, but can still end in the right place.
            let places = frame.detail().bones.iter().map(|bone| Vec3::from(bone.translation));
            move_bones(&take.binding.skeleton, &mut pose, &frame.root, places);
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

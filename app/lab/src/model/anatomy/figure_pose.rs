//! Some captures lay every bone along one axis at rest, legs and all. Their anatomy is in their motion.

use crate::model::hierarchy::Hierarchy;
use glam::{Affine3A, Vec3};
use tonus_core::Transform;
use tonus_core::authoring::{Rigid, world_from_bones};
use tonus_formats::Rig;

/// A skeleton with fewer joints may be a simple chain.
pub(super) const BONES_OF_A_CHARACTER: usize = 12;
const SAMPLES: usize = 24;
/// Of the bones' length: how much lies along one axis in a suspect pose. A T-pose has about 0.65.
const IN_LINE: f32 = 0.75;
/// Of the bones' length: how much the motion holds turned back from the rest pose, if that is no pose. A leg is 0.25.
const TURNED_BACK: f32 = 0.18;

/// The pose that shows the rig's build, if its rest pose does not: the most outstretched moment of its first clip.
pub fn figure_pose(rig: &Rig) -> Option<Vec<Transform>> {
    let skeleton = &rig.skeleton;
    let is_bare = rig.meshes.is_empty() && skeleton.bone_count() >= BONES_OF_A_CHARACTER;
    let clip = rig.clips.iter().find(|clip| is_bare && !clip.tracks().is_empty())?;
    let (_, fork) =
        skeleton.links().filter(|&(bone, parent)| parent + 1 != bone).min_by_key(|link| link.1)?;
    // Below the first fork, and in its axes.
    let offsets = |pose: &[Transform]| -> Vec<Vec3> {
        let frames = frames_of(rig, pose);
        let links = skeleton.links().filter(|&(_, parent)| parent >= fork);
        links
            .map(|(bone, parent)| {
                frames[fork].rotation.inverse() * (frames[bone].position - frames[parent].position)
            })
            .collect()
    };
    let length = |offsets: &[Vec3]| offsets.iter().map(|offset| offset.length()).sum::<f32>();
    let rest = offsets(skeleton.rest_pose());
    if rest.iter().map(|offset| offset.abs()).sum::<Vec3>().max_element() < IN_LINE * length(&rest) {
        return None;
    }
    let is_unlike_rest = |pose: &Vec<Transform>| {
        let posed = offsets(pose);
        let is_back =
            |(rest, posed): &(&Vec3, &Vec3)| rest.dot(**posed) <= -0.5 * rest.length() * posed.length();
        rest.iter().zip(&posed).filter(is_back).map(|(_, posed)| posed.length()).sum::<f32>()
            > TURNED_BACK * length(&posed)
    };
    let pose_at = |sample: usize| {
        let mut pose = skeleton.rest_pose().to_vec();
        clip.sample(clip.duration() * sample as f32 / SAMPLES as f32, &mut pose);
        pose
    };
    let unlike: Vec<Vec<Transform>> = (0..SAMPLES).map(pose_at).filter(is_unlike_rest).collect();
    let stretch = |pose: &Vec<Transform>| {
        let frames = frames_of(rig, pose);
        frames[fork..].iter().map(|frame| frame.position.distance(frames[fork].position)).sum::<f32>()
    };
    let is_usual = 4 * unlike.len() >= 3 * SAMPLES;
    unlike.into_iter().filter(|_| is_usual).min_by(|a, b| stretch(b).total_cmp(&stretch(a)))
}

pub(super) fn frames_of(rig: &Rig, pose: &[Transform]) -> Vec<Rigid> {
    world_from_bones(&rig.skeleton, pose, &Transform::IDENTITY).iter().map(finite_frame).collect()
}

/// Nested scales can overflow; such a bone counts as being at the origin.
pub(super) fn finite_frame(matrix: &Affine3A) -> Rigid {
    let frame = Rigid::of(matrix);
    if frame.position.is_finite() && frame.rotation.is_finite() { frame } else { Rigid::IDENTITY }
}

//! Bends a take into a loop: it ends in the pose in which it begins, and moves into that pose as it moves out of it.

use super::poses::{Poses, move_bones};
use crate::take::{Frame, Take};
use glam::{Quat, Vec3};
use serde::Serialize;
use tonus_core::Transform;
use tonus_core::authoring::{Rigid, turn_vector, world_from_bones};

/// Seconds to each side of the seam over which its two velocities are brought together.
const SEAM_SECONDS: f64 = 0.1;
/// Metres at size 1. Keys that end this near their start are on the spot, and the loop must not creep.
const ON_THE_SPOT: f32 = 0.035;

/// The most that closing a loop changed any bone in the world, on any frame.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Bend {
    pub bend_mm: f32,
    pub bend_deg: f32,
}

/// From one local transform to another: in translation, rotation and scale.
#[derive(Clone, Copy)]
struct Step([Vec3; 3]);

impl Step {
    fn between(from: &Transform, to: &Transform) -> Self {
        let turn = turn_vector(Rigid::from(to).turn_from(&Rigid::from(from)));
        let apart = |from: [f32; 3], to: [f32; 3]| Vec3::from(to) - Vec3::from(from);
        Self([apart(from.translation, to.translation), turn, apart(from.scale, to.scale)])
    }

    fn apply(self, share: f32, bone: &mut Transform) {
        let [moved, turn, grown] = self.0.map(|part| part * share);
        bone.translation = (Vec3::from(bone.translation) + moved).into();
        bone.rotation = (Quat::from_scaled_axis(turn) * Quat::from_array(bone.rotation)).to_array();
        bone.scale = (Vec3::from(bone.scale) + grown).into();
    }
}

/// The root's path and the distance that the keys travel are kept. There are at least two frames, which `span`
/// these seconds of the take.
pub(super) fn close(take: &Take, sampled: &mut Poses, span: [f64; 2], frame_time: f64) -> Bend {
    let (poses, skeleton) = (&mut sampled.poses, &take.binding.skeleton);
    let (before, last) = (poses.clone(), poses.len() - 1);
    let seam_frames = ((SEAM_SECONDS / frame_time).round() as usize).max(2).min(last / 2);
    for (bone, ending) in ending(take, span, &poses[0]).iter().enumerate() {
        let gap = Step::between(&poses[last][bone], ending);
        for (frame, pose) in poses.iter_mut().enumerate() {
            let along = frame as f32 / last as f32;
            gap.apply(along * along * (3.0 - 2.0 * along), &mut pose[bone]);
        }
        let leaving = Step::between(&poses[0][bone], &poses[1][bone]);
        let arriving = Step::between(&poses[last - 1][bone], &poses[last][bone]);
        let kink = Step([0, 1, 2].map(|part| arriving.0[part] - leaving.0[part]));
        // Each side takes half of the kink at its first frame, and fades it out.
        let fade = |frame: usize| frame as f32 * (1.0 - frame as f32 / seam_frames as f32).powi(2);
        for frame in 1..seam_frames {
            for side in [frame, last - frame] {
                kink.apply(0.5 * fade(frame) / fade(1), &mut poses[side][bone]);
            }
        }
    }
    let mut bend = Bend::default();
    for (before, after) in before.iter().zip(poses.iter()) {
        let [before, after] =
            [before, after].map(|pose| world_from_bones(skeleton, pose, &Transform::IDENTITY));
        for (before, after) in before.iter().map(Rigid::of).zip(after.iter().map(Rigid::of)) {
            bend.bend_mm = bend.bend_mm.max(1000.0 * before.position.distance(after.position));
            bend.bend_deg = bend.bend_deg.max(before.angle_to(&after).to_degrees());
        }
    }
    bend
}

/// The first pose, as far along the floor as the keys travel. A bone that they leave behind stays there.
fn ending(take: &Take, span: [f64; 2], first: &[Transform]) -> Vec<Transform> {
    let [start, end] = span.map(|time| {
        let mut frame = Frame::default();
        take.frame(time, &mut frame);
        let from_root = frame.root.inverse();
        let bones = frame.detail().ghost_bones.iter();
        bones.map(|bone| from_root.point(bone.translation.into())).collect::<Vec<_>>()
    });
    let (skeleton, hips) = (&take.binding.skeleton, take.binding.bodies[0].bone);
    let (stride, mut pose) = ((end[hips] - start[hips]).with_y(0.0), first.to_vec());
    if stride.length() > ON_THE_SPOT * take.binding.size {
        let places = world_from_bones(skeleton, first, &Transform::IDENTITY).into_iter().enumerate();
        let places = places.map(|(bone, matrix)| {
            let moved = end[bone] - start[bone];
            let travels = take.binding.body_of(bone).is_some() || moved.distance(stride) < moved.length();
            Vec3::from(matrix.translation) + if travels { stride } else { Vec3::ZERO }
        });
        move_bones(skeleton, &mut pose, &Rigid::IDENTITY, places);
    }
    pose
}

//! The path of a clip's hips along the floor, without their sway.

use super::keys;
use super::retarget::Actor;
use crate::model::anatomy::Role;
use crate::model::hierarchy::Hierarchy;
use glam::{Mat3A, Vec3};
use tonus_core::{Clip, Transform};

/// Of the rig's size. Hips that stay this near an even, straight path are only swaying about it.
const SWAY: f32 = 0.05;
/// Of the rig's size. A loop that ends this near its start is on the spot, and must not creep.
const ON_THE_SPOT: f32 = 0.02;
/// Samples a second of a path that is not straight, and the most of them: an hour's worth.
const RATE: f32 = 60.0;
const MOST_SAMPLES: usize = 216_000;
/// Samples averaged to each side: half a second in all, which is about one footstep.
const SMOOTHING: isize = 15;

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Travel {
    /// Metres from where the untrimmed clip starts, evenly spaced over the trimmed one. Empty for no travel.
    path: Vec<Vec3>,
    /// The bones that move the whole character between them, each with its parent's axes from the world's.
    carriers: Vec<(usize, Mat3A)>,
}

impl Travel {
    /// Only the distance from the first pose to the last.
    pub(super) fn straight(actor: &Actor, clip: &Clip, [start, end]: [f32; 2]) -> Self {
        let stride = hips_at(actor, clip, end) - hips_at(actor, clip, start);
        if stride.length() <= ON_THE_SPOT * actor.size {
            return Self::default();
        }
        Self { path: vec![Vec3::ZERO, stride], carriers: carriers(actor, clip) }
    }

    /// `lead_in` is when the untrimmed motion starts.
    pub(super) fn of(actor: &Actor, clip: &Clip, [start, end]: [f32; 2], lead_in: f32, looped: bool) -> Self {
        let origin = hips_at(actor, clip, lead_in);
        let hips = |share: f32| hips_at(actor, clip, start + (end - start) * share) - origin;
        Self { carriers: carriers(actor, clip), ..Self::along(hips, end - start, actor.size, looped) }
    }

    /// Only the path. `hips` gives their place on the floor, a share of the way through `seconds`.
    pub(crate) fn along(hips: impl Fn(f32) -> Vec3, seconds: f32, size: f32, looped: bool) -> Self {
        let gaps = ((seconds * RATE).ceil() as usize).clamp(1, MOST_SAMPLES);
        let share = |sample: usize| sample as f32 / gaps as f32;
        let hips: Vec<Vec3> = (0..=gaps).map(|sample| hips(share(sample))).collect();
        let (first, last) = (hips[0], hips[gaps]);
        let only_sways =
            (0..=gaps).all(|sample| hips[sample].distance(first.lerp(last, share(sample))) <= SWAY * size);
        let path = if only_sways { vec![first, last] } else { smoothed(&hips, looped) };
        Self { path, carriers: Vec::new() }
    }

    /// The point `share` of the way through the trimmed clip.
    pub(crate) fn at(&self, share: f32) -> Vec3 {
        let Some(gaps) = self.path.len().checked_sub(1) else { return Vec3::ZERO };
        let gap = ((share * gaps as f32) as usize).min(gaps - 1);
        self.path[gap].lerp(self.path[gap + 1], share * gaps as f32 - gap as f32)
    }

    /// How far one cycle goes.
    pub(super) fn stride(&self) -> Vec3 {
        self.at(1.0) - self.at(0.0)
    }

    /// Moves a posed character by `offset` metres.
    pub(super) fn shift(&self, pose: &mut [Transform], offset: Vec3) {
        for &(bone, parent_from_world) in &self.carriers {
            if let Some(bone) = pose.get_mut(bone) {
                bone.translation = (Vec3::from(bone.translation) + parent_from_world * offset).into();
            }
        }
    }
}

fn hips(actor: &Actor) -> usize {
    actor.find(Role::Hips).unwrap_or(0)
}

fn hips_at(actor: &Actor, clip: &Clip, time: f32) -> Vec3 {
    let pose = keys::pose_at(clip, &actor.skeleton, time);
    Vec3::from(actor.matrix(hips(actor), &pose).translation).with_y(0.0)
}

/// A moving average. Beyond its ends a loop goes on, and another clip is mirrored, so that its ends stay put.
fn smoothed(path: &[Vec3], looped: bool) -> Vec<Vec3> {
    let gaps = path.len() as isize - 1;
    let at = |sample: isize| path[sample.clamp(0, gaps) as usize];
    let extended = |sample: isize| match sample.clamp(0, gaps) {
        _ if looped => at(sample.rem_euclid(gaps)) + (at(gaps) - at(0)) * sample.div_euclid(gaps) as f32,
        end => 2.0 * at(end) - at(2 * end - sample),
    };
    let mean = |middle: isize| {
        (middle - SMOOTHING..=middle + SMOOTHING).map(extended).sum::<Vec3>() / (2 * SMOOTHING + 1) as f32
    };
    (0..=gaps).map(mean).collect()
}

/// Everything that hangs from the bones above the hips that the clip leaves still. Those stay on the root, and feet
/// that are not children of the hips come along.
fn carriers(actor: &Actor, clip: &Clip) -> Vec<(usize, Mat3A)> {
    let pose = keys::pose_at(clip, &actor.skeleton, 0.0);
    let above: Vec<usize> = actor.lineage(hips(actor)).skip(1).collect();
    let is_still = |bone: &&usize| {
        clip.tracks().iter().all(|track| track.bone != **bone || keys::holds(&track.keys, &pose[**bone]))
    };
    let still: Vec<usize> = above.iter().rev().take_while(is_still).copied().collect();
    let hanging = actor.parents().iter().enumerate().filter(|(bone, parent)| {
        !still.contains(bone) && parent.is_none_or(|parent| still.contains(&parent))
    });
    let with_axes = hanging.map(|(bone, parent)| {
        let world_from_parent = parent.map_or(actor.world_from_model(), |parent| actor.matrix(parent, &pose));
        (bone, world_from_parent.matrix3.inverse())
    });
    with_axes.filter(|(_, axes)| axes.is_finite()).collect()
}

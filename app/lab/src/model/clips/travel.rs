//! The path of a clip's hips along the floor, and their heading, without their sway.

use super::keys;
use super::retarget::Actor;
use crate::model::anatomy::Role;
use crate::model::hierarchy::Hierarchy;
use glam::{Affine3A, Quat, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};
use tonus_core::authoring::Rigid;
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
/// Radians: the least that is a turn, and how far hips sway about an even one.
const LEAST_TURN: f32 = 0.17;
const TURN_SWAY: f32 = 0.26;

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Travel {
    /// Metres from where the untrimmed clip starts, evenly spaced over the trimmed one. Empty for no travel.
    path: Vec<Vec3>,
    /// Radians about the vertical since the trimmed clip's start, as X, and spaced likewise. Empty for no turning.
    headings: Vec<Vec3>,
    /// Where on the floor the hips are when `path` is 0.
    origin: Vec3,
    /// The bones that move the whole character between them, each with its parent's place in the world.
    carriers: Vec<(usize, Affine3A)>,
}

impl Travel {
    /// Only the distance from the first pose to the last.
    pub(super) fn straight(actor: &Actor, clip: &Clip, [start, end]: [f32; 2]) -> Self {
        let stride = hips_at(actor, clip, end) - hips_at(actor, clip, start);
        if stride.length() <= ON_THE_SPOT * actor.size {
            return Self::default();
        }
        Self { path: vec![Vec3::ZERO, stride], carriers: carriers(actor, clip), ..Self::default() }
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
        Self { path, ..Self::default() }
    }

    pub(super) fn add_turning(&mut self, actor: &Actor, clip: &Clip, [start, end]: [f32; 2], looped: bool) {
        let hips_at_share = |share: f32| {
            let pose = keys::pose_at(clip, &actor.skeleton, start + (end - start) * share);
            Rigid::of(&actor.matrix(hips(actor), &pose)).rotation
        };
        self.turn_with(hips_at_share, end - start, looped);
        (self.origin, self.carriers) = (hips_at(actor, clip, start) - self.at(0.0), carriers(actor, clip));
    }

    /// Only the heading. `hips` gives their rotation, a share of the way through `seconds`.
    pub(crate) fn turn_with(&mut self, hips: impl Fn(f32) -> Quat, seconds: f32, looped: bool) {
        let gaps = ((seconds * RATE).ceil() as usize).clamp(1, MOST_SAMPLES);
        let share = |sample: usize| sample as f32 / gaps as f32;
        let (mut turned, mut last) = (0.0, hips(0.0));
        // Step by step, which holds through rolls and cartwheels.
        let step = |sample: usize| {
            let now = hips(share(sample));
            let change = now * std::mem::replace(&mut last, now).inverse();
            turned += 2.0 * libm::atan2f(change.y * change.w.signum(), change.w.abs());
            Vec3::X * turned
        };
        let headings: Vec<Vec3> = (0..=gaps).map(step).collect();
        let sway =
            (0..=gaps).map(|sample| (headings[sample].x - turned * share(sample)).abs()).fold(0.0, f32::max);
        // A whole spin on a straight path is a move, and so is a twist that comes back.
        let is_straight = self.path.len() <= 2;
        let net = if is_straight { turned - (turned / TAU).round() * TAU } else { turned };
        if net.abs() >= LEAST_TURN || !is_straight && sway >= FRAC_PI_2 {
            self.headings = if sway <= TURN_SWAY {
                vec![Vec3::ZERO, headings[gaps]]
            } else {
                smoothed(&headings, looped)
            };
        }
    }

    /// The point `share` of the way through the trimmed clip.
    pub(crate) fn at(&self, share: f32) -> Vec3 {
        between(&self.path, share)
    }

    /// The turn by then.
    pub(crate) fn heading(&self, share: f32) -> f32 {
        (between(&self.headings, share) - between(&self.headings, 0.0)).x
    }

    /// What takes the character from the start of the trimmed clip to there.
    pub(super) fn since_start(&self, share: f32) -> Rigid {
        Rigid::new(self.at(share) - self.at(0.0), Quat::IDENTITY)
            * turn_about(self.origin, self.heading(share))
    }

    /// What takes it from there back to its spot.
    pub(super) fn undone(&self, share: f32) -> Rigid {
        turn_about(self.origin, -self.heading(share)) * Rigid::new(-self.at(share), Quat::IDENTITY)
    }

    /// Where so many whole cycles take it.
    pub(super) fn after(&self, cycles: f32) -> Rigid {
        let (stride, half) = (self.at(1.0) - self.at(0.0), self.heading(1.0) / 2.0);
        // Each cycle is a chord of one circle.
        let sine = libm::sinf(half);
        let chords = if sine.abs() < 1e-4 { cycles } else { libm::sinf(cycles * half) / sine };
        let way = Quat::from_rotation_y((cycles - 1.0) * half) * stride * chords;
        Rigid::new(way, Quat::IDENTITY) * turn_about(self.origin, 2.0 * half * cycles)
    }

    /// Moves a posed character in the world.
    pub(super) fn shift(&self, pose: &mut [Transform], shift: Rigid) {
        for &(bone, world_from_parent) in &self.carriers {
            let Some(bone) = pose.get_mut(bone) else { continue };
            if shift.rotation == Quat::IDENTITY {
                bone.translation = (Vec3::from(bone.translation)
                    + world_from_parent.matrix3.inverse() * shift.position)
                    .into();
            } else {
                let local = Rigid::of(&(world_from_parent.inverse() * shift.to_affine() * world_from_parent));
                bone.translation = local.point(bone.translation.into()).into();
                bone.rotation = (local.rotation * Quat::from_array(bone.rotation)).normalize().to_array();
            }
        }
    }
}

/// About the vertical through a point.
pub(crate) fn turn_about(point: Vec3, angle: f32) -> Rigid {
    let turn = Quat::from_rotation_y(angle);
    if angle == 0.0 { Rigid::IDENTITY } else { Rigid::new(point - turn * point, turn) }
}

/// A `share` of the way along evenly spaced samples.
fn between(samples: &[Vec3], share: f32) -> Vec3 {
    let Some(gaps) = samples.len().checked_sub(1) else { return Vec3::ZERO };
    let gap = ((share * gaps as f32) as usize).min(gaps - 1);
    samples[gap].lerp(samples[gap + 1], share * gaps as f32 - gap as f32)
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
fn carriers(actor: &Actor, clip: &Clip) -> Vec<(usize, Affine3A)> {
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
        (bone, world_from_parent)
    });
    with_axes.filter(|(_, place)| place.inverse().is_finite()).collect()
}

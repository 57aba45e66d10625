//! The endless floor, which gives way to a clip that is keyed below it.

use crate::model::clips::Motion;
use crate::model::profiles::feet;
use crate::model::scenario::Action;
use crate::take::Shot;
use glam::{Affine3A, Vec3};
use tonus_core::authoring::{Binding, Rigid, rest_from_bones, world_from_bones};

/// Poses a second in which a clip is searched for a reason to give way, and the most in any one search.
const SEARCH_RATE: f64 = 15.0;
const MOST_POSES: f64 = 3600.0;
/// Metres at size 1 by which a joint is below the floor in a swim or a flight: in a loop, and in any other clip,
/// which may be a death that flings a hand through it.
const SUNK_JOINT: [f32; 2] = [0.18, 0.4];
/// Metres at size 1. A floor that would lift a clip by more than the first lifts it by the second, and the rest of
/// a big head or a barrel sinks in as it was keyed.
const MOST_LIFT: [f32; 2] = [0.2, 0.15];
/// Metres at size 1 for the middle of a foot, which a stride may key a little way in.
const SUNK_FOOT: f32 = 0.07;
/// The share of its height at rest above which the root body is not lying down.
const UPRIGHT: f32 = 0.5;
/// The share by which a root's scale must differ from its rest pose's for its shapes not to fit.
const SCALED: f32 = 0.02;

/// Metres at size 1 by which the floor is drawn below a level, whose own would flicker against it.
const UNDER_LEVELS: f32 = 0.004;

/// Heights in metres: 0, or below it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Floor {
    /// Where shapes meet it.
    pub solid: f32,
    /// Where it is drawn: at 0 if only shapes are too deep, as when a clip scales the root and they keep their size.
    pub seen: f32,
}

impl Shot {
    /// The floor, lowered as far as the levels or the clips need.
    pub(super) fn floor_for(&self, binding: &Binding) -> Floor {
        if let Some(bounds) = self.levels.bounds().filter(|_| self.stage.is_none()) {
            let lowest = bounds.mins.y.min(0.0);
            return Floor { solid: lowest, seen: lowest - UNDER_LEVELS * binding.size };
        }
        let has_plain_floor = self.stage.is_none() && self.footing.is_none();
        let follows_clips = self.release.is_none() && self.scenario.balance.is_none();
        if !(self.scenario.floor_gives_way && has_plain_floor && follows_clips) {
            return Floor::default();
        }
        let later = self.cues.iter().filter_map(|cue| match &cue.action {
            Action::Play { clip, .. } => self.library.motion(Some(clip)).ok(),
            _ => None,
        });
        let floors = later.chain([self.motion.clone()]).map(|motion| self.floor_under(binding, &motion));
        floors.fold(Floor::default(), |a, b| Floor { solid: a.solid.min(b.solid), seen: a.seen.min(b.seen) })
    }

    fn floor_under(&self, binding: &Binding, motion: &Motion) -> Floor {
        let (root, feet, size) = (&binding.bodies[0], feet(self.ragdoll()), binding.size);
        let rest = rest_from_bones(&binding.skeleton)[root.bone];
        let scale =
            |bone: &Affine3A| Vec3::from(Vec3::AXES.map(|axis| bone.transform_vector3(axis).length()));
        let lowest = |frames: &[Rigid]| {
            let bodies = binding.bodies.iter().zip(frames);
            bodies.map(|(body, frame)| body.deepest_point(frame, Vec3::Y).y).fold(0.0, f32::min)
        };
        let (mut is_sunk, mut is_scaled, mut is_deep) = (false, false, false);
        // Per pose: whether it is upright with a foot under the floor, as in treading water.
        let mut wades = Vec::new();
        for (root_bone, frames) in keyed(binding, motion, SEARCH_RATE) {
            let middle = |body: usize| frames[body].point(binding.bodies[body].center).y;
            let is_upright = frames[0].position.y > UPRIGHT * rest.translation.y;
            is_sunk |= middle(0) < 0.0
                || frames
                    .iter()
                    .any(|frame| frame.position.y < -SUNK_JOINT[usize::from(!motion.is_loop())] * size);
            wades.push(is_upright && feet.iter().any(|&foot| middle(foot) < -SUNK_FOOT * size));
            is_deep |= lowest(&frames) < -MOST_LIFT[0] * size;
            is_scaled |= (scale(&root_bone) / scale(&rest) - 1.0).abs().max_element() > SCALED;
        }
        // A jump in place points its toes through the floor too, but it starts or ends on it.
        is_sunk |= match wades[..] {
            [first, .., last] if !motion.is_loop() => first && last,
            _ => wades.contains(&true),
        };
        // A loose character falls on the floor that is seen.
        if !is_sunk && (!(is_scaled || is_deep) || self.is_loose(self.profile.as_deref())) {
            return Floor::default();
        }
        let solid =
            keyed(binding, motion, self.step_hz()).map(|(_, frames)| lowest(&frames)).fold(0.0, f32::min);
        if !is_sunk && !is_scaled {
            return Floor { solid: (solid + MOST_LIFT[1] * size).min(0.0), seen: 0.0 };
        }
        let is_under =
            |(_, frames): (Affine3A, Vec<Rigid>)| frames.iter().any(|it| it.position.y < -SUNK_FOOT * size);
        let is_seen = !is_scaled || keyed(binding, motion, SEARCH_RATE).any(is_under);
        Floor { solid, seen: if is_seen { solid } else { 0.0 } }
    }
}

/// The root body's bone and all the bodies, in `rate` poses a second of a clip.
fn keyed(binding: &Binding, motion: &Motion, rate: f64) -> impl Iterator<Item = (Affine3A, Vec<Rigid>)> {
    let duration = f64::from(motion.duration());
    let interval = rate.recip().max(duration / MOST_POSES);
    (0..=(duration / interval).ceil() as usize).map(move |sample| {
        let (mut pose, mut frames) = (binding.skeleton.rest_pose().to_vec(), Vec::new());
        let root = motion.sample((sample as f64 * interval).min(duration), &mut pose);
        let bones = world_from_bones(&binding.skeleton, &pose, &root);
        binding.place_bodies(&bones, &mut frames);
        (bones[binding.bodies[0].bone], frames)
    })
}

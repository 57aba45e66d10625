//! Questions about a clip's keys.

use glam::{Quat, Vec3};
use itertools::Itertools;
use tonus_core::{Clip, Curve, Interpolation, Keys, Skeleton, Transform};

/// A key this near another, as a share of its size or of 1, is the same key but for an exporter's rounding.
const ROUNDING: f32 = 1e-4;
/// Samples a second where keys are sparser, since baking is linear between its samples.
const BAKE_RATE: f32 = 60.0;
/// Seconds. Keys nearer than this share a sample, and a step takes a little longer than this.
const FINEST_GAP: f32 = 1.0 / 500.0;
/// An hour at [`BAKE_RATE`]. A longer clip is sampled more coarsely.
const MOST_FILLED_SAMPLES: f32 = 216_000.0;

pub(super) fn times(keys: &Keys) -> (&[f32], Interpolation) {
    match keys {
        Keys::Translation(curve) | Keys::Scale(curve) => (curve.times(), curve.interpolation()),
        Keys::Rotation(curve) => (curve.times(), curve.interpolation()),
    }
}

/// Frames a second, if the fullest track's keys are whole frames apart at a usual rate, and some are neighbours.
pub(super) fn rate(clip: &Clip) -> Option<f64> {
    /// Of a frame: under half of what tells 24 from 25.
    const OFF_FRAME: f32 = 0.015;
    let times = clip.tracks().iter().map(|track| times(&track.keys).0).max_by_key(|times| times.len())?;
    let fits = |rate: &f32| {
        let mut gaps = times.windows(2).map(|pair| (pair[1] - pair[0]) * rate);
        // An exporter may cut the last gap short.
        gaps.next_back();
        gaps.clone().all(|gap| (gap - gap.round()).abs() < OFF_FRAME) && gaps.any(|gap| gap.round() == 1.0)
    };
    [24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 100.0, 120.0].into_iter().find(fits).map(f64::from)
}

/// Whether a track never leaves its value in `pose`.
pub(super) fn holds(keys: &Keys, pose: &Transform) -> bool {
    fn stays<const N: usize>(curve: &Curve<N>, at: [f32; N]) -> bool {
        let allowed = ROUNDING * at.iter().fold(1.0, |size, part| part.abs().max(size));
        let is_tangent = |index: usize| curve.interpolation() == Interpolation::Cubic && index % 3 != 1;
        curve.values().iter().enumerate().all(|(index, value)| {
            let expected = if is_tangent(index) { [0.0; N] } else { at };
            value.iter().zip(expected).all(|(part, expected)| (part - expected).abs() <= allowed)
        })
    }
    match keys {
        Keys::Translation(curve) => stays(curve, pose.translation),
        Keys::Scale(curve) => stays(curve, pose.scale),
        Keys::Rotation(curve) => stays(curve, pose.rotation) || stays(curve, pose.rotation.map(|part| -part)),
    }
}

pub(super) fn holds_rest(clip: &Clip, skeleton: &Skeleton) -> bool {
    clip.tracks().iter().all(|track| holds(&track.keys, &skeleton.rest_pose()[track.bone]))
}

pub(super) fn pose_at(clip: &Clip, skeleton: &Skeleton, time: f32) -> Vec<Transform> {
    let mut pose = skeleton.rest_pose().to_vec();
    clip.sample(time, &mut pose);
    pose
}

/// Each bone's turn from one pose to another, in radians.
pub(super) fn turns<'a>(from: &'a [Transform], to: &'a [Transform]) -> impl Iterator<Item = f32> + 'a {
    let rotation = |bone: &Transform| Quat::from_array(bone.rotation);
    from.iter().zip(to).map(move |(from, to)| rotation(from).angle_between(rotation(to)))
}

/// When the motion starts: at 0, or at the second frame if the first is a T-pose that a converter put before a
/// capture. Such a frame is nearer to the rest pose than the next, and is left with a jump that no body could make.
pub(super) fn lead_in(clip: &Clip, skeleton: &Skeleton) -> f32 {
    /// Seconds: captures have a key on every frame, at 24 frames a second or more.
    const LONGEST_FRAME: f32 = 0.042;
    const FEWEST_FRAMES: usize = 8;
    /// Radians that some joint jumps, and how many times further than in the next frame they all go.
    const JUMP: (f32, f32) = (0.5, 5.0);
    let densest = clip.tracks().iter().map(|track| times(&track.keys)).max_by_key(|(times, _)| times.len());
    let Some((times, Interpolation::Linear)) = densest else { return 0.0 };
    if times.len() < FEWEST_FRAMES || times[2] - times[0] > 2.0 * LONGEST_FRAME {
        return 0.0;
    }
    let [first, second, third] = [0, 1, 2].map(|frame| pose_at(clip, skeleton, times[frame]));
    let total = |from, to| turns(from, to).sum::<f32>();
    let is_added = turns(&first, &second).any(|turn| turn > JUMP.0)
        && total(&first, &second) > JUMP.1 * total(&second, &third)
        && total(skeleton.rest_pose(), &first) < 0.5 * total(skeleton.rest_pose(), &second);
    if is_added { times[1] } else { 0.0 }
}

/// When to sample a clip so that straight lines between the samples follow it: at its keys, just before its steps,
/// and evenly across long gaps.
pub(super) fn bake_times(clip: &Clip) -> Vec<f32> {
    let mut keyed = vec![0.0, clip.duration()];
    for (times, interpolation) in clip.tracks().iter().map(|track| times(&track.keys)).dedup() {
        keyed.extend(times);
        if interpolation == Interpolation::Step {
            keyed.extend(times.iter().map(|time| time - 1.5 * FINEST_GAP));
        }
    }
    keyed.retain(|time| (0.0..=clip.duration()).contains(time));
    keyed.sort_by(f32::total_cmp);
    keyed.dedup_by(|later, earlier| *later - *earlier < FINEST_GAP);
    let rate = BAKE_RATE.min(MOST_FILLED_SAMPLES / clip.duration());
    let filled = keyed.windows(2).flat_map(|gap| {
        let parts = ((gap[1] - gap[0]) * rate).round().max(1.0);
        (0..parts as usize).map(move |part| (gap[0] + (gap[1] - gap[0]) * part as f32 / parts).min(gap[1]))
    });
    filled.chain([clip.duration()]).collect()
}

/// A curve with every value, and every tangent, put through a linear map.
pub(super) fn mapped(curve: &Curve<3>, map: impl Fn(Vec3) -> Vec3) -> Option<Curve<3>> {
    let values = curve.values().iter().map(|&value| map(value.into()).into()).collect();
    Curve::new(curve.interpolation(), curve.times().to_vec(), values).ok()
}

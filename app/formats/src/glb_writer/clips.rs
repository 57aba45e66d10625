//! Clips as glTF animations.

use super::binary::Binary;
use super::tree::push;
use crate::hierarchy::unit_rotation;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::convert::identity;
use tonus_core::{Clip, Curve, Interpolation, Keys, Skeleton, Track};

pub(super) fn write(clip: &Clip, skeleton: &Skeleton, binary: &mut Binary) -> Value {
    // Of two tracks on one property the later wins, and glTF allows only one.
    let mut seen = HashSet::new();
    let is_last = |track: &&Track| seen.insert((track.bone, std::mem::discriminant(&track.keys)));
    let tracks: Vec<_> = clip.tracks().iter().rev().filter(is_last).collect();
    let reaches_end = tracks.iter().any(|track| match &track.keys {
        Keys::Translation(curve) | Keys::Scale(curve) => curve.times().last() >= Some(&clip.duration()),
        Keys::Rotation(curve) => curve.times().last() >= Some(&clip.duration()),
    });
    // A glTF animation lasts until its last key.
    let hold_until = if reaches_end { 0.0 } else { clip.duration() };
    let mut animation = json!({"name": clip.name(), "channels": [], "samplers": []});
    for track in tracks.iter().rev() {
        let (path, sampler) = match &track.keys {
            Keys::Translation(curve) => ("translation", sampler(curve, hold_until, identity, binary)),
            Keys::Rotation(curve) => ("rotation", sampler(curve, hold_until, unit_rotation, binary)),
            Keys::Scale(curve) => ("scale", sampler(curve, hold_until, identity, binary)),
        };
        add_channel(&mut animation, sampler, json!({"node": track.bone, "path": path}));
    }
    // It also needs a channel, so a clip that moves nothing holds the first bone at rest.
    if let ([], Some(rest)) = (&tracks[..], skeleton.rest_pose().first()) {
        let sampler = json!({"input": binary.times(&[clip.duration()]), "output": binary.floats(&[rest.translation], None)});
        add_channel(&mut animation, sampler, json!({"node": 0, "path": "translation"}));
    }
    animation
}

pub(super) fn add_channel(animation: &mut Value, sampler: Value, target: Value) {
    let sampler = push(animation, "samplers", sampler);
    push(animation, "channels", json!({"sampler": sampler, "target": target}));
}

fn sampler<const N: usize>(
    curve: &Curve<N>,
    hold_until: f32,
    tidy: fn([f32; N]) -> [f32; N],
    binary: &mut Binary,
) -> Value {
    let (mut times, mut values) = (curve.times().to_vec(), curve.values().to_vec());
    let is_cubic = curve.interpolation() == Interpolation::Cubic;
    // A spline's values lie between its tangents.
    let (first, step) = if is_cubic { (1, 3) } else { (0, 1) };
    values.iter_mut().skip(first).step_by(step).for_each(|value| *value = tidy(*value));
    // A spline needs two keys.
    if times.last() < Some(&hold_until) || (is_cubic && times.len() == 1) {
        times.push(hold_until);
        let last = values.len() - 1;
        if is_cubic {
            values[last] = [0.0; N];
            values.extend([[0.0; N], values[last - 1], [0.0; N]]);
        } else {
            values.push(values[last]);
        }
    }
    let interpolation = name_of(curve.interpolation());
    json!({"input": input(times, binary), "output": binary.floats(&values, None), "interpolation": interpolation})
}

/// The accessor of a sampler's times, which must start at 0 or later and strictly increase.
pub(super) fn input(mut times: Vec<f32>, binary: &mut Binary) -> usize {
    let mut earliest = 0.0f32;
    for time in &mut times {
        *time = time.max(earliest);
        earliest = time.next_up().max(f32::MIN_POSITIVE);
    }
    binary.times(&times)
}

pub(super) fn name_of(interpolation: Interpolation) -> &'static str {
    match interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Cubic => "CUBICSPLINE",
        _ => "LINEAR",
    }
}

//! Turns a function of time into a clip.

use super::Posture;
use glam::Quat;
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};

const KEYS_PER_SECOND: f32 = 60.0;

/// Bakes a function of seconds.
pub(crate) fn bake_once<'a>(name: &str, seconds: f32, posture: impl Fn(f32) -> Posture<'a>) -> Clip {
    bake(name, seconds, |key, _| posture(key as f32 / KEYS_PER_SECOND))
}

/// Bakes a function of phase, from 0 to 1. The last key is the first again.
pub(crate) fn bake_loop<'a>(name: &str, seconds: f32, posture: impl Fn(f32) -> Posture<'a>) -> Clip {
    bake(name, seconds, |key, spans| posture((key % spans) as f32 / spans as f32))
}

fn bake<'a>(name: &str, seconds: f32, posture: impl Fn(usize, usize) -> Posture<'a>) -> Clip {
    let spans = (seconds * KEYS_PER_SECOND).round() as usize;
    let frames: Vec<Posture> = (0..=spans).map(|key| posture(key, spans)).collect();
    let travel = Keys::Translation(curve(frames.iter().map(|frame| frame.hips.to_array()).collect()));
    let mut tracks = vec![Track { bone: Posture::HIPS, keys: travel }];
    for bone in Posture::HIPS..frames[0].rotations.len() {
        // Neighbouring keys keep the same sign, for players that do not turn the short way.
        let rotations = frames.iter().scan(Quat::IDENTITY, |previous, frame| {
            let rotation = frame.rotations[bone];
            *previous = if previous.dot(rotation) < 0.0 { -rotation } else { rotation };
            Some(previous.to_array())
        });
        tracks.push(Track { bone, keys: Keys::Rotation(curve(rotations.collect())) });
    }
    Clip::new(name, spans as f32 / KEYS_PER_SECOND, tracks)
}

fn curve<const N: usize>(mut values: Vec<[f32; N]>) -> Curve<N> {
    if values.iter().all(|value| *value == values[0]) {
        values.truncate(1);
    }
    let times = (0..values.len()).map(|key| key as f32 / KEYS_PER_SECOND).collect();
    Curve::new(Interpolation::Linear, times, values).expect("generated keys are finite and in order")
}

//! Plays the tracks that Tonus does not simulate as a take plays their clips: trimmed, looped and cross-faded.

use super::playlist::Playlist;
use crate::model::clips::Motion;
use glam::Quat;
use tonus_core::Interpolation;
use tonus_formats::{Kind, OtherKeys};

/// Seconds that a cut from one pass to the next takes, since two keys cannot share a time.
const CUT: f64 = 1e-3;
/// Seconds past a step's key at which it is read, so that rounding cannot give the key before.
const PAST_A_STEP: f64 = 1e-4;
/// A track that would get more keys than this for each frame of the take gets one a frame.
const MOST_KEYS_PER_FRAME: usize = 16;

/// One property over a take.
pub(super) struct Retiming<'a, KeysOf> {
    pub playlist: &'a Playlist,
    /// The take's frames, in seconds.
    pub frames: &'a [f32],
    /// Its track in a clip, if that has one.
    pub keys_of: KeysOf,
    /// Any track of it.
    pub like: &'a OtherKeys,
    /// Its value under a clip that has none.
    pub rest: Vec<f32>,
}

impl<'a, KeysOf: Fn(&Motion) -> Option<&'a OtherKeys>> Retiming<'a, KeysOf> {
    /// Linear keys and steps come out exact; splines and fades get a key on every frame.
    pub(super) fn keys(&self, is_closed: bool) -> OtherKeys {
        let mut tracks = self.playlist.motions().filter_map(&self.keys_of);
        let is_stepped =
            self.like.kind == Kind::Switch || tracks.all(|it| it.interpolation == Interpolation::Step);
        let times = self.times(is_stepped);
        let mut values: Vec<Vec<f32>> = times.iter().map(|&time| self.at(time)).collect();
        if is_closed && !is_stepped {
            close(self.like.kind, &times, &mut values);
        }
        let is_needed = |&key: &usize| {
            let differs = |other: usize| values.get(other).is_some_and(|other| *other != values[key]);
            key == 0 || differs(key - 1) || (!is_stepped && differs(key + 1))
        };
        let needed: Vec<usize> = (0..times.len()).filter(is_needed).collect();
        OtherKeys {
            interpolation: if is_stepped { Interpolation::Step } else { Interpolation::Linear },
            times: needed.iter().map(|&key| times[key] as f32).collect(),
            values: needed.iter().flat_map(|&key| &values[key]).copied().collect(),
            ..*self.like
        }
    }

    fn at(&self, time: f64) -> Vec<f32> {
        let read = |(motion, time, share): (&Motion, f64, f32)| match (self.keys_of)(motion) {
            Some(keys) if keys.interpolation == Interpolation::Step => {
                (keys.at((time + PAST_A_STEP) as f32), share)
            }
            Some(keys) => (keys.at(time as f32), share),
            None => (self.rest.clone(), share),
        };
        let mut clips = self.playlist.mix_at(time).into_iter().map(read);
        let (oldest, _) = clips.next().unwrap_or_default();
        clips.fold(oldest, |earlier, (own, share)| self.like.kind.between(&earlier, &own, share))
    }

    /// In order, and still distinct in single precision.
    fn times(&self, is_stepped: bool) -> Vec<f64> {
        let frames = || self.frames.iter().map(|&time| f64::from(time));
        let seconds = frames().next_back().unwrap_or(0.0);
        let is_curved = |time: &f64| {
            let mix = self.playlist.mix_at(*time);
            let is_cubic = |keys: &OtherKeys| keys.interpolation == Interpolation::Cubic;
            mix.len() > 1 || mix.iter().any(|(motion, ..)| (self.keys_of)(motion).is_some_and(is_cubic))
        };
        let mut times = vec![0.0, seconds];
        for (number, pass) in self.playlist.passes().iter().enumerate() {
            times.extend([pass.start, pass.end]);
            times.extend((number > 0).then_some(pass.start + CUT));
            let Some(keys) = (self.keys_of)(pass.motion) else { continue };
            let first = keys.times.partition_point(|&time| pass.time_of(time.into()) <= pass.start);
            let within = keys.times[first..].iter().map(|&time| pass.time_of(time.into()));
            for time in within.take_while(|time| *time <= pass.end) {
                let is_cut =
                    times.last() == Some(&time) || (keys.interpolation == Interpolation::Step && !is_stepped);
                times.extend(is_cut.then_some(time - CUT));
                times.push(time);
            }
            if times.len() > MOST_KEYS_PER_FRAME * self.frames.len().max(100) {
                return frames().collect();
            }
        }
        // A frame to each side, so that a fade has its ends.
        for pair in self.frames.windows(2).map(|pair| [pair[0], pair[1]].map(f64::from)) {
            times.extend(pair.iter().filter(|_| pair.iter().any(is_curved)));
        }
        times.retain(|time| (0.0..=seconds).contains(time));
        times.sort_by(f64::total_cmp);
        times.dedup_by_key(|time| *time as f32);
        times
    }
}

/// Spreads the gap between the last value and the first over the take. A place may travel, and is left as it is.
fn close(kind: Kind, times: &[f64], values: &mut [Vec<f32>]) {
    let (Some(first), Some(last)) = (values.first().cloned(), values.last().cloned()) else { return };
    if kind == Kind::Place || first == last {
        return;
    }
    for (time, value) in times.iter().zip(values) {
        let share = (time / times[times.len() - 1]) as f32;
        if kind == Kind::Rotation {
            let [first, last, own] = [&first, &last, &*value].map(|it| Quat::from_slice(it));
            *value =
                (Quat::IDENTITY.slerp((first * last.inverse()).normalize(), share) * own).to_array().into();
        } else {
            for (part, (first, last)) in value.iter_mut().zip(first.iter().zip(&last)) {
                *part += share * (first - last);
            }
        }
    }
}

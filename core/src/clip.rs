//! Keyframed motion and its sampler. A game with its own animation system needs none of this.

use crate::math::slerp;
use crate::{Error, Transform};
use glam::Quat;

/// How a curve passes between its keys, as in glTF.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each key holds until the next.
    Step,
    /// Straight lines; rotations turn the short way at an even pace.
    Linear,
    /// Hermite splines. Each key has three values: in-tangent, value and out-tangent, the tangents per second.
    Cubic,
}

/// Keys of `N` numbers each. It holds its first and last value beyond its ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve<const N: usize> {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<[f32; N]>,
    /// Whether it never leaves its first value, as most tracks of an exported clip do not.
    is_constant: bool,
}

impl<const N: usize> Curve<N> {
    /// Builds a curve from key times in seconds.
    ///
    /// # Errors
    /// If there are no keys, the counts differ, a number is not finite or time runs backward.
    pub fn new(interpolation: Interpolation, times: Vec<f32>, values: Vec<[f32; N]>) -> Result<Self, Error> {
        let per_key = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let reason = format_args!("{} key times do not match {} values", times.len(), values.len());
        Error::unless(!times.is_empty() && values.len() == times.len() * per_key, "curve", reason)?;
        for (key, (time, values)) in times.iter().zip(values.chunks(per_key)).enumerate() {
            let is_finite = time.is_finite() && values.as_flattened().iter().all(|value| value.is_finite());
            Error::unless(is_finite, format_args!("key {key}"), "it is NaN or infinite")?;
        }
        if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
            return Err(Error::invalid(format!("key {}", key + 1), "it is earlier than the key before it"));
        }
        let is_constant =
            interpolation != Interpolation::Cubic && values.iter().all(|value| *value == values[0]);
        Ok(Self { interpolation, times, values, is_constant })
    }

    /// How it passes between keys.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Key times in seconds, never decreasing.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// One value per key, or three if cubic.
    pub fn values(&self) -> &[[f32; N]] {
        &self.values
    }

    fn key(&self, index: usize) -> [f32; N] {
        self.values[if self.interpolation == Interpolation::Cubic { 3 * index + 1 } else { index }]
    }

    fn sample(&self, time: f32, lerp: impl Fn([f32; N], [f32; N], f32) -> [f32; N]) -> [f32; N] {
        if self.is_constant {
            return self.values[0];
        }
        let next = self.times.partition_point(|&key_time| key_time <= time);
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let (from, to) = (self.key(next - 1), self.key(next));
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear => lerp(from, to, t),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                let (t2, t3) = (t * t, t * t * t);
                std::array::from_fn(|i| {
                    (2.0 * t3 - 3.0 * t2 + 1.0) * from[i]
                        + (3.0 * t2 - 2.0 * t3) * to[i]
                        + span * ((t3 - 2.0 * t2 + t) * leaving[i] + (t3 - t2) * arriving[i])
                })
            }
        }
    }
}

/// What a track animates, relative to the bone's parent.
#[derive(Debug, Clone, PartialEq)]
pub enum Keys {
    /// `[x, y, z]`.
    Translation(Curve<3>),
    /// Quaternions, `[x, y, z, w]`.
    Rotation(Curve<4>),
    /// Per axis.
    Scale(Curve<3>),
}

/// One animated property of one bone.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    /// The bone's index in its skeleton.
    pub bone: usize,
    /// The keys.
    pub keys: Keys,
}

/// Keyframed motion of a skeleton.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    name: String,
    duration: f32,
    tracks: Vec<Track>,
}

impl Clip {
    /// A clip that lasts `duration` seconds from time 0.
    pub fn new(name: impl Into<String>, duration: f32, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), duration: duration.max(0.0), tracks }
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// What it animates.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Writes the clip at `time` seconds into `pose`. What it does not key is left as it is, so start from
    /// [`Skeleton::rest_pose`](crate::Skeleton::rest_pose).
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        let straight =
            |from: [f32; 3], to: [f32; 3], t: f32| std::array::from_fn(|i| from[i] + (to[i] - from[i]) * t);
        // Nearly every key is of unit length already, and a square root would hold up all that follows it.
        let unit = |value: [f32; 4]| match glam::Vec4::from(value) {
            value if (value.length_squared() - 1.0).abs() < 1e-6 => Quat::from_vec4(value),
            value => Quat::from_vec4(value.normalize_or(glam::Vec4::W)),
        };
        let turning = |from, to, t| slerp(unit(from), unit(to), t).to_array();
        for track in &self.tracks {
            let Some(bone) = pose.get_mut(track.bone) else { continue };
            match &track.keys {
                Keys::Translation(curve) => bone.translation = curve.sample(time, straight),
                Keys::Rotation(curve) => bone.rotation = unit(curve.sample(time, turning)).to_array(),
                Keys::Scale(curve) => bone.scale = curve.sample(time, straight),
            }
        }
    }
}

//! Chance that depends on the seed and the place alone, so that tiles agree whatever order they are made in.

use fastnoise_lite::FastNoiseLite;
use fastrand::Rng;
use glam::{IVec2, Vec2};

pub(crate) struct Noise(FastNoiseLite);

impl Noise {
    pub fn new(seed: u32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed as i32);
        noise.set_frequency(Some(1.0));
        Self(noise)
    }

    /// -1 to 1, in bumps about `wavelength` apart. Each wavelength has a pattern of its own.
    pub fn at(&self, place: Vec2, wavelength: f32) -> f32 {
        let shift = wavelength * 7.31 % 97.0;
        self.0.get_noise_2d(place.x / wavelength + shift, place.y / wavelength - shift * 0.61)
    }

    /// About -1 to 1: `octaves` of noise, each about half as wide as the last and `gain` times as tall.
    pub fn fractal(&self, place: Vec2, mut wavelength: f32, octaves: u32, gain: f32) -> f32 {
        let (mut sum, mut height) = (0.0, 1.0);
        for _ in 0..octaves {
            sum += self.at(place, wavelength) * height;
            (wavelength, height) = (wavelength * 0.47, height * gain);
        }
        sum * (1.0 - gain * 0.5)
    }
}

/// The random numbers of one `cell` for one `purpose`.
#[inline]
pub(crate) fn rng(seed: u32, purpose: u8, cell: IVec2) -> Rng {
    let [x, z] = cell.to_array().map(|it| it as u64 & 0xfff);
    Rng::with_seed(u64::from(seed) << 32 | u64::from(purpose) << 24 | x << 12 | z).fork()
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower.
#[inline]
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    glam::FloatExt::smoothstep(value, from, to)
}

pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

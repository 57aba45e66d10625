//! A cloth's size and place in an animator's terms, from which its shape is made.

use super::Sheet;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use strum::IntoStaticStr;
use tonus_core::authoring::Ragdoll;

/// Lengths are written to a hundredth of a millimetre.
const STEPS_PER_METRE: f32 = 1e5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// From the shoulders, or over the back of a character whose trunk is level.
    Cape,
    /// From a bone, or from a pole on one.
    Flag,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Lengths are metres.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub kind: Kind,
    /// Along the seam.
    pub width: f32,
    /// From the seam to the hem.
    pub length: f32,
    /// The hem's width over the seam's.
    pub flare: f32,
    /// A flag's; 0 sews it to the bone itself.
    pub pole: f32,
    /// From where it is fitted, along the axes of rest space.
    pub offset: [f32; 3],
    /// A flag's yaw, pitch and roll about its foot, in degrees.
    pub turn: [f32; 3],
}

pub(super) fn rounded(metres: f32) -> f32 {
    (metres * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0
}

impl Cut {
    /// Under 1 tapers it to a pennant.
    pub const FLARES: RangeInclusive<f32> = 0.05..=6.0;

    /// What a width or a length may be on a ragdoll.
    pub fn sizes(ragdoll: &Ragdoll) -> RangeInclusive<f32> {
        rounded(0.02 * ragdoll.height)..=rounded(5.0 * ragdoll.height)
    }

    /// `None` for a cloth whose ribs were written by something else.
    pub fn of(sheet: &Sheet) -> Option<Self> {
        Self::deserialize(&sheet.cut).ok()
    }

    pub(super) fn grown(self, growth: f32) -> Self {
        let [width, length, pole] = [self.width, self.length, self.pole].map(|it| rounded(it * growth));
        Self { width, length, pole, offset: self.offset.map(|it| rounded(it * growth)), ..self }
    }
}

//! Clips that a tuning carries with it, so that behaviours need none from the game.

use super::ranges::{SECONDS, validate_rotation, within};
use crate::Error;
use crate::math::slerp;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A clip, or one instant of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Acted {
    /// Its name among the recordings.
    pub clip: String,
    /// The instant that is held. With none, the clip plays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_s: Option<f32>,
}

impl Acted {
    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        within(&format!("{place}.time_s"), self.time_s.unwrap_or_default(), SECONDS)
    }
}

/// What a clip does to the bodies, in frames that are evenly spaced from its start to its end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Recording {
    /// Its length.
    pub seconds: f32,
    /// Whether it repeats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub looped: bool,
    /// The root body's place in rest space: three numbers a frame.
    pub places: Vec<f32>,
    /// By bone, its body's rotation in the parent body's frame: a quaternion's four numbers a frame.
    pub turns: BTreeMap<String, Vec<f32>>,
}

impl Recording {
    /// The frames around `time`, and the share of the second.
    fn around<const N: usize>(&self, numbers: &[f32], time: f32) -> ([[f32; N]; 2], f32) {
        let frames = numbers.as_chunks().0;
        let (played, last) = (time / self.seconds.max(f32::MIN_POSITIVE), frames.len() - 1);
        let place =
            last as f32 * if self.looped && played > 1.0 { played % 1.0 } else { played.min(1.0) }.max(0.0);
        let first = place as usize;
        ([frames[first], frames[last.min(first + 1)]], place - first as f32)
    }

    pub(crate) fn place(&self, time: f32) -> Vec3 {
        let ([from, to], share) = self.around(&self.places, time);
        Vec3::from(from).lerp(to.into(), share)
    }

    /// `None` for a body that it does not move.
    pub(crate) fn turn(&self, bone: &str, time: f32) -> Option<Quat> {
        let (turns, share) = self.around(self.turns.get(bone)?, time);
        let [from, to] = turns.map(|turn| Quat::from_array(turn).normalize());
        Some(slerp(from, to, share))
    }

    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        within(&format!("{place}, seconds"), self.seconds, SECONDS)?;
        let is_whole = |numbers: &[f32], each| !numbers.is_empty() && numbers.len().is_multiple_of(each);
        let is_whole = is_whole(&self.places, 3) && self.turns.values().all(|turns| is_whole(turns, 4));
        Error::unless(is_whole, place, "a frame is missing or cut short. Export the tuning again")?;
        let (places, turns) = (format!("{place}, places"), format!("{place}, turns"));
        self.places.iter().try_for_each(|&part| within(&places, part, -10_000.0..=10_000.0))?;
        self.turns
            .values()
            .flat_map(|it| it.as_chunks().0)
            .try_for_each(|turn| validate_rotation(&turns, *turn))
    }
}

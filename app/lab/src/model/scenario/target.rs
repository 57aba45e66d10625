//! What the hands aim at.

use super::{LARGEST, Scenario, validate_numbers};
use crate::model::block::tidy;
use crate::model::error::ensure;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::Rigid;

/// Seconds within which a key is at a time: half a frame at 120 fps.
const SAME_TIME: f32 = 0.004;

/// A point that one hand aims at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Each is a time and a place, by rising time. It passes through them smoothly, and rests at the ends.
    pub keys: Vec<[f32; 4]>,
    /// The places are in the root's frame, and not in the world.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
}

fn place_of(key: &[f32; 4]) -> Vec3 {
    Vec3::from_slice(&key[1..])
}

fn key_of(time: f32, place: Vec3) -> [f32; 4] {
    let [x, y, z] = tidy(place);
    [time, x, y, z]
}

impl Target {
    pub fn still(place: Vec3, carried: bool) -> Self {
        Self { keys: vec![key_of(0.0, place)], carried }
    }

    /// The frame that its keys are in, with the character's root at `root`.
    pub fn world_from_keys(&self, root: &Rigid) -> Rigid {
        if self.carried { *root } else { Rigid::IDENTITY }
    }

    /// Where it is, in the frame of its keys.
    pub fn at(&self, time: f32) -> Vec3 {
        let next = self.keys.partition_point(|key| key[0] <= time);
        let Some(from) = self.keys.get(next.saturating_sub(1)) else { return Vec3::ZERO };
        let Some(to) = self.keys.get(next).filter(|_| next > 0) else { return place_of(from) };
        let velocity = |key: usize| match (key.checked_sub(1), self.keys.get(key + 1)) {
            (Some(before), Some(after)) => {
                (place_of(after) - place_of(&self.keys[before])) / (after[0] - self.keys[before][0])
            }
            _ => Vec3::ZERO,
        };
        let span = to[0] - from[0];
        let t = (time - from[0]) / span;
        let bulge = (velocity(next - 1) * (1.0 - t) - velocity(next) * t) * span * t * (1.0 - t);
        place_of(from).lerp(place_of(to), t * t * (3.0 - 2.0 * t)) + bulge
    }

    /// The key at a time, if there is one.
    pub fn key_at(&self, time: f32) -> Option<usize> {
        self.keys.iter().position(|key| (key[0] - time).abs() <= SAME_TIME)
    }

    /// Makes it pass through a place at a time.
    pub fn set_key(&mut self, time: f32, place: Vec3) {
        match self.key_at(time) {
            Some(key) => self.keys[key] = key_of(self.keys[key][0], place),
            None => self.keys.insert(self.keys.partition_point(|key| key[0] < time), key_of(time, place)),
        }
    }

    /// Moves every key.
    pub fn shift(&mut self, by: Vec3) {
        self.keys.iter_mut().for_each(|key| *key = key_of(key[0], place_of(key) + by));
    }

    /// Moves it at one time: a still target as a whole, and a moving one by a key there.
    pub fn drag(&mut self, time: f32, by: Vec3) {
        if self.keys.len() > 1 { self.set_key(time, self.at(time) + by) } else { self.shift(by) }
    }

    /// Changes the frame of its keys, and leaves each where it is in the world at its own time.
    pub fn set_carried(&mut self, carried: bool, root_at: impl Fn(f32) -> Rigid) {
        if std::mem::replace(&mut self.carried, carried) != carried {
            for key in &mut self.keys {
                let root = root_at(key[0]);
                *key = key_of(key[0], if carried { root.inverse() } else { root }.point(place_of(key)));
            }
        }
    }
}

impl Scenario {
    pub(super) fn validate_targets(&self) -> Result<(), Error> {
        for (hand, target) in &self.targets {
            let place = self.place(&format!("the {hand:?} target"));
            validate_numbers(&place, target.keys.as_flattened(), -LARGEST)?;
            let is_in_order = !target.keys.is_empty() && target.keys.is_sorted_by(|a, b| a[0] < b[0]);
            ensure(is_in_order, &place, "it needs at least one key, and all in order of time")?;
        }
        Ok(())
    }
}

//! How a scenario carries the character's root.

use super::{LARGEST, validate_numbers};
use crate::model::block::{Nudge, rotation_of, shift, tidy, turned};
use crate::model::error::ensure;
use glam::{DVec3, Quat, Vec3};
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::Rigid;

/// Slices of Simpson's rule between two keys: a quarter turn is then right to a micrometre per metre.
const SLICES: usize = 16;
/// Seconds that a new key comes after the last.
const KEY_GAP: f32 = 1.0;
/// Seconds. A key that has had less time than this to act cannot be moved by its velocity.
const LEAST_LEVER: f32 = 0.02;

/// The root's motion at one time. It changes evenly to the next key's, and holds beyond the ends.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PathKey {
    pub time: f32,
    /// m/s, in the character's own axes: +Z is forward.
    pub velocity: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    pub turn: [f32; 3],
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RootPath {
    /// Where the root is at time 0.
    pub start: [f32; 3],
    /// By rising time, from 0.
    pub keys: Vec<PathKey>,
}

impl RootPath {
    /// The root at any time, before 0 too.
    pub fn at(&self, time: f64) -> Rigid {
        let mut position = Vec3::from(self.start).as_dvec3();
        let passed = self.keys.iter().map(|key| f64::from(key.time)).take_while(|&key_time| key_time < time);
        for (from, to) in chain!([0.0], passed, [time]).tuple_windows() {
            position += self.travel(from, to);
        }
        Rigid::new(position.as_vec3(), rotation_of(self.motion_at(time).1.into()))
    }

    /// The velocity in the character's axes, and the turn.
    fn motion_at(&self, time: f64) -> (Vec3, Vec3) {
        let next = self.keys.partition_point(|key| f64::from(key.time) <= time);
        let Some(earlier) = self.keys.get(next.saturating_sub(1)) else { return (Vec3::ZERO, Vec3::ZERO) };
        let later = self.keys.get(next).unwrap_or(earlier);
        let span = later.time - earlier.time;
        let share = if span > 0.0 { (time as f32 - earlier.time) / span } else { 0.0 };
        let between = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), share);
        (between(earlier.velocity, later.velocity), between(earlier.turn, later.turn))
    }

    fn travel(&self, from: f64, to: f64) -> DVec3 {
        if from == to || self.keys.is_empty() {
            return DVec3::ZERO;
        }
        let slice = (to - from) / SLICES as f64;
        let weighted = |index: usize| {
            let (velocity, turn) = self.motion_at(from + slice * index as f64);
            let weight = if index.is_multiple_of(SLICES) { 1 } else { 2 + 2 * (index % 2) };
            (rotation_of(turn.into()) * velocity).as_dvec3() * weight as f64
        };
        (0..=SLICES).map(weighted).sum::<DVec3>() * slice / 3.0
    }

    /// Adds a key a little after the last, and gives its index. `size` is the character's, against a human.
    pub fn add_key(&mut self, size: f32) -> usize {
        let first = PathKey { velocity: tidy(Vec3::Z * 1.5 * size), ..PathKey::default() };
        self.keys.push(self.keys.last().map_or(first, |last| PathKey { time: last.time + KEY_GAP, ..*last }));
        self.keys.len() - 1
    }

    /// Turns all of it.
    pub(crate) fn turn(&mut self, by: Quat) {
        self.keys.extend(self.keys.is_empty().then(PathKey::default));
        self.keys.iter_mut().for_each(|key| key.turn = turned(key.turn, by));
    }

    /// A key is moved by changing its velocity by as much as gets the path there in time.
    pub(crate) fn nudge_key(&mut self, index: usize, nudge: Nudge) -> Option<()> {
        let earlier = index.checked_sub(1).and_then(|earlier| self.keys.get(earlier)).map(|key| key.time);
        let key = self.keys.get_mut(index)?;
        let lever = earlier.map_or(key.time, |earlier| (key.time - earlier) / 2.0);
        match nudge {
            Nudge::Move(by) if lever < LEAST_LEVER => shift(&mut self.start, by),
            Nudge::Move(by) => shift(&mut key.velocity, rotation_of(key.turn).conjugate() * by / lever),
            Nudge::Turn(by) => key.turn = turned(key.turn, by),
            Nudge::Grow(_) => {}
        }
        Some(())
    }

    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(place, &self.start, -LARGEST)?;
        for key in &self.keys {
            validate_numbers(place, &[key.time], 0.0)?;
            validate_numbers(place, [key.velocity, key.turn].as_flattened(), -LARGEST)?;
        }
        ensure(self.keys.is_sorted_by(|a, b| a.time < b.time), place, "its keys must be in order of time")
    }
}

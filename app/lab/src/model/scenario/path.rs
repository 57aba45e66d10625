//! How a scenario carries the character's root.

use super::{LARGEST, validate_numbers};
use crate::model::block::{Nudge, rotation_of, shift, tidy, turned};
use crate::model::error::ensure;
use glam::{DVec3, Quat, Vec3};
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;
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

/// A path that remembers where each key is, so that a long one costs no more to follow than a short one.
#[derive(Debug, Clone, Default)]
pub struct Route {
    path: RootPath,
    reached: OnceLock<Vec<DVec3>>,
}

impl From<RootPath> for Route {
    fn from(path: RootPath) -> Self {
        Self { path, reached: OnceLock::new() }
    }
}

impl Deref for Route {
    type Target = RootPath;

    fn deref(&self) -> &RootPath {
        &self.path
    }
}

impl DerefMut for Route {
    fn deref_mut(&mut self) -> &mut RootPath {
        self.reached.take();
        &mut self.path
    }
}

impl Route {
    /// The same bits as [`RootPath::at`].
    pub fn at(&self, time: f64) -> Rigid {
        let (start, time_of) = (Vec3::from(self.start).as_dvec3(), |key: &PathKey| f64::from(key.time));
        let reached = self.reached.get_or_init(|| {
            let legs = chain!([0.0], self.keys.iter().map(time_of)).tuple_windows();
            legs.scan(start, |place, (from, to)| {
                *place += self.travel(from, to);
                Some(*place)
            })
            .collect()
        });
        let last = self.keys.partition_point(|key| time_of(key) < time).checked_sub(1);
        let (from, place) = last.map_or((0.0, start), |key| (time_of(&self.keys[key]), reached[key]));
        Rigid::new((place + self.travel(from, time)).as_vec3(), rotation_of(self.motion_at(time).1.into()))
    }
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
    pub(crate) fn motion_at(&self, time: f64) -> (Vec3, Vec3) {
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

    /// Forgets what was to come after `time`, and changes evenly from there to the speed and heading of `goal`.
    pub(crate) fn redirect(&mut self, time: f32, goal: PathKey) {
        let (velocity, turn) = self.motion_at(time.into());
        self.keys.retain(|key| key.time < time);
        self.keys.extend([PathKey { time, velocity: velocity.into(), turn: turn.into() }, goal]);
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

//! A scenario in which the character stands by itself, and what it is told to do.

use super::{LARGEST, validate_numbers};
use crate::model::error::invalid;
use crate::model::is_default;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use tonus_core::{Error, Limb};

/// m/s: a slower swing would never end.
const LEAST_SWING_SPEED: f32 = 0.01;
/// Points of a drawn path. Each step measures all of them.
const MOST_PATH_POINTS: usize = 256;
/// Straight pieces that stand for the curve between two points of a path.
const PIECES: usize = 8;
/// Seconds in which a swing gets up to speed, and comes to rest.
const RAMP_SECONDS: f32 = 0.15;

/// The character plays no clip, and keeps itself up.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Balancing {
    /// The radius of a ring about the world's origin.
    pub ring: Option<f32>,
    /// Adds a second wrestler, opposite across the origin. The number seeds the moves of both.
    pub bout: Option<u32>,
    pub stays_down: bool,
}

/// Points and velocities are in the world. All but a shove and severing need a character that is balancing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "kebab-case")]
pub enum Order {
    WalkTo {
        point: [f32; 3],
    },
    LookAt {
        point: [f32; 3],
    },
    /// Walks along `way` until the next order to walk, or stands if it is zero. It takes a wrestler over.
    Steer {
        way: [f32; 3],
    },
    Reach {
        limb: Limb,
        point: [f32; 3],
        seconds: f32,
    },
    /// With no point, at the other wrestler, or else straight ahead.
    Strike {
        limb: Limb,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        point: Option<[f32; 3]>,
    },
    Swing(Swing),
    /// Adds a velocity to every body.
    Shove {
        velocity: [f32; 3],
    },
    /// 1 takes all control.
    Damage {
        amount: f32,
    },
    /// A bone's name or its role.
    Sever {
        bone: String,
    },
}

/// Takes the tip of what a limb holds, or else its wrist or ankle, along a smooth curve through some points.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swing {
    pub limb: Limb,
    pub path: Vec<[f32; 3]>,
    /// m/s.
    pub speed: f32,
}

impl Swing {
    /// The Catmull-Rom curve through the path, in short straight pieces.
    pub fn curve(&self) -> Vec<Vec3> {
        let last = self.path.len().saturating_sub(1);
        let at = |piece: usize| {
            let (span, t) = (piece / PIECES, (piece % PIECES) as f32 / PIECES as f32);
            let point = |index: usize| self.path.get(index.min(last)).copied().map(Vec3::from);
            let (a, b, c, d) =
                (point(span.saturating_sub(1))?, point(span)?, point(span + 1)?, point(span + 2)?);
            Some(b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a))))
        };
        (0..=last * PIECES).filter_map(at).collect()
    }

    pub fn seconds(&self) -> f32 {
        self.curve().windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() / self.speed + RAMP_SECONDS
    }

    /// Where the tip should be this long after the cue. It waits at either end.
    pub fn at(&self, seconds: f32) -> Vec3 {
        let ramp = |time: f32| {
            time.clamp(0.0, RAMP_SECONDS).powi(2) / (2.0 * RAMP_SECONDS) + (time - RAMP_SECONDS).max(0.0)
        };
        let mut left = self.speed * (ramp(seconds) - ramp(seconds - self.seconds() + RAMP_SECONDS));
        let curve = self.curve();
        for pair in curve.windows(2) {
            let length = pair[0].distance(pair[1]);
            if left < length {
                return pair[0].lerp(pair[1], left / length);
            }
            left -= length;
        }
        curve.last().copied().unwrap_or_default()
    }
}

impl Balancing {
    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(&format!("{place}, ring"), self.ring.as_slice(), super::LEAST_HALF)
    }
}

impl Order {
    /// Its kind, as a trace names it.
    pub fn kind(&self) -> &'static str {
        self.into()
    }

    /// How long it lasts, if it has an end of its own.
    pub fn seconds(&self) -> f32 {
        match self {
            Self::Reach { seconds, .. } => *seconds,
            Self::Swing(swing) => swing.seconds(),
            _ => 0.0,
        }
    }

    /// The places in the world that it names.
    pub fn points_mut(&mut self) -> &mut [[f32; 3]] {
        match self {
            Self::WalkTo { point } | Self::LookAt { point } | Self::Reach { point, .. } => {
                std::slice::from_mut(point)
            }
            Self::Strike { point, .. } => point.as_mut_slice(),
            Self::Swing(swing) => &mut swing.path,
            _ => &mut [],
        }
    }

    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        let at_least = |least: f32, field: &str, numbers: &[f32]| {
            validate_numbers(&format!("{place}, {field}"), numbers, least)
        };
        at_least(-LARGEST, "point", self.clone().points_mut().as_flattened())?;
        match self {
            Self::Steer { way } => at_least(-LARGEST, "way", way),
            Self::Shove { velocity } => at_least(-LARGEST, "velocity", velocity),
            Self::Reach { seconds, .. } => at_least(0.0, "seconds", &[*seconds]),
            Self::Damage { amount } => at_least(0.0, "amount", &[*amount]),
            Self::Swing(swing) if !(2..=MOST_PATH_POINTS).contains(&swing.path.len()) => {
                Err(invalid(place, format!("its path needs from 2 to {MOST_PATH_POINTS} points")))
            }
            Self::Swing(swing) => at_least(LEAST_SWING_SPEED, "speed", &[swing.speed]),
            _ => Ok(()),
        }
    }
}

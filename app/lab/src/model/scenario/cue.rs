//! What happens at set times: the calls that a game would make.

use super::{LARGEST, LEAST_HALF, validate_numbers};
use crate::model::block::tidy;
use crate::model::error::ensure;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use tonus_core::Error;
use tonus_core::authoring::{MOST_STRENGTH, Reaction, TuningFile};

/// A medicine ball at 10 m/s, for a character of size 1: metres, seconds, metres and kilograms.
const BALL_RANGE: f32 = 2.5;
const BALL_FLIGHT: f32 = 0.25;
const BALL_RADIUS: f32 = 0.11;
const BALL_MASS: f32 = 8.0;
/// Seconds: about a step.
const LEAST_FLIGHT: f32 = 0.02;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    /// Seconds. It takes effect in the step that starts then.
    pub time: f32,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// Hits a body, and lets the tuning's table choose the reaction.
    Hit {
        /// A bone's name or its role.
        bone: String,
        /// In the character's own axes: +Z is forward.
        direction: [f32; 3],
        /// The speed that the centre of mass gains, in m/s.
        strength: f32,
        /// In the frame of the body that moves the bone. With none, the blow is aimed at its middle.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        point: Option<[f32; 3]>,
    },
    /// Fires a reaction at the middle of a body.
    React {
        reaction: String,
        /// A bone's name or its role.
        bone: String,
        /// In the character's own axes: +Z is forward.
        direction: [f32; 3],
        scale: f32,
    },
    /// Fires a reaction at a point of a body.
    Poke {
        reaction: String,
        bone: String,
        /// In the frame of the body that moves the bone.
        point: [f32; 3],
        /// In the character's own axes.
        direction: [f32; 3],
        scale: f32,
    },
    /// Pulls a point of a body along a path by a spring, and lets go at its end.
    Drag {
        bone: String,
        /// In the frame of the body that moves the bone.
        point: [f32; 3],
        /// Each is the seconds since the cue, and a place in the world.
        path: Vec<[f32; 4]>,
    },
    /// Throws a ball, which would reach `to` after `flight_s` if nothing were in its way.
    Throw { from: [f32; 3], to: [f32; 3], flight_s: f32, radius: f32, mass: f32 },
    /// Cross-fades to another clip, from its start.
    Play { clip: String, fade_s: f32 },
    /// Switches profile.
    Profile { name: String, fade_s: f32 },
    /// Signals a game event to the rules.
    Signal { name: String },
    /// Hands over to a free ragdoll.
    Limp { fade_s: f32 },
    /// Comes back from a ragdoll, by one of two clips.
    GetUp { face_up: String, face_down: String, fade_s: f32 },
    /// Tells it to get up, in one of the tuning's ways.
    StandUp {},
    /// Switches to a set of equipment.
    Equip { set: String },
    /// Drops an item of equipment.
    Drop { item: String },
    /// Tells a self-balancing character what to do.
    Order(super::Order),
    /// Jumps the root.
    Teleport {
        by: [f32; 3],
        /// Degrees.
        yaw: f32,
    },
}

impl Action {
    /// Its kind, as a trace names it.
    pub fn kind(&self) -> &'static str {
        if let Self::Order(order) = self { order.kind() } else { self.into() }
    }

    /// A ball that suits a character of this size, thrown along `direction` to arrive at `target`.
    pub fn ball(target: Vec3, direction: Vec3, size: f32) -> Self {
        Self::Throw {
            from: tidy(target - direction * BALL_RANGE * size),
            to: tidy(target),
            flight_s: BALL_FLIGHT,
            radius: BALL_RADIUS * size,
            mass: (BALL_MASS * size.powi(3)).clamp(1e-6, LARGEST),
        }
    }

    /// Whether it fires a reaction.
    pub fn is_hit(&self) -> bool {
        matches!(self, Self::Hit { .. } | Self::React { .. } | Self::Poke { .. })
    }

    /// The name of the reaction that it fires.
    pub fn reaction_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::React { reaction, .. } | Self::Poke { reaction, .. } => Some(reaction),
            _ => None,
        }
    }

    /// How long it takes to happen.
    pub fn seconds(&self) -> f32 {
        match self {
            Self::Drag { path, .. } => path.last().map_or(0.0, |point| point[0]),
            Self::Throw { flight_s, .. } => *flight_s,
            Self::Order(order) => order.seconds(),
            _ => 0.0,
        }
    }

    /// A few words for a list.
    pub fn summary(&self) -> String {
        match self {
            Self::React { reaction, bone, .. } | Self::Poke { reaction, bone, .. } => {
                format!("{reaction} at {bone}")
            }
            Self::Hit { bone, strength, .. } => format!("hit {bone} at {strength} m/s"),
            Self::Drag { bone, .. } => format!("drag {bone}"),
            Self::Throw { .. } => "throw a ball".to_owned(),
            Self::Play { clip, .. } => format!("play {clip}"),
            Self::Profile { name, .. } => format!("switch to {name}"),
            Self::Signal { name } => format!("signal {name}"),
            Self::Limp { .. } => "go limp".to_owned(),
            Self::Equip { set } => format!("equip {set}"),
            Self::Drop { item } => format!("drop {item}"),
            Self::GetUp { .. } | Self::StandUp {} => "get up".to_owned(),
            Self::Order(order) => order.kind().replace('-', " "),
            Self::Teleport { .. } => "teleport".to_owned(),
        }
    }

    pub(super) fn validate(&self, place: &str) -> Result<(), Error> {
        let at_least = |least: f32, field: &str, numbers: &[f32]| {
            validate_numbers(&format!("{place}, {field}"), numbers, least)
        };
        let any = |field: &str, numbers: &[f32]| at_least(-LARGEST, field, numbers);
        match self {
            Self::Hit { direction, strength, point, .. } => {
                let reason = format!("its strength is {strength}, and must be from 0 to {MOST_STRENGTH}");
                ensure((0.0..=MOST_STRENGTH).contains(strength), place, &reason)?;
                ensure(
                    *direction != [0.0; 3],
                    place,
                    "it has no direction. Give it one, such as [0, 0, -1]",
                )?;
                any("direction", direction).and(any("point", &point.unwrap_or_default()))
            }
            Self::React { direction, scale, .. } => {
                any("direction", direction).and(at_least(0.0, "scale", &[*scale]))
            }
            Self::Poke { point, direction, scale, .. } => {
                any("point", point).and(any("direction", direction)).and(at_least(0.0, "scale", &[*scale]))
            }
            Self::Drag { point, path, .. } => {
                let is_path = path.len() >= 2 && path.is_sorted_by(|a, b| a[0] < b[0]) && path[0][0] >= 0.0;
                ensure(is_path, place, "its path needs two points or more, in order of time from 0")?;
                any("point", point).and(any("path", path.as_flattened()))
            }
            Self::Throw { from, to, flight_s, radius, mass } => any("from", from)
                .and(any("to", to))
                .and(at_least(LEAST_FLIGHT, "flight_s", &[*flight_s]))
                .and(at_least(LEAST_HALF, "radius", &[*radius]))
                .and(at_least(1e-6, "mass", &[*mass])),
            Self::Play { fade_s, .. }
            | Self::Profile { fade_s, .. }
            | Self::Limp { fade_s }
            | Self::GetUp { fade_s, .. } => at_least(0.0, "fade_s", &[*fade_s]),
            Self::Signal { .. } | Self::StandUp {} | Self::Equip { .. } | Self::Drop { .. } => Ok(()),
            Self::Order(order) => order.validate(place),
            Self::Teleport { by, yaw } => any("by", by).and(any("yaw", &[*yaw])),
        }
    }
}

/// The reaction that a hit has until another is chosen: the gentlest that the character gets up from.
pub fn usual_reaction(tuning: &TuningFile) -> Option<String> {
    let severity =
        |reaction: &Reaction| (reaction.collapse.is_some(), reaction.outcome, reaction.recovery_s.to_bits());
    tuning.reactions.iter().min_by_key(|(_, reaction)| severity(reaction)).map(|(name, _)| name.clone())
}

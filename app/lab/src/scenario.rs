//! A shot to test on. Lengths are metres, in the world.

mod path;
mod stock;

pub use path::{PathKey, RootPath};
pub use stock::{STOCK, stock};

use crate::error::invalid;
use serde::{Deserialize, Serialize};
use tonus_core::Error;

/// Metres, m/s or degrees: beyond any real shot, and well within what the solver resolves.
const LARGEST: f32 = 10_000.0;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    /// One sentence on what happens.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// The clip and profile that it plays unless others are chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    pub length: Length,
    #[serde(skip_serializing_if = "RootPath::is_still")]
    pub path: RootPath,
    /// Lets the character go at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    /// Puts a wall where the clip reaches furthest.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wall_in_reach: bool,
    /// Besides the floor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub statics: Vec<Static>,
}

/// How long a scenario lasts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// The clip once, and this many seconds more.
    ClipPlus(f32),
    Seconds(f32),
}

impl Default for Length {
    fn default() -> Self {
        Self::ClipPlus(0.0)
    }
}

/// A start with no outside forces.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Release {
    /// Of the lowest shape, above the floor.
    pub height: f32,
    pub velocity: [f32; 3],
}

/// A fixed box, with friction 1 and restitution 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Static {
    pub name: String,
    pub center: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    pub half: [f32; 3],
}

impl Static {
    pub fn frame(&self) -> tonus_core::authoring::Rigid {
        tonus_core::authoring::Rigid::new(self.center.into(), rotation_of(self.turn))
    }
}

/// Of yaw, pitch and roll in degrees.
pub fn rotation_of(turn: [f32; 3]) -> glam::Quat {
    let [yaw, pitch, roll] = turn.map(f32::to_radians);
    glam::Quat::from_euler(glam::EulerRot::YXZ, yaw, pitch, roll)
}

impl Scenario {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let place = |part: &str| format!("scenario \"{}\", {part}", self.name);
        let (Length::ClipPlus(seconds) | Length::Seconds(seconds)) = self.length;
        check_numbers(&place("length"), &[seconds], 0.0)?;
        self.path.check(&place("path"))?;
        if let Some(release) = &self.release {
            check_numbers(&place("release height"), &[release.height], 0.0)?;
            check_numbers(&place("release velocity"), &release.velocity, -LARGEST)?;
        }
        for block in &self.statics {
            check_numbers(&place(&block.name), [block.center, block.turn].as_flattened(), -LARGEST)?;
            check_numbers(&place(&format!("{}, half", block.name)), &block.half, 1e-4)?;
        }
        Ok(())
    }
}

fn check_numbers(place: &str, numbers: &[f32], least: f32) -> Result<(), Error> {
    match numbers.iter().find(|number| !(least..=LARGEST).contains(*number)) {
        Some(number) => {
            Err(invalid(place, format!("it has {number}, and must be from {least} to {LARGEST}")))
        }
        None => Ok(()),
    }
}

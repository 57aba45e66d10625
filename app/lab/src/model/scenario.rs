//! A shot to test on. Lengths are metres, in the world.

mod breakables;
mod crowd;
mod cue;
mod detail;
mod expectations;
mod items;
mod list;
mod order;
mod path;
mod placing;
mod setting;
mod stock;
mod target;
mod things;

pub use breakables::Fragile;
pub use crowd::{Crowd, Member};
pub use cue::{Action, Cue};
pub use detail::Detail;
pub(crate) use expectations::NUMBERS_PER_POSE;
pub use expectations::{Approved, Bound, METRICS};
pub use items::{Addition, Item, Mover, usual_reaction};
pub use order::{Balancing, Order, Swing};
pub use path::{PathKey, RootPath};
pub use placing::Placed;
pub use setting::{Place, Setting};
pub use stock::{STAND, STOCK, stock};
pub use target::{DamageTwin, Target};
pub use things::{Carrier, Comparison, Held, Platform, Prop, Scenery, Stairs, Static};

use super::error::invalid;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tonus_core::Error;
use tonus_core::authoring::{along, validate_shape};

/// Metres, m/s or degrees: beyond any real shot, and well within what the solver resolves.
const LARGEST: f32 = 10_000.0;
/// Metres: half the thinnest thing.
const LEAST_HALF: f32 = 1e-4;
/// Kilograms, of a prop or a ball.
pub const MASSES: std::ops::RangeInclusive<f32> = 1e-6..=LARGEST;
/// Each is a collider of its own.
pub const MAX_STEPS: u32 = 64;
/// Each is a whole take of its own.
const MAX_COMPARISONS: usize = 16;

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
    /// Makes the character stand by itself, with no clip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balance: Option<Balancing>,
    /// Puts a wall where the clip reaches furthest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_in_reach: Option<WallKind>,
    /// Lowers the floor for a clip that is keyed below it, as a swim may be.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub floor_gives_way: bool,
    /// Takes the place of the floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Setting>,
    /// Besides the floor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub statics: Vec<Static>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stairs: Vec<Stairs>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scenery: Vec<Scenery>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<Prop>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Held>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<Platform>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wind: Option<Wind>,
    /// Game parameters: for each name, times and values with straight lines between them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Vec<[f32; 2]>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<Cue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carrier: Option<Carrier>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// What `tonus check` holds its take to: bounds by metric, and a take to stay like.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub expect: BTreeMap<String, Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved: Option<Approved>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub targets: BTreeMap<tonus_core::Hand, Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage_twin: Option<DamageTwin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crowd: Option<Crowd>,
    #[serde(skip_serializing_if = "Detail::is_full")]
    pub detail: Detail,
}

/// The wall that is put in a clip's way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WallKind {
    /// Square on to the reach.
    Flat,
    /// At 45° to it.
    Angled,
    /// Two, at 45° on either side.
    Corner,
    /// Square on, and made of small triangles.
    Triangles,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wind {
    /// m/s, on average.
    pub velocity: [f32; 3],
    /// How far gusts swing its strength and direction, as a share of it.
    pub gusts: f32,
}

/// How long a scenario lasts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// To the end of the last clip, played once, and this many seconds more.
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
        expectations::check_expectations(self)?;
        self.check_targets()?;
        self.check_crowd()?;
        self.check_stage()?;
        if let Some(release) = &self.release {
            check_numbers(&place("release height"), &[release.height], 0.0)?;
            check_numbers(&place("release velocity"), &release.velocity, -LARGEST)?;
        }
        if let Some(balancing) = &self.balance {
            balancing.check(&place("balance"))?;
            if self.carrier.is_some() {
                return Err(invalid(
                    place("balance"),
                    "a companion cannot stand by itself. Remove the carrier",
                ));
            }
        }
        for block in &self.statics {
            check_numbers(&place(&block.name), [block.center, block.turn].as_flattened(), -LARGEST)?;
            check_numbers(&place(&format!("{}, half", block.name)), &block.half, LEAST_HALF)?;
        }
        for stairs in &self.stairs {
            check_numbers(&place(&stairs.name), [stairs.center, stairs.turn].as_flattened(), -LARGEST)?;
            check_numbers(&place(&format!("{}, half", stairs.name)), &stairs.half, LEAST_HALF)?;
            if !(1..=MAX_STEPS).contains(&stairs.steps) {
                let reason = format!("it has {} steps, and must have from 1 to {MAX_STEPS}", stairs.steps);
                return Err(invalid(place(&stairs.name), reason));
            }
        }
        self.scenery.iter().try_for_each(|scenery| validate_shape(&place("scenery"), &scenery.shape))?;
        for prop in &self.props {
            validate_shape(&place(&prop.name), &prop.shape)?;
            check_numbers(&place(&prop.name), [prop.position, prop.turn].as_flattened(), -LARGEST)?;
            check_numbers(&place(&format!("{}, mass", prop.name)), &[prop.mass], 1e-6)?;
        }
        self.check_breakables()?;
        for held in &self.held {
            validate_shape(&place("held"), &held.shape)?;
            check_numbers(&place("held mass"), &[held.mass], 1e-6)?;
        }
        if let Some(platform) = &self.platform {
            platform.path.check(&place("platform"))?;
            check_numbers(&place("platform half"), &platform.half, LEAST_HALF)?;
        }
        if let Some(wind) = &self.wind {
            check_numbers(&place("wind"), &[&wind.velocity[..], &[wind.gusts]].concat(), -LARGEST)?;
        }
        for (name, points) in &self.parameters {
            check_numbers(&place(name), points.as_flattened(), -LARGEST)?;
            if points.is_empty() || !points.is_sorted_by(|a, b| a[0] < b[0]) {
                return Err(invalid(place(name), "it needs at least one point, and all in order of time"));
            }
        }
        for (index, cue) in self.cues.iter().enumerate() {
            let place = place(&format!("cue {} ({})", index + 1, cue.action.kind()));
            check_numbers(&format!("{place}, time"), &[cue.time], 0.0)?;
            cue.action.check(&place)?;
        }
        if let Some(carrier) = &self.carrier {
            check_numbers(&place("carrier"), [carrier.offset, carrier.turn].as_flattened(), -LARGEST)?;
        }
        if self.comparisons.len() > MAX_COMPARISONS {
            return Err(invalid(place("comparisons"), format!("there may be at most {MAX_COMPARISONS}")));
        }
        self.comparisons
            .iter()
            .try_for_each(|other| check_numbers(&place(&other.label), &other.offset, -LARGEST))
    }

    /// The air's velocity. Gusts are sines whose periods share no beat, so they never visibly repeat.
    pub fn wind_at(&self, time: f64) -> [f32; 3] {
        let Wind { velocity, gusts } = self.wind.unwrap_or_default();
        let wave = |period: f64| (std::f64::consts::TAU * time / period).sin() as f32;
        let strength = 1.0 + gusts * (0.6 * wave(1.7) + 0.4 * wave(0.61));
        (glam::Quat::from_rotation_y(0.5 * gusts * wave(1.13)) * glam::Vec3::from(velocity) * strength)
            .to_array()
    }

    pub fn parameters_at(&self, time: f64) -> Vec<(&str, f32)> {
        let at = |points: &Vec<[f32; 2]>| along(points, time as f32);
        self.parameters.iter().map(|(name, points)| (name.as_str(), at(points))).collect()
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

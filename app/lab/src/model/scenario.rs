//! A shot to test on. Lengths are metres, in the world.

mod company;
mod crowd;
mod cue;
mod detail;
mod expectations;
mod grip;
mod guest;
mod held;
mod items;
mod level;
mod order;
mod others;
mod path;
mod platform;
mod props;
mod scenery;
mod stage;
mod stairs;
mod statics;
mod stock;
mod target;
mod thing;
mod wind;

pub use company::{GripOn, Guest};
pub use crowd::{Crowd, Member};
pub use cue::{Action, Cue, usual_reaction};
pub use detail::Detail;
pub(crate) use expectations::NUMBERS_PER_POSE;
pub use expectations::{Approved, Bound, METRICS};
pub use grip::Grip;
pub use held::Held;
pub use level::Level;
pub use order::{Balancing, Order, Swing};
pub use others::{Carrier, Comparison, DamageTwin};
pub use path::{PathKey, RootPath, Route};
pub use platform::Platform;
pub use props::Prop;
pub use scenery::Scenery;
pub use stage::{Place, StageSetup};
pub use stairs::Stairs;
pub use statics::Static;
pub use stock::{STAND, STOCK, stock};
pub use target::Target;
pub(crate) use thing::Adding;
pub use thing::{Addition, Anchor, Field, Ground, Item, Mover, Number, Thing};
pub use wind::Wind;

use super::error::{ensure, invalid};
use super::is_default;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tonus_core::Error;
use tonus_core::authoring::along;

/// Metres, m/s or degrees: beyond any real shot, and well within what the solver resolves.
const LARGEST: f32 = 10_000.0;
/// Metres: half the thinnest thing.
pub(crate) const LEAST_HALF: f32 = 1e-4;
/// Kilograms, of a prop or a ball.
pub const MASSES: std::ops::RangeInclusive<f32> = 1e-6..=LARGEST;

/// Every kind of thing, in the order in which they enter a take and are listed. The platform's keys follow the last.
const KINDS: &[thing::Kind] = &[
    statics::KIND,
    stairs::KIND,
    level::KIND,
    scenery::KIND,
    props::KIND,
    held::KIND,
    guest::KIND,
    grip::KIND,
    wind::KIND,
    platform::KIND,
];

/// A file always has its name and length, and the rest where that is not the default.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    #[serde_with(skip_apply)]
    pub name: String,
    /// One sentence on what happens.
    pub about: String,
    /// The clip and profile that it plays unless others are chosen.
    pub clip: Option<String>,
    pub profile: Option<String>,
    #[serde_with(skip_apply)]
    pub length: Length,
    pub path: RootPath,
    /// Carries the root as fast as each loop's planted feet go back, on top of the path.
    pub follows_stride: bool,
    /// Loops that are blended by the path's speed, in place of the first clip. With none listed, an idle, a walk and a
    /// run are found among the project's.
    pub gaits: Option<Vec<String>>,
    /// Lets the character go at the start.
    pub release: Option<Release>,
    /// Makes the character stand by itself, with no clip.
    pub balance: Option<Balancing>,
    /// Puts a wall where the clip reaches furthest.
    pub wall_in_reach: Option<WallKind>,
    /// Lowers the floor for a clip that is keyed below it, as a swim may be.
    pub floor_gives_way: bool,
    /// Takes the place of the floor.
    pub stage: Option<StageSetup>,
    /// Besides the floor.
    pub statics: Vec<Static>,
    pub stairs: Vec<Stairs>,
    pub levels: Vec<Level>,
    pub scenery: Vec<Scenery>,
    pub props: Vec<Prop>,
    pub held: Vec<Held>,
    /// They share the first character's world.
    pub characters: Vec<Guest>,
    pub grips: Vec<Grip>,
    pub platform: Option<Platform>,
    pub wind: Option<Wind>,
    /// Game parameters: for each name, times and values with straight lines between them.
    pub parameters: BTreeMap<String, Vec<[f32; 2]>>,
    pub cues: Vec<Cue>,
    pub carrier: Option<Carrier>,
    pub comparisons: Vec<Comparison>,
    /// What `tonus check` holds its take to: bounds by metric, and a take to stay like.
    pub expect: BTreeMap<String, Bound>,
    pub approved: Option<Approved>,
    pub targets: BTreeMap<tonus_core::Hand, Target>,
    pub damage_twin: Option<DamageTwin>,
    pub crowd: Option<Crowd>,
    pub detail: Detail,
    /// Another one staggers, falls and dies differently.
    pub seed: u32,
    /// Plays a game that never moves the root by a stagger or a fall, so that the character walks back to it.
    pub keeps_root: bool,
}

/// What a scenario's things come to in a take, each where it starts in the world.
#[derive(Debug, Clone, Default)]
pub struct Objects {
    pub statics: Vec<Static>,
    pub levels: Vec<Level>,
    pub scenery: Vec<Scenery>,
    pub props: Vec<Prop>,
    pub held: Vec<Held>,
    pub platform: Option<Platform>,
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

impl Scenario {
    /// How an error names a part of it.
    pub(crate) fn place(&self, part: &str) -> String {
        format!("scenario \"{}\", {part}", self.name)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let place = |part: &str| self.place(part);
        let (Length::ClipPlus(seconds) | Length::Seconds(seconds)) = self.length;
        validate_numbers(&place("length"), &[seconds], 0.0)?;
        self.path.validate(&place("path"))?;
        let is_carried_twice = self.follows_stride && self.gaits.is_some();
        ensure(
            !is_carried_twice,
            &place("follows_stride"),
            "gaits keep to the path by themselves. Remove one of the two",
        )?;
        self.validate_expectations()?;
        self.validate_targets()?;
        self.validate_others()?;
        self.validate_crowd()?;
        self.validate_guests()?;
        self.validate_stage()?;
        if let Some(release) = &self.release {
            validate_numbers(&place("release height"), &[release.height], 0.0)?;
            validate_numbers(&place("release velocity"), &release.velocity, -LARGEST)?;
        }
        self.balance.iter().try_for_each(|balancing| balancing.validate(&place("balance")))?;
        self.things().try_for_each(|(_, thing)| thing.validate(&place(&thing.name())))?;
        for (name, points) in &self.parameters {
            validate_numbers(&place(name), points.as_flattened(), -LARGEST)?;
            let is_in_order = !points.is_empty() && points.is_sorted_by(|a, b| a[0] < b[0]);
            ensure(is_in_order, &place(name), "it needs at least one point, and all in order of time")?;
        }
        validate_cues(&place(""), &self.cues)
    }

    pub(crate) fn things(&self) -> impl Iterator<Item = (Item, &dyn Thing)> {
        KINDS.iter().flat_map(|kind| {
            (0..).map_while(|index| Some((Item::Thing(kind.name, index), (kind.list)(self).thing(index)?)))
        })
    }

    /// Its things on a stage's ground, or else on the floor.
    pub fn objects(&self, ground: Option<Ground>) -> Objects {
        let mut objects = Objects::default();
        self.things().for_each(|(_, thing)| thing.enter(&mut objects, ground));
        objects
    }

    pub fn parameters_at(&self, time: f64) -> Vec<(&str, f32)> {
        let at = |points: &Vec<[f32; 2]>| along(points, time as f32);
        self.parameters.iter().map(|(name, points)| (name.as_str(), at(points))).collect()
    }
}

/// `place` is how an error names their owner.
fn validate_cues(place: &str, cues: &[Cue]) -> Result<(), Error> {
    cues.iter().enumerate().try_for_each(|(index, cue)| {
        let place = format!("{place}cue {} ({})", index + 1, cue.action.kind());
        validate_numbers(&format!("{place}, time"), &[cue.time], 0.0)?;
        cue.action.validate(&place)
    })
}

fn validate_numbers(place: &str, numbers: &[f32], least: f32) -> Result<(), Error> {
    let Some(number) = numbers.iter().find(|it| !(least..=LARGEST).contains(*it)) else { return Ok(()) };
    Err(invalid(place, format!("it has {number}, and must be from {least} to {LARGEST}")))
}

//! The tuning as it is written.

use super::aim::Aim;
use super::balance::Balance;
use super::behaviours::{Behaviours, is_default};
use super::body_values::BodyValues;
use super::channel::Channel;
use super::equipment::Item;
use super::hits::HitRule;
use super::layer::Layer;
use super::profile::{Profile, Values};
use super::ragdoll::Ragdoll;
use super::reaction::Reaction;
use super::recording::Recording;
use super::rule::Rule;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(crate) const TUNING_FORMAT: &str = "tonus-tuning";
/// The newest tuning format that this release reads, and the one that it writes.
pub const TUNING_VERSION: u32 = 2;

/// A tuning's contents, open for editing and not yet validated.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TuningFile {
    /// What it was previewed with.
    #[serde(default)]
    pub world: World,
    /// How hard the solver works on this character.
    #[serde(default)]
    pub solver: Solver,
    /// The bodies.
    pub ragdoll: Ragdoll,
    /// What it carries, or can carry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub equipment: Vec<Item>,
    /// By name: the items that are carried together.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub equipment_sets: BTreeMap<String, Vec<String>>,
    /// Values under every profile.
    #[serde(default)]
    pub base: Values,
    /// The profile that a character starts in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_profile: Option<String>,
    /// By name.
    #[serde(default)]
    pub profiles: BTreeMap<String, Profile>,
    /// What switches profiles on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// By name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub reactions: BTreeMap<String, Reaction>,
    /// Which reaction a hit gets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hits: Vec<HitRule>,
    /// What it does by itself over its clips.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviours: Behaviours,
    /// What is laid over the game's pose, from the lowest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    /// How the hands are pointed at targets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Aim>,
    /// The gains with which it stands by itself. Without them it has the default ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balance: Option<Balance>,
    /// By name: the clips that the behaviours and the hits play. An export writes them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub recordings: BTreeMap<String, Recording>,
    /// By bone: the outermost points of the skin that it moves, which are kept out of walls. Each is three numbers, in
    /// metres from the bone along the axes of rest space. An export writes them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub skin: BTreeMap<String, Vec<f32>>,
    /// The names of the rig's meshes that are never seen, and so have no skin. An export writes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_meshes: Vec<String>,
    /// Other tools' data, kept as it is.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<String, serde_json::Value>,
}

impl TuningFile {
    /// The clips that the behaviours and the hits name. One may come twice.
    pub fn acted_clips(&self) -> impl Iterator<Item = &String> {
        let Behaviours { stagger, falling, wounds, dying, getting_up, .. } = &self.behaviours;
        let poses = [&stagger.pose, &falling.pose, &wounds.pose, &dying.pose].into_iter().flatten();
        poses
            .map(|pose| &pose.clip)
            .chain(&getting_up.clips)
            .chain(self.hits.iter().flat_map(|rule| &rule.clip))
    }

    /// Each body's values, with one profile at full weight or with none.
    pub(crate) fn body_values(&self, profile: Option<&str>) -> Vec<BodyValues> {
        let of_bone = |bone: &str| BodyValues(Channel::ALL.map(|channel| self.value(profile, bone, channel)));
        self.ragdoll.bodies.iter().map(|body| of_bone(&body.bone)).collect()
    }

    /// A body's value with one profile at full weight, or with none.
    pub fn value(&self, profile: Option<&str>, bone: &str, channel: Channel) -> f32 {
        let from_profile = profile.and_then(|name| self.profiles.get(name)?.values.get(bone, channel));
        from_profile.or_else(|| self.base.get(bone, channel)).unwrap_or(channel.spec().default)
    }
}

/// The world that a tuning was previewed in. The runtime never imposes it on a game's world.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// Physics steps per second.
    pub step_hz: f32,
    /// m/s².
    pub gravity: [f32; 3],
}

impl Default for World {
    fn default() -> Self {
        Self { step_hz: 60.0, gravity: [0.0, -9.81, 0.0] }
    }
}

/// Per-character solver settings.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Solver {
    /// The fewest substeps per step. A world that runs more keeps its own count.
    #[serde(deserialize_with = "super::json::whole")]
    pub substeps: u32,
    /// The fewest substeps while the character is limp or released, when contacts carry its weight.
    /// A character smaller than a human gets more, by the square root of its size.
    #[serde(deserialize_with = "super::json::whole")]
    pub limp_substeps: u32,
    /// The fewest solver passes per substep.
    #[serde(deserialize_with = "super::json::whole")]
    pub iterations: u32,
    /// Whether the character's bodies collide with each other.
    pub self_collision: SelfCollision,
    /// The most that a body may outweigh its parent: a lighter parent is made heavier. 0 keeps true masses.
    pub max_mass_ratio: f32,
    /// Ties each end of the ragdoll to its root with a rope as long as the bones between them.
    pub rope: bool,
    /// After each step, moves a body that has come off its joint back onto it.
    pub projection: bool,
    /// After each step, finds the nearest pose and velocities that the joints allow, by true mass.
    pub reduced_coordinates: bool,
    /// Has rapier solve every step, with dynamic bodies. Only then do `iterations`, `rope`, `projection` and
    /// `reduced_coordinates` count: the character's own solver is cheaper, and its joints never open.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub always_full: bool,
}

impl Solver {
    /// In version 1 these three brought rapier in by themselves.
    pub fn migrate_from_version_1(&mut self) {
        self.always_full |= self.rope || self.projection || self.reduced_coordinates;
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            substeps: 4,
            limp_substeps: 8,
            iterations: 2,
            self_collision: SelfCollision::UnlessKeyed,
            max_mass_ratio: 8.0,
            rope: false,
            projection: false,
            reduced_coordinates: false,
            always_full: false,
        }
    }
}

/// Whether a character's bodies collide with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SelfCollision {
    /// They never do.
    Off,
    /// They do, except for a pair that the keyframes themselves put inside each other, until it parts.
    UnlessKeyed,
    /// They do, even against the keyframes.
    Always,
}

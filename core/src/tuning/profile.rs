//! Sparse channel values, and the profiles that name them.

use super::channel::Channel;
use super::response::{ChannelCurve, Response};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

/// Values of some channels.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ChannelValues(pub BTreeMap<Channel, f32>);

impl ChannelValues {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a channel's value must be a number, or for mode a name")]
enum Written {
    Number(f32),
    Choice(String),
}

impl Serialize for ChannelValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(channel, &value)| {
            let choice = channel.spec().choices.get(value as usize);
            (channel.spec().name, choice.map_or(Written::Number(value), |&name| Written::Choice(name.into())))
        }))
    }
}

impl<'de> Deserialize<'de> for ChannelValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |(channel, written): (Channel, Written)| {
            match written {
                Written::Number(value) => channel.validate(value),
                Written::Choice(text) => channel.parse(&text),
            }
            .map(|value| (channel, value))
        };
        let written = BTreeMap::<Channel, Written>::deserialize(deserializer)?;
        written.into_iter().map(read).collect::<Result<_, String>>().map(Self).map_err(D::Error::custom)
    }
}

/// Channel values for a ragdoll. A body's own value wins over `all`; what neither sets falls through.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Values {
    /// For every body.
    #[serde(skip_serializing_if = "ChannelValues::is_empty")]
    pub all: ChannelValues,
    /// By the name of the body's bone. Values for bones without a body are kept and ignored.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bodies: BTreeMap<String, ChannelValues>,
}

impl Values {
    /// The value that these give a body, if any.
    pub fn get(&self, bone: &str, channel: Channel) -> Option<f32> {
        self.own(bone, channel).or_else(|| self.all.0.get(&channel).copied())
    }

    /// The value set on this body in particular, if any.
    pub fn own(&self, bone: &str, channel: Channel) -> Option<f32> {
        self.bodies.get(bone)?.0.get(&channel).copied()
    }
}

/// A named, sparse set of channel values.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// A higher one lies over a lower one. Profiles of equal priority cross-fade.
    #[serde(deserialize_with = "super::json::whole")]
    pub priority: i32,
    /// What it sets.
    pub values: Values,
    /// Channels that follow something, over `values`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<ChannelCurve>,
    /// Multiplies its weight while it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Response>,
}

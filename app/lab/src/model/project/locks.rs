//! Values that auto-tuning leaves alone.

use crate::Project;
use crate::model::error::unknown;
use itertools::iproduct;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use strum::IntoStaticStr;
use tonus_core::Error;
use tonus_core::authoring::{Channel, Reaction};

const REACTION: &str = "reaction";

/// A reaction's own value. Its influence is not one: that would hide a hit, not tune it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReactionValue {
    Impulse,
    Spread,
    Weakening,
    Unpinning,
    HoldS,
    RecoveryS,
}

impl ReactionValue {
    pub const ALL: [Self; 6] =
        [Self::Impulse, Self::Spread, Self::Weakening, Self::Unpinning, Self::HoldS, Self::RecoveryS];

    /// As in a tuning's file.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn of(self, reaction: &mut Reaction) -> &mut f32 {
        match self {
            Self::Impulse => &mut reaction.impulse,
            Self::Spread => &mut reaction.spread,
            Self::Weakening => &mut reaction.weakening,
            Self::Unpinning => &mut reaction.unpinning,
            Self::HoldS => &mut reaction.hold_s,
            Self::RecoveryS => &mut reaction.recovery_s,
        }
    }
}

/// They hold in every profile and for every reaction.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Locks {
    /// By the name of the body's bone.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bodies: BTreeMap<String, BTreeSet<Channel>>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub reaction: BTreeSet<ReactionValue>,
}

impl Locks {
    pub fn holds(&self, bone: &str, channel: Channel) -> bool {
        self.bodies.get(bone).is_some_and(|channels| channels.contains(&channel))
    }

    pub fn set(&mut self, bone: &str, channel: Channel, locked: bool) {
        let channels = self.bodies.entry(bone.to_owned()).or_default();
        if locked {
            channels.insert(channel);
        } else {
            channels.remove(&channel);
        }
        self.bodies.retain(|_, channels| !channels.is_empty());
    }

    /// Locks `BODIES.CHANNEL`, all of `BODIES`, `reaction.VALUE`, or all of `reaction`.
    pub fn add(&mut self, project: &Project, text: &str) -> Result<(), Error> {
        if text == REACTION {
            self.reaction.extend(ReactionValue::ALL);
            return Ok(());
        }
        // A bone's name may have a dot in it, so the whole text is tried first.
        let (bodies, channels) = match (project.bodies_named(text), text.rsplit_once('.')) {
            (Ok(bodies), _) => (bodies, Channel::ALL.to_vec()),
            (Err(error), None) => return Err(error),
            (_, Some((REACTION, name))) => {
                let value = ReactionValue::ALL.into_iter().find(|value| value.name() == name);
                let known = ReactionValue::ALL.map(ReactionValue::name);
                self.reaction.insert(value.ok_or_else(|| unknown("reaction value", name, known))?);
                return Ok(());
            }
            (_, Some((bodies, name))) => {
                let known = Channel::ALL.map(|channel| channel.spec().name);
                let bodies = project.bodies_named(bodies)?;
                (bodies, vec![Channel::from_name(name).ok_or_else(|| unknown("channel", name, known))?])
            }
        };
        for (body, channel) in iproduct!(bodies, channels) {
            self.set(&project.tuning.ragdoll.bodies[body].bone, channel, true);
        }
        Ok(())
    }
}

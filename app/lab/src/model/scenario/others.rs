//! The further characters that a scenario asks for by name. A crowd has its own module, and a bout its rival.

use super::{LARGEST, Scenario, validate_numbers};
use crate::model::error::ensure;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use tonus_core::Error;
use tonus_core::authoring::Solver;

/// Each is a whole take of its own.
const MAX_COMPARISONS: usize = 16;

/// Another character that this one rides as its companion. The carrier follows the scenario's path, and is
/// stepped first and never disturbed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Carrier {
    /// Its project, or its rig for a fresh ragdoll.
    pub file: PathBuf,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// The carrier's bone, by name or role, that the companion sits on.
    pub bone: String,
    /// The companion's root, from that bone, in the carrier's rest pose.
    pub offset: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
}

/// The same character once more, with other settings, in a world of its own beside the first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub label: String,
    pub solver: Solver,
    /// As `--set` takes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
    /// Where it stands, from the first.
    pub offset: [f32; 3],
}

/// The same character once more, beside the first. Each hit signals an event to it, in place of the reaction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DamageTwin {
    /// That of the damage layer.
    pub event: String,
    /// Where it stands, from the first.
    pub offset: [f32; 3],
}

impl Scenario {
    pub(super) fn validate_others(&self) -> Result<(), Error> {
        if let Some(carrier) = &self.carrier {
            let numbers = [carrier.offset, carrier.turn];
            validate_numbers(&self.place("carrier"), numbers.as_flattened(), -LARGEST)?;
            let reason = "a companion cannot stand by itself. Remove the carrier";
            ensure(self.balance.is_none(), &self.place("balance"), reason)?;
        }
        let reason = format!("there may be at most {MAX_COMPARISONS}");
        ensure(self.comparisons.len() <= MAX_COMPARISONS, &self.place("comparisons"), &reason)?;
        let offsets = self.comparisons.iter().map(|other| (other.label.as_str(), other.offset));
        let mut offsets = offsets.chain(self.damage_twin.as_ref().map(|twin| ("damage_twin", twin.offset)));
        offsets.try_for_each(|(label, offset)| validate_numbers(&self.place(label), &offset, -LARGEST))
    }
}

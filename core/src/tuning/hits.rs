//! The table that chooses a hit's reaction.

use serde::{Deserialize, Serialize};

/// m/s: the strongest hit. Beyond it a body leaves its joints.
pub const MOST_STRENGTH: f32 = 30.0;

/// Which part of the character is hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Zone {
    /// With the neck.
    Head,
    /// With the hips, and all that is in no other zone.
    Trunk,
    /// With the hands.
    Arms,
    /// All that it stands on.
    Legs,
}

/// Which side of the character a hit comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Quarter {
    /// It pushes the character backward.
    Front,
    /// It pushes the character forward.
    Back,
    /// The character's own left.
    Left,
    /// The character's own right.
    Right,
}

/// One row of the table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HitRule {
    /// With none, any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<Zone>,
    /// With none, any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Quarter>,
    /// The least strength that it is for, in m/s on a character 1.8 m tall. It scales with the root of the size.
    pub strength: f32,
    /// The reaction's name.
    pub reaction: String,
    /// A recording that is added once to the upper body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
}

/// Of the rows that fit, the one for the greatest strength. Among equals the narrowest wins, and then the last.
pub fn choose_hit(table: &[HitRule], zone: Zone, from: Quarter, strength: f32) -> Option<usize> {
    let fits = |&row: &usize| {
        let rule = &table[row];
        rule.zone.is_none_or(|it| it == zone)
            && rule.from.is_none_or(|it| it == from)
            && rule.strength <= strength
    };
    let rank = |&row: &usize| {
        let rule = &table[row];
        (rule.strength.abs().to_bits(), u8::from(rule.zone.is_some()) + u8::from(rule.from.is_some()))
    };
    (0..table.len()).filter(fits).max_by_key(rank)
}

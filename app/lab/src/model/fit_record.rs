//! What the automatic fit made and what it was made from, saved with the project.

use super::anatomy::Placement;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tonus_core::authoring::Body;

/// The parts of a body that can be edited separately: shape, mass, limit, parent and riders.
pub(crate) type Parts<T> = [T; 5];

/// Lets a later fit tell hand edits from its own work, and a changed rig from the same one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FitRecord {
    /// Fingerprints of the rig's skeleton and skin, and of the project's roles and placement.
    pub(crate) rig: u32,
    pub(crate) choices: u32,
    /// The placement that was guessed for that rig.
    pub(crate) guess: Placement,
    /// The middle of the skin at rest, and its spread along each axis.
    pub(crate) skin: [f32; 6],
    /// Every bone, and where it was at rest.
    pub(crate) bones: BTreeMap<String, [f32; 3]>,
    /// By bone, a fingerprint of each part of the body as it was fitted.
    pub(crate) bodies: BTreeMap<String, Parts<u32>>,
    pub(crate) no_collision: Vec<[String; 2]>,
    /// Hand-edited bodies whose bones are gone. They come back with their bones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) shelved: Vec<Body>,
}

impl FitRecord {
    /// Whether nothing was recorded, as in a project written by hand.
    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }
}

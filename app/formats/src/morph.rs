//! Morph targets, which FBX calls blend shapes.

use crate::OtherKeys;
use glam::Vec3;

/// One weight. It may move several meshes, since each has one material.
#[derive(Debug, Clone, PartialEq)]
pub struct Morph {
    pub name: String,
    /// The name of the meshes that it moves.
    pub owner: String,
    /// While no clip keys it.
    pub usual: f32,
}

/// What a morph does to one mesh at a weight of 1.
#[derive(Debug, Clone, PartialEq)]
pub struct MorphTarget {
    /// An index into the rig's morphs.
    pub morph: usize,
    /// Of the vertices that it moves: the index, and what is added to the position and to the normal.
    pub offsets: Vec<(u32, Vec3, Vec3)>,
}

/// The weights that a clip gives to a run of morphs.
#[derive(Debug, Clone, PartialEq)]
pub struct MorphTrack {
    /// An index into the rig's clips.
    pub clip: usize,
    pub first_morph: usize,
    pub keys: OtherKeys,
}

impl MorphTarget {
    /// Offsets of no length, and those that are not numbers, are dropped.
    pub(crate) fn new(morph: usize, offsets: impl Iterator<Item = (u32, Vec3, Vec3)>) -> Self {
        let counts = |&(_, shift, turn): &(u32, Vec3, Vec3)| {
            (shift + turn).is_finite() && (shift, turn) != (Vec3::ZERO, Vec3::ZERO)
        };
        Self { morph, offsets: offsets.filter(counts).collect() }
    }
}

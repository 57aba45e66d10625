//! Morph targets, which FBX calls blend shapes.

use crate::{Mesh, OtherKeys};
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

impl Mesh {
    /// Its positions and normals with each morph's weight changed by so much. `None` if that moves nothing.
    pub fn morphed(&self, change: impl Fn(usize) -> f32) -> Option<[Vec<[f32; 3]>; 2]> {
        let mut moving = self.targets.iter().filter(|target| change(target.morph).is_normal()).peekable();
        moving.peek()?;
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        for target in moving {
            let weight = change(target.morph);
            for &(vertex, shift, turn) in &target.offsets {
                for (values, offset) in [(&mut positions, shift), (&mut normals, turn)] {
                    if let Some(value) = values.get_mut(vertex as usize) {
                        *value = (Vec3::from(*value) + offset * weight).into();
                    }
                }
            }
        }
        Some([positions, normals])
    }

    pub(crate) fn take_usual_weights(&mut self, morphs: &[Morph]) {
        if let Some(morphed) = self.morphed(|morph| morphs[morph].usual) {
            [self.positions, self.normals] = morphed;
        }
    }
}

//! What a scenario says of a thing that breaks, and how each material behaves.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Of one thing. Each is cut into as many as a hundred smaller pieces.
pub const MAX_CHUNKS: usize = 128;
/// Newton seconds: from a breath to a lorry on a motorway.
pub const STRENGTHS: RangeInclusive<f32> = 1e-6..=1e6;
/// Chunks of a thing that leaves their size open.
const USUAL_CHUNKS: RangeInclusive<f32> = 8.0..=48.0;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("its strength is {0} N·s, and must be from {least} to {most}", least = STRENGTHS.start(), most = STRENGTHS.end())]
    Strength(f32),
    #[error("its chunk_size is {0} m, and must be above 0")]
    ChunkSize(f32),
    #[error(
        "a chunk_size of {size} m cuts it into {count:.0} chunks, and there may be at most {MAX_CHUNKS}. \
         Raise chunk_size, or leave it out"
    )]
    TooManyChunks { size: f32, count: f32 },
    #[error("only a box, a capsule or a hull that has a volume can break. Give it one of those shapes")]
    Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Material {
    Glass,
    Wood,
    Concrete,
}

/// Lengths, speeds and impulses are for the world of a character 1.8 m tall.
pub(crate) struct Traits {
    /// kg/m³, of a fixed thing. A loose one has a mass of its own.
    pub density: f32,
    /// N·s that break a fixed thing.
    pub strength: f32,
    /// The sudden change of speed, in m/s, that breaks a loose thing.
    pub breaking_speed: f32,
    /// Metres across the grain.
    pub chunk_size: f32,
    /// How many times longer than wide a shard is.
    pub stretch: f32,
    pub shards_per_chunk: usize,
    pub grit_per_shard: usize,
    /// The blow, in strengths, that splits a chunk and that splits a shard.
    pub splits_at: [f32; 2],
    /// In chunk sizes: how far from a blow it is felt half as hard.
    pub reach: f32,
    /// The share of its strength that a thing has left once it is cracked.
    pub cracked: f32,
    /// The share of its strength that breaking takes from whatever broke it.
    pub absorbed: f32,
    pub restitution: f32,
    pub friction: f32,
}

const GLASS: Traits = Traits {
    density: 2500.0,
    strength: 180.0,
    breaking_speed: 2.5,
    chunk_size: 0.32,
    stretch: 4.0,
    shards_per_chunk: 18,
    grit_per_shard: 5,
    splits_at: [0.4, 3.2],
    reach: 0.5,
    cracked: 0.02,
    absorbed: 0.35,
    restitution: 0.25,
    friction: 0.45,
};
const WOOD: Traits = Traits {
    density: 550.0,
    strength: 260.0,
    breaking_speed: 3.5,
    chunk_size: 0.12,
    stretch: 6.0,
    shards_per_chunk: 6,
    grit_per_shard: 4,
    splits_at: [1.6, 4.5],
    reach: 1.2,
    cracked: 0.08,
    absorbed: 0.4,
    restitution: 0.3,
    friction: 0.6,
};
const CONCRETE: Traits = Traits {
    density: 2300.0,
    strength: 800.0,
    breaking_speed: 4.5,
    chunk_size: 0.38,
    stretch: 1.0,
    shards_per_chunk: 8,
    grit_per_shard: 6,
    splits_at: [2.6, 4.5],
    reach: 0.5,
    cracked: 0.3,
    absorbed: 0.5,
    restitution: 0.12,
    friction: 0.8,
};

impl Material {
    pub(crate) fn traits(self) -> &'static Traits {
        match self {
            Self::Glass => &GLASS,
            Self::Wood => &WOOD,
            Self::Concrete => &CONCRETE,
        }
    }
}

/// How a thing breaks. In its methods `size` is the character's against a human, and `extent` the thing's whole
/// size along its own axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Breakable {
    pub material: Material,
    /// The least blow that breaks it, in N·s.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strength: Option<f32>,
    /// Metres across its largest pieces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chunk_size: Option<f32>,
    /// Chooses the pattern of cracks.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub seed: u32,
}

fn is_zero(seed: &u32) -> bool {
    *seed == 0
}

impl From<Material> for Breakable {
    fn from(material: Material) -> Self {
        Self { material, strength: None, chunk_size: None, seed: 0 }
    }
}

impl Breakable {
    pub fn validate(&self, extent: Vec3) -> Result<(), Error> {
        if let Some(strength) = self.strength.filter(|strength| !STRENGTHS.contains(strength)) {
            return Err(Error::Strength(strength));
        }
        if !(extent.is_finite() && extent.min_element() > 0.0) {
            return Err(Error::Shape);
        }
        match self.chunk_size.map(|size| (size, self.chunks_of(size, extent).round())) {
            Some((size, _)) if !(size > 0.0 && size.is_finite()) => Err(Error::ChunkSize(size)),
            Some((size, count)) if count > MAX_CHUNKS as f32 => Err(Error::TooManyChunks { size, count }),
            _ => Ok(()),
        }
    }

    /// Its own, or else its material's: for a fixed thing, or for a loose one of this mass.
    pub fn strength_for(&self, mass: Option<f32>, size: f32) -> f32 {
        let traits = self.material.traits();
        // Masses go with the cube of size, and the speeds of falls with its root.
        let usual = mass.map_or(traits.strength * size.powi(3), |mass| mass * traits.breaking_speed);
        self.strength.unwrap_or((usual * size.sqrt()).clamp(*STRENGTHS.start(), *STRENGTHS.end()))
    }

    /// Its own, or else the nearest to its material's that gives neither a few chunks nor very many.
    pub fn chunk_size_for(&self, extent: Vec3, size: f32) -> f32 {
        self.chunk_size.unwrap_or_else(|| {
            let usual = self.material.traits().chunk_size * size;
            let most = self.size_giving(*USUAL_CHUNKS.start(), extent);
            usual.max(self.size_giving(*USUAL_CHUNKS.end(), extent)).min(most)
        })
    }

    /// The least chunk size that is allowed.
    pub fn least_chunk_size(&self, extent: Vec3) -> f32 {
        self.size_giving(MAX_CHUNKS as f32, extent)
    }

    pub fn chunk_count(&self, extent: Vec3, size: f32) -> usize {
        (self.chunks_of(self.chunk_size_for(extent, size), extent).round() as usize).clamp(2, MAX_CHUNKS)
    }

    fn chunks_of(&self, chunk_size: f32, extent: Vec3) -> f32 {
        (self.across_grain(extent) / chunk_size).max(Vec3::ONE).element_product()
    }

    /// The inverse of `chunks_of`, whichever number of axes is longer than a chunk.
    fn size_giving(&self, count: f32, extent: Vec3) -> f32 {
        let mut sides = self.across_grain(extent).to_array();
        sides.sort_by(|a, b| b.total_cmp(a));
        let [long, middle, short] = sides;
        (long / count).max((long * middle / count).sqrt()).max(libm::cbrtf(long * middle * short / count))
    }

    /// The extent, shrunk along wood's grain until its chunks are as long as they are wide.
    fn across_grain(&self, mut extent: Vec3) -> Vec3 {
        if self.material == Material::Wood {
            let along = extent.max_position();
            extent[along] /= WOOD.stretch;
        }
        extent
    }
}

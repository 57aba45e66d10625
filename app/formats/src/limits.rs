//! How much a file may hold. Each is validated before the memory is taken.

use crate::error::{Fault, Parsed};

/// The most of something that one file may hold.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub what: &'static str,
    pub most: usize,
}

/// Of one file, and of all the buffers that it refers to or unpacks.
pub const BYTES: Limit = Limit { what: "bytes", most: 1 << 30 };
pub const NODES: Limit = Limit { what: "nodes", most: 200_000 };
/// Below 65,536, so that a vertex can name any bone in 16 bits.
pub const BONES: Limit = Limit { what: "bones", most: 20_000 };
pub const DEPTH: Limit = Limit { what: "levels of nesting", most: 4_096 };
/// A mesh counts once for each material and each node that shows it.
pub const MESHES: Limit = Limit { what: "meshes", most: 100_000 };
pub const VERTICES: Limit = Limit { what: "vertices", most: 8_000_000 };
pub const TRIANGLES: Limit = Limit { what: "triangles", most: 16_000_000 };
/// Each mesh counts the bones of its skin.
pub const SKIN_JOINTS: Limit = Limit { what: "joints in its meshes' skins", most: 8_000_000 };
/// Each mesh counts its vertices once for each of its morph targets.
pub const MORPHED: Limit = Limit { what: "vertices in morph targets", most: 32_000_000 };
pub const CLIPS: Limit = Limit { what: "clips", most: 10_000 };
/// Over all clips. Half an hour of 100 bones at 120 frames a second is 22 million.
pub const KEYS: Limit = Limit { what: "keys", most: 100_000_000 };
/// What graphics cards accept.
pub const IMAGE_SIDE: Limit = Limit { what: "pixels along a side", most: 16_384 };

impl Limit {
    pub(crate) fn passed_by(self, found: usize) -> Fault {
        Fault::OverLimit { what: self.what, found: found as u64, limit: self.most as u64 }
    }

    pub(crate) fn validate(self, found: usize) -> Parsed<()> {
        if found > self.most { Err(self.passed_by(found)) } else { Ok(()) }
    }

    /// Adds `more` to a running total, and checks it.
    pub(crate) fn spend(self, total: &mut usize, more: usize) -> Parsed<()> {
        *total = total.saturating_add(more);
        self.validate(*total)
    }
}

//! Which things in a scene collide.

use serde::{Deserialize, Serialize};

/// One bit for each layer. Two things collide if each is in a layer that the other meets. The default is in all and meets all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CollisionLayers {
    /// The layers that it is in.
    pub is_in: u32,
    /// The layers that it collides with.
    pub meets: u32,
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self { is_in: u32::MAX, meets: u32::MAX }
    }
}

impl CollisionLayers {
    /// Whether two things of these layers collide.
    pub fn collide(self, other: Self) -> bool {
        self.is_in & other.meets != 0 && other.is_in & self.meets != 0
    }
}

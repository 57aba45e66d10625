//! A frame that takes less room.

use super::Rigid;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A [`Rigid`] without the padding and the alignment of its `Quat`, for what a character keeps of every body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Packed {
    pub position: Vec3,
    rotation: [f32; 4],
}

impl Packed {
    #[inline]
    pub fn get(&self) -> Rigid {
        Rigid::new(self.position, Quat::from_array(self.rotation))
    }
}

impl From<Rigid> for Packed {
    #[inline]
    fn from(Rigid { position, rotation }: Rigid) -> Self {
        Self { position, rotation: rotation.into() }
    }
}

impl Default for Packed {
    fn default() -> Self {
        Rigid::IDENTITY.into()
    }
}

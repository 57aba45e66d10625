//! How far behaviours have carried a character from where the game has its root.

use crate::Transform;
use glam::{Quat, Vec3};

/// A move of the root, from [`Character::take_displacement`](crate::Character::take_displacement).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Displacement {
    /// Metres to add to the root's place in the world. A game that keeps its roots on the ground by itself may leave
    /// out the vertical part.
    pub shift: [f32; 3],
    /// A quaternion that turns the root on the spot, about the world's vertical.
    pub turn: [f32; 4],
}

impl Displacement {
    /// The root, moved.
    #[must_use]
    pub fn apply(&self, root: Transform) -> Transform {
        Transform {
            translation: (Vec3::from(root.translation) + Vec3::from(self.shift)).into(),
            rotation: (Quat::from_array(self.turn) * Quat::from_array(root.rotation)).normalize().to_array(),
            ..root
        }
    }
}

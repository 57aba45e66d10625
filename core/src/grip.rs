//! A body that holds on to something.

use crate::math::from_mint;
use glam::Vec3;

/// Holds a point of a body to a place, an obstacle, a loose body or another character. It serves hanging, dragging and
/// carrying.
///
/// ```
/// # use tonus_core::{Grip, private_world::Character};
/// # fn hang(character: &mut Character, hand: usize, palm: [f32; 3]) -> Result<(), tonus_core::Error> {
/// character.grip(Grip::new(hand, palm).drawn_to([0.0, 2.3, 0.0]).breaking_at(2000.0))
/// # }
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grip {
    pub(crate) bone: usize,
    pub(crate) point: Vec3,
    pub(crate) to: Vec3,
    pub(crate) breaks_at: f32,
    pub(crate) is_rigid: bool,
}

impl Grip {
    /// The body that moves `bone` holds on at `point`, which is in the world as the bodies stand now. It swivels there,
    /// and never breaks.
    pub fn new(bone: usize, point: impl Into<mint::Vector3<f32>>) -> Self {
        let point = from_mint(point);
        Self { bone, point, to: point, breaks_at: f32::INFINITY, is_rigid: false }
    }

    /// Holds on to another point, which is in the world too. The two are drawn together in about a third of a second.
    #[must_use]
    pub fn drawn_to(self, point: impl Into<mint::Vector3<f32>>) -> Self {
        Self { to: from_mint(point), ..self }
    }

    /// Lets go under this many newtons. A person weighs about 700.
    #[must_use]
    pub fn breaking_at(self, newtons: f32) -> Self {
        Self { breaks_at: newtons, ..self }
    }

    /// Also keeps the two from turning against each other, as a hand keeps a mug upright. Two characters always swivel.
    #[must_use]
    pub fn rigid(self) -> Self {
        Self { is_rigid: true, ..self }
    }
}

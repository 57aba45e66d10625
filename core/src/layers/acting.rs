//! What a game tells the layers about one instant.

use crate::math::from_mint;
use crate::{Hand, Transform};
use glam::Vec3;

/// What a character is doing at one instant, for [`Layers::apply`](crate::Layers::apply). A number that is not
/// finite counts as absent.
#[derive(Debug, Clone, Copy)]
pub struct Acting<'a> {
    pub(super) root: Transform,
    pub(super) seconds: f64,
    pub(super) weights: &'a [(&'a str, f32)],
    pub(super) parameters: &'a [(&'a str, f32)],
    pub(super) events: &'a [(&'a str, f32)],
    /// By hand: a point in the world, and a weight above 0.
    pub(super) targets: [Option<(Vec3, f32)>; 2],
}

impl<'a> Acting<'a> {
    /// `root` places the character in the world, without scale. `seconds` is the clock by which layers repeat.
    pub fn new(root: Transform, seconds: f64) -> Self {
        let seconds = if seconds.is_finite() { seconds } else { 0.0 };
        Self { root, seconds, weights: &[], parameters: &[], events: &[], targets: [None; 2] }
    }

    /// Weights from -1 to 2, by layer, in place of the tuning's.
    #[must_use]
    pub fn with_weights(self, weights: &'a [(&'a str, f32)]) -> Self {
        Self { weights, ..self }
    }

    /// Named numbers for weights to follow: the same that a [`Step`](crate::Step) takes.
    #[must_use]
    pub fn with_parameters(self, parameters: &'a [(&'a str, f32)]) -> Self {
        Self { parameters, ..self }
    }

    /// Recent game events, each with the seconds since it. An event that is listed twice plays its layers twice.
    #[must_use]
    pub fn since(self, events: &'a [(&'a str, f32)]) -> Self {
        Self { events, ..self }
    }

    /// Points a hand at a place in the world, in metres. A `weight` between 0 and 1 raises or lowers the arm.
    #[must_use]
    pub fn aiming(mut self, hand: Hand, target: impl Into<mint::Vector3<f32>>, weight: f32) -> Self {
        let target = from_mint(target);
        let is_usable = target.length_squared().is_finite() && weight > 0.0 && self.root.is_finite();
        self.targets[hand as usize] = is_usable.then(|| (target, weight.min(1.0)));
        self
    }
}

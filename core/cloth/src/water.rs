//! Water with a flat surface, in which cloth is nearly weightless and goes with the current.

use glam::Vec3A;

/// Water's density over the air's.
pub(crate) const DENSITY: f32 = 800.0;
/// The share of wet cloth's weight that water carries, so that it sinks slowly.
pub(crate) const BUOYANCY: f32 = 0.9;
/// Metres at size 1 below the surface, over which cloth goes from dry to sunk.
const SOAKING_DEPTH: f32 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Water {
    /// A point on it.
    pub surface: Vec3A,
    pub current: Vec3A,
}

impl Water {
    /// From 0 in the air to 1 under water.
    pub fn sunk(&self, at: Vec3A, up: Vec3A, size: f32) -> f32 {
        ((self.surface - at).dot(up) / (SOAKING_DEPTH * size)).clamp(0.0, 1.0)
    }
}

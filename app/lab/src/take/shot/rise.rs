//! How far something that can be climbed raises the root.

use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Over and above the ground's own height and slope.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Rise {
    pub height: f32,
    /// Rise per metre along X and Z.
    pub slope: Vec3,
    /// On levels: the height in the world of what is stood on, from which the next tick looks for its own.
    pub storey: f32,
}

/// The ticks of one segment that have been read. A copy starts empty, because it is made in order to be changed.
#[derive(Debug, Default)]
pub(in crate::take) struct Ticks(pub(super) Mutex<BTreeMap<i64, Rise>>);

impl Clone for Ticks {
    fn clone(&self) -> Self {
        Self::default()
    }
}

//! The channel values in force on one body.

use super::channel::Channel;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// Every channel's value for one body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BodyValues(pub(crate) [f32; Channel::ALL.len()]);

impl Index<Channel> for BodyValues {
    type Output = f32;

    fn index(&self, channel: Channel) -> &f32 {
        &self.0[channel as usize]
    }
}

impl IndexMut<Channel> for BodyValues {
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.0[channel as usize]
    }
}

impl BodyValues {
    pub(crate) fn is_animated(&self) -> bool {
        self[Channel::Mode] < 0.5
    }

    /// Whether something outside the character keeps this body at its keys.
    pub(crate) fn is_held(&self) -> bool {
        self.is_animated() || self[Channel::Pin] > 0.0 || self[Channel::Snap] > 0.0
    }

    /// Whether nothing at all pulls it toward its keys.
    pub(crate) fn is_limp(&self) -> bool {
        !self.is_held() && self[Channel::Muscle] == 0.0
    }

    pub(crate) fn move_toward(&mut self, channel: Channel, value: f32, share: f32) {
        self[channel] = if share >= 1.0 { value } else { self[channel] + (value - self[channel]) * share };
    }
}

//! The channel values in force on one body.

use super::channel::Channel;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::{Index, IndexMut};

/// Every channel's value for one body.
#[derive(Debug, Clone, Copy, PartialEq)]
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
    pub(crate) fn is_pinned(&self) -> bool {
        self.is_animated() || self[Channel::Pin] > 0.0 || self[Channel::Snap] > 0.0
    }

    /// Whether nothing at all pulls it toward its keys.
    pub(crate) fn is_limp(&self) -> bool {
        !self.is_pinned() && self[Channel::Muscle] == 0.0
    }

    pub(crate) fn move_toward(&mut self, channel: Channel, value: f32, share: f32) {
        self[channel] = if share >= 1.0 { value } else { self[channel] + (value - self[channel]) * share };
    }
}

/// Snapshots hold this many channels as they are. Any more are a NaN and then a list, so that an earlier snapshot
/// still opens, with the later channels at their defaults.
const FIRST_CHANNELS: usize = 17;

impl Serialize for BodyValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match <[f32; FIRST_CHANNELS]>::try_from(&self.0[..]) {
            Ok(first) => first.serialize(serializer),
            Err(_) => (f32::NAN, &self.0[..]).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for BodyValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(2, Self(Channel::ALL.map(|channel| channel.spec().default)))
    }
}

impl<'de> Visitor<'de> for BodyValues {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a body's channel values")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<Self, A::Error> {
        let short = || A::Error::custom("channel values are missing");
        let first: f32 = parts.next_element()?.ok_or_else(short)?;
        let values: Option<Vec<f32>> = match first.is_nan() {
            true => parts.next_element()?,
            false => {
                parts.next_element::<[f32; FIRST_CHANNELS - 1]>()?.map(|rest| [&[first], &rest[..]].concat())
            }
        };
        self.0.iter_mut().zip(values.ok_or_else(short)?).for_each(|(own, read)| *own = read);
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn channels_that_a_snapshot_lacks_have_their_defaults() {
        let bytes = postcard::to_allocvec(&(f32::NAN, vec![0.25_f32, 7.0])).unwrap();
        let values: BodyValues = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(
            [Channel::Influence, Channel::Muscle, Channel::Damping].map(|it| values[it]),
            [0.25, 7.0, 1.0]
        );
    }
}

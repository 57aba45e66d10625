//! The ranges that several parts of a tuning share.

use crate::Error;
use glam::Vec4;
use std::ops::RangeInclusive;

pub(super) const SHARE: RangeInclusive<f32> = 0.0..=1.0;
/// Longer than any clip.
pub(super) const SECONDS: RangeInclusive<f32> = 0.0..=36_000.0;

pub(super) fn within(place: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), Error> {
    let (least, most) = (range.start(), range.end());
    let reason = format_args!("it is {value}, and must be from {least} to {most}");
    Error::unless(range.contains(&value), place, reason)
}

pub(super) fn validate_rotation(place: &str, rotation: [f32; 4]) -> Result<(), Error> {
    within(&format!("{place}, the quaternion's length"), Vec4::from(rotation).length(), 0.9..=1.1)
}

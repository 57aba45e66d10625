//! The tolerances of layers and aim.

/// Radians or lengths, per 1 + the difference's own size: how far a stored difference may be from its clip between
/// keys. It keeps every turn within 0.006°.
pub(super) const RESAMPLING_ERROR: f32 = 2.5e-5;
/// Times that the span between two keys may be halved to get there: enough for a half turn between keys.
pub(super) const MOST_HALVINGS: u32 = 7;
/// Stored differences that halving may make for one layer, of 32 bytes each. A long capture is halved less.
pub(super) const MOST_DIFFERENCES: usize = 4 << 20;
/// Radians or lengths. A property that never differs from the base by more is rounding, and is not stored.
pub(super) const NO_DIFFERENCE: f32 = 1e-6;

/// Radians from the front beyond which a target turns the trunk less and less, and straight behind not at all, so
/// that the trunk never has to change sides at once.
pub(super) const TRUNK_UNWINDS_FROM: f32 = std::f32::consts::FRAC_PI_2;
/// Of the distance from shoulder to muzzle. A nearer target is moved out to here: no line from the muzzle meets it.
pub(super) const NEAREST_TARGET: f32 = 1.1;
/// Added to 1 - cos of the angle from an aim pose, so that its weight is finite on the pose itself.
pub(super) const POSE_SOFTNESS: f32 = 1e-4;

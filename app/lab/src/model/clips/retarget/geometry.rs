//! Rotations from directions.

use glam::{Mat3, Quat, Vec3};

/// The shortest rotation from one direction to another; none if either has no length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let ends = from.try_normalize().zip(to.try_normalize());
    ends.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to).normalize())
}

/// The rotation that takes Y to `up` exactly, and X as near to `left` as that allows.
pub(super) fn frame(up: Vec3, left: Vec3) -> Option<Quat> {
    let up = up.try_normalize()?;
    let forward = left.cross(up).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward)).normalize())
}

/// The 24 rotations that take axes to axes, starting with none at all.
pub(super) fn right_angled() -> impl Iterator<Item = Quat> {
    const AXES: [Vec3; 6] = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    AXES.into_iter().flat_map(|up| AXES.into_iter().filter_map(move |left| frame(up, left)))
}

/// Radians, from −π to π, that a rotation turns about a unit axis.
pub(super) fn twist_angle(rotation: Quat, axis: Vec3) -> f32 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    2.0 * libm::atan2f(rotation.xyz().dot(axis), rotation.w)
}

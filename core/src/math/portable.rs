//! Functions whose bits are the same on every platform. The standard library's and glam's call the system's own.

use super::{turn_of, turn_vector};
use glam::{Quat, Vec3};
use std::f32::consts::PI;

pub(crate) use libm::{
    acosf as acos, asinf as asin, atan2f as atan2, cosf as cos, expf as exp, powf, sinf as sin,
};

/// A turn of `angle` radians about X.
pub(crate) fn about_x(angle: f32) -> Quat {
    turn_of(Vec3::X * angle)
}

pub(crate) fn about_y(angle: f32) -> Quat {
    turn_of(Vec3::Y * angle)
}

pub(crate) fn about_z(angle: f32) -> Quat {
    turn_of(Vec3::Z * angle)
}

/// The shortest turn from one unit vector to another.
pub(crate) fn turn_between(from: Vec3, to: Vec3) -> Quat {
    let cosine = from.dot(to);
    if cosine < 2.0 * f32::EPSILON - 1.0 {
        return turn_of(from.any_orthonormal_vector() * PI);
    }
    Quat::from_vec4(from.cross(to).extend(1.0 + cosine)).normalize()
}

/// From one rotation toward another, by `most` radians at most.
pub(crate) fn turn_toward(from: Quat, to: Quat, most: f32) -> Quat {
    let turn = turn_vector(to * from.conjugate());
    if turn.length() <= most { to } else { turn_of(turn.clamp_length_max(most)) * from }
}

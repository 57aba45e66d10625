//! Rigid frames and rotations, in glam's types.

use super::Transform;
use glam::{Affine3A, Mat3A, Quat, Vec3};
use std::ops::Mul;

/// The matrix of a transform.
pub fn affine(transform: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        transform.scale.into(),
        Quat::from_array(transform.rotation),
        transform.translation.into(),
    )
}

/// The transform nearest to a matrix. Shear is lost, and mirroring goes to X.
pub fn from_affine(matrix: &Affine3A) -> Transform {
    let axes = matrix.matrix3;
    let mirror = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    let scale = [mirror * axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()];
    Transform { scale, ..Rigid::of(matrix).to_transform() }
}

/// The shortest turn of `rotation`, as its axis times its angle in radians.
pub fn turn_vector(rotation: Quat) -> Vec3 {
    let (axis, w) =
        if rotation.w < 0.0 { (-rotation.xyz(), -rotation.w) } else { (rotation.xyz(), rotation.w) };
    let sine = axis.length();
    // `acos(w)` would lose every angle under 0.04° to rounding.
    if sine < 1e-6 { axis * 2.0 } else { axis * (2.0 * sine.atan2(w) / sine) }
}

/// Spherical interpolation that returns its ends exactly.
pub(crate) fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    if share <= 0.0 || from == to {
        from
    } else if share >= 1.0 {
        to
    } else {
        from.slerp(to, share).normalize()
    }
}

/// A position and a rotation.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rigid {
    /// Metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
}

impl Rigid {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY };

    /// A frame from its parts.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A matrix without its scale and shear. A mirrored one has its X negated first.
    pub fn of(matrix: &Affine3A) -> Self {
        let axes = matrix.matrix3;
        // Y is kept exactly because most tools run bones along it.
        let rotation = axes.y_axis.try_normalize().and_then(|y| {
            let x = y.cross(axes.z_axis).try_normalize()?;
            Some(Quat::from_mat3a(&Mat3A::from_cols(x, y, x.cross(y))).normalize())
        });
        Self { position: matrix.translation.into(), rotation: rotation.unwrap_or(Quat::IDENTITY) }
    }

    /// The frame that undoes this one.
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position: rotation * -self.position, rotation }
    }

    /// A point of this frame, in the frame's parent.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// The frame `share` of the way to `other`.
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let position = if share >= 1.0 {
            other.position
        } else {
            self.position + (other.position - self.position) * share
        };
        Self { position, rotation: slerp(self.rotation, other.rotation, share) }
    }

    /// The angle between two frames' rotations, in radians.
    pub fn angle_to(&self, other: &Self) -> f32 {
        turn_vector(other.turn_from(self)).length()
    }

    /// The turn that takes `other`'s rotation to this one's; exactly none if they are equal.
    pub fn turn_from(&self, other: &Self) -> Quat {
        if self.rotation == other.rotation {
            Quat::IDENTITY
        } else {
            (self.rotation * other.rotation.conjugate()).normalize()
        }
    }

    /// As a matrix.
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    /// As a transform of scale 1.
    pub fn to_transform(&self) -> Transform {
        Transform { translation: self.position.into(), rotation: self.rotation.to_array(), scale: [1.0; 3] }
    }
}

impl From<&Transform> for Rigid {
    fn from(transform: &Transform) -> Self {
        Self { position: transform.translation.into(), rotation: Quat::from_array(transform.rotation) }
    }
}

impl Mul for Rigid {
    type Output = Self;

    fn mul(self, child: Self) -> Self {
        Self { position: self.point(child.position), rotation: self.rotation * child.rotation }
    }
}

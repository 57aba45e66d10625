//! Rigid frames and rotations, in glam's types.

mod knee;
pub(crate) mod lanes;
mod packed;
mod portable;
mod transform;
mod two_bones;
mod velocity;

pub use knee::bend_knee;
pub(crate) use packed::Packed;
pub(crate) use portable::*;
pub use transform::Transform;
pub use two_bones::TwoBones;
pub(crate) use velocity::Velocity;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;
use std::ops::{Add, Mul};

/// The matrix of a transform.
#[inline]
pub fn affine(transform: &Transform) -> Affine3A {
    let Transform { translation, rotation, scale: [x, y, z] } = *transform;
    let axes = axes_of(Quat::from_array(rotation));
    Affine3A {
        matrix3: Mat3A::from_cols(axes.x_axis * x, axes.y_axis * y, axes.z_axis * z),
        translation: Vec3A::from_array(translation),
    }
}

/// The matrix of a rotation. Glam's own works one number at a time, and a pose needs one for every bone.
#[inline]
pub(crate) fn axes_of(rotation: Quat) -> Mat3A {
    let q = Vec4::from(rotation);
    let (twice, squares) = (q + q, q * (q + q));
    // In the order xy, yz, zx.
    let (products, spins) = (q * twice.yzxw(), q.wwww() * twice.zxyw());
    let (own, sums, differences) =
        (Vec4::ONE - squares.yzxw() - squares.zxyw(), products + spins, products - spins);
    Mat3A::from_cols(
        Vec3A::new(own.x, sums.x, differences.z),
        Vec3A::new(differences.x, own.y, sums.y),
        Vec3A::new(sums.z, differences.y, own.z),
    )
}

/// `rotation * vector` for a unit rotation, in half of glam's instructions.
#[inline]
pub(crate) fn rotate(rotation: Quat, vector: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(rotation.into());
    let across = axis.cross(vector + vector);
    vector + across * rotation.w + axis.cross(across)
}

/// The transform nearest to a matrix. Shear is lost, and mirroring goes to X.
pub fn from_affine(matrix: &Affine3A) -> Transform {
    let axes = matrix.matrix3;
    let mirror = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    let scale = [mirror * axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()];
    Transform { scale, ..Rigid::of(matrix).to_transform() }
}

/// One number, or one in each lane.
pub(crate) trait Number:
    Copy + Add<Output = Self> + Add<f32, Output = Self> + Mul<Output = Self> + Mul<f32, Output = Self>
{
}

impl Number for f32 {}
impl Number for Vec4 {}

/// Too little to change a series, and enough to keep its powers from the subnormal numbers, which are slow.
const TINY: f32 = 1e-8;

/// atan(t) / t, from t², for t up to 1. The coefficients are Abramowitz and Stegun's 4.4.49, good to 2e-8.
#[inline]
pub(crate) fn arctangent_ratio<T: Number>(square: T) -> T {
    let a = square + TINY;
    let b = a * a;
    let low = (a * -0.333_331_45 + 1.0) + b * (a * -0.142_089 + 0.199_935_51);
    let high = (a * -0.075_289_64 + 0.106_562_64) + b * (a * -0.016_165_737 + 0.042_909_615);
    low + b * b * (high + b * b * 0.002_866_225_8)
}

/// The square of the angle up to which this series is exact in an `f32`. That is half a turn of one radian.
const SERIES_END: f32 = 0.25;

/// sin(x) / x and cos(x), from x².
#[inline(always)]
fn sine_ratio_and_cosine<T: Number>(square: T) -> (T, T) {
    let a = square + TINY;
    let sine = (a * (-1.0 / 6.0) + 1.0) + a * a * (a * (-1.0 / 5040.0) + 1.0 / 120.0);
    (sine, (a * -0.5 + 1.0) + a * a * (a * (a * (1.0 / 40320.0) + -1.0 / 720.0) + 1.0 / 24.0))
}

/// The shortest turn of a unit `rotation`, as its axis times its angle in radians.
#[inline]
pub fn turn_vector(rotation: Quat) -> Vec3 {
    // The tangent of a quarter of the angle. `acos(w)` would lose every angle under 0.04° to rounding.
    let tangent = Vec3A::from_vec4(rotation.into()) * (1.0 + rotation.w.abs()).recip().copysign(rotation.w);
    (tangent * (4.0 * arctangent_ratio(tangent.length_squared()))).into()
}

/// A quick test that a unit `rotation` turns by under `angle` radians. It misses those over two thirds of that.
#[inline]
pub(crate) fn is_well_within(rotation: Quat, angle: f32) -> bool {
    // An angle is never over π times the sine of its half.
    Vec3A::from_vec4(rotation.into()).length_squared() * (PI * PI) < angle * angle
}

/// The inverse of [`turn_vector`].
#[inline]
pub(crate) fn turn_of(turn: impl Into<Vec3A>) -> Quat {
    let half = turn.into() * 0.5;
    let a = half.length_squared();
    if a > SERIES_END {
        let (sine, cosine) = libm::sincosf(a.sqrt());
        return Quat::from_vec4((half * (sine / a.sqrt())).extend(cosine));
    }
    let (sine, cosine) = sine_ratio_and_cosine(a);
    Quat::from_vec4((half * sine).extend(cosine))
}

/// Takes the rounding out of a rotation's length, with no square root.
#[inline]
pub(crate) fn renormalize(rotation: Quat) -> Quat {
    rotation * (1.5 - 0.5 * rotation.length_squared())
}

/// Spherical interpolation that returns its ends exactly.
#[inline]
pub(crate) fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    if share <= 0.0 || from == to {
        from
    } else if share >= 1.0 {
        to
    } else {
        (turn_of(turn_vector(to * from.conjugate()) * share) * from).normalize()
    }
}

/// A position and a rotation.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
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
    #[inline]
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A matrix without its scale and shear. A mirrored one has its X negated first.
    #[inline]
    pub fn of(matrix: &Affine3A) -> Self {
        let axes = matrix.matrix3;
        // Y is kept exactly because most tools run bones along it.
        let x = axes.y_axis.cross(axes.z_axis);
        let (x, y) = (x / x.length(), axes.y_axis / axes.y_axis.length());
        let rotation = Quat::from_mat3a(&Mat3A::from_cols(x, y, x.cross(y)));
        let is_valid = (rotation.length_squared() - 1.0).abs() < 0.1;
        Self {
            position: matrix.translation.into(),
            rotation: if is_valid { renormalize(rotation) } else { Quat::IDENTITY },
        }
    }

    /// The frame that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position: rotate(rotation, (-self.position).into()).into(), rotation }
    }

    /// `self.inverse() * other`.
    #[inline]
    pub fn seeing(&self, other: &Self) -> Self {
        let back = self.rotation.conjugate();
        Self {
            position: rotate(back, (other.position - self.position).into()).into(),
            rotation: back * other.rotation,
        }
    }

    /// A point of this frame, in the frame's parent.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        (Vec3A::from(self.position) + rotate(self.rotation, point.into())).into()
    }

    /// The frame `share` of the way to `other`.
    #[inline]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let position = if share >= 1.0 {
            other.position
        } else {
            self.position + (other.position - self.position) * share
        };
        Self { position, rotation: slerp(self.rotation, other.rotation, share) }
    }

    /// The angle between two frames' rotations, in radians.
    #[inline]
    pub fn angle_to(&self, other: &Self) -> f32 {
        turn_vector(other.turn_from(self)).length()
    }

    /// The rotation of `other` in this frame.
    pub(crate) fn turn_to(&self, other: &Self) -> Quat {
        (self.rotation.conjugate() * other.rotation).normalize()
    }

    /// The turn that takes `other`'s rotation to this one's; exactly none if they are equal.
    #[inline]
    pub fn turn_from(&self, other: &Self) -> Quat {
        if self.rotation == other.rotation {
            Quat::IDENTITY
        } else {
            renormalize(self.rotation * other.rotation.conjugate())
        }
    }

    /// As a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A { matrix3: axes_of(self.rotation), translation: self.position.into() }
    }

    /// As a transform of scale 1.
    #[inline]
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

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self { position: self.point(child.position), rotation: self.rotation * child.rotation }
    }
}

/// A vector that a game passed.
pub(crate) fn from_mint(vector: impl Into<mint::Vector3<f32>>) -> Vec3 {
    Vec3::from_array(vector.into().into())
}

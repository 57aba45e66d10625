//! Rotations of four bones at once, one in each SIMD lane, with polynomials for the sine and the arccosine.

use crate::Transform;
use glam::{Mat4, Vec4};
use std::ops::Mul;

/// The X, Y and Z of four turns, each an axis times an angle in radians.
pub(super) type Turns = [Vec4; 3];

/// Of the series of sin(x)/x and cos(x) in x²: enough for 2e-7 at x = π, which is a half turn at weight 2.
const TERMS: usize = 9;

/// Each term, from the highest, of sin(x)/x and of cos(x).
const SERIES: [[Vec4; 2]; TERMS] = {
    let (mut series, mut cosine, mut term) = ([[Vec4::ZERO; 2]; TERMS], 1.0, 0);
    while term < TERMS {
        let sine = cosine / (2 * term + 1) as f32;
        series[TERMS - 1 - term] = [Vec4::splat(sine), Vec4::splat(cosine)];
        cosine = -sine / (2 * term + 2) as f32;
        term += 1;
    }
    series
};

/// acos(c) / √(1 - c) for c from 0 to 1, from the highest power; right to 2e-7.
const ARCCOSINE: [f32; 8] = [
    -0.001_262_491,
    0.006_670_09,
    -0.017_088_126,
    0.030_891_88,
    -0.050_174_303,
    0.088_978_99,
    -0.214_598_8,
    std::f32::consts::FRAC_PI_2,
];

/// The X, Y, Z and W of four quaternions.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rotations([Vec4; 4]);

#[inline(always)]
fn transposed(a: Vec4, b: Vec4, c: Vec4, d: Vec4) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

impl Rotations {
    #[inline(always)]
    pub fn read(pose: &[Transform], bones: &[usize; 4]) -> Self {
        let lane = |lane: usize| Vec4::from(pose[bones[lane]].rotation);
        Self(transposed(lane(0), lane(1), lane(2), lane(3)))
    }

    #[inline(always)]
    pub fn write(self, pose: &mut [Transform], bones: &[usize; 4]) {
        let [x, y, z, w] = self.0;
        for (&bone, rotation) in bones.iter().zip(transposed(x, y, z, w)) {
            pose[bone].rotation = rotation.to_array();
        }
    }

    /// Of turns, each times its weight, of up to a whole circle.
    #[inline(always)]
    pub fn of([x, y, z]: Turns, weights: Vec4) -> Self {
        let half = weights * 0.5;
        let squared = (x * x + y * y + z * z) * (half * half);
        let [sine, cosine] = SERIES[1..]
            .iter()
            .fold(SERIES[0], |sums, terms| [sums[0] * squared + terms[0], sums[1] * squared + terms[1]]);
        let scale = sine * half;
        Self([x * scale, y * scale, z * scale, cosine])
    }

    #[inline(always)]
    pub fn shortest_turns(self) -> Turns {
        let [x, y, z, w] = self.0;
        let cosine = w.abs();
        let arc = ARCCOSINE[1..].iter().fold(Vec4::splat(ARCCOSINE[0]), |sum, &term| sum * cosine + term);
        let scale = (arc * 2.0 / (cosine + 1.0).sqrt()).copysign(w);
        [x * scale, y * scale, z * scale]
    }

    /// With W negated, which is the same rotation as the conjugate.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([x, y, z, -w])
    }
}

impl Mul for Rotations {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (self.0, other.0);
        Self([
            (aw * bx + ax * bw) + (ay * bz - az * by),
            (aw * by + ay * bw) + (az * bx - ax * bz),
            (aw * bz + az * bw) + (ax * by - ay * bx),
            (aw * bw - ax * bx) - (ay * by + az * bz),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Quat, Vec3};

    #[test]
    fn the_polynomials_agree_with_the_library_up_to_a_whole_turn() {
        let axis = Vec3::new(2.0, -3.0, 6.0) / 7.0;
        for degrees in 0..=360_u16 {
            let (angle, mut pose) = (f32::from(degrees).to_radians(), [Transform::IDENTITY]);
            let rotations = Rotations::of(axis.to_array().map(Vec4::splat), Vec4::splat(angle));
            rotations.write(&mut pose, &[0; 4]);
            let exact = Quat::from_axis_angle(axis, angle);
            assert!(Quat::from_array(pose[0].rotation).abs_diff_eq(exact, 3e-6), "{degrees}°");
            let turn = Vec3::from(rotations.shortest_turns().map(|part| part.x));
            let shortest = if degrees < 180 { angle } else { angle - std::f32::consts::TAU };
            assert!(degrees == 180 || turn.abs_diff_eq(axis * shortest, 1e-5), "{degrees}°");
        }
    }
}

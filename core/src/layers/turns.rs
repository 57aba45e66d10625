//! Rotations of four bones at once, one in each SIMD lane, with polynomials for the sine and the cosine.

use crate::Transform;
use crate::math::lanes::Rotations;
use glam::{Quat, Vec4};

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

impl Rotations {
    #[inline(always)]
    pub fn read(pose: &[Transform], bones: &[usize; 4]) -> Self {
        Self::of(*bones, |bone| Quat::from_array(pose[bone].rotation))
    }

    #[inline(always)]
    pub fn write(self, pose: &mut [Transform], bones: &[usize; 4]) {
        for (&bone, rotation) in bones.iter().zip(self.apart()) {
            pose[bone].rotation = rotation.to_array();
        }
    }

    /// Of turns, each times its weight, of up to a whole circle.
    #[inline(always)]
    pub fn weighted([x, y, z]: Turns, weights: Vec4) -> Self {
        let half = weights * 0.5;
        let squared = (x * x + y * y + z * z) * (half * half);
        let [sine, cosine] = SERIES[1..]
            .iter()
            .fold(SERIES[0], |sums, terms| [sums[0] * squared + terms[0], sums[1] * squared + terms[1]]);
        let scale = sine * half;
        Self([x * scale, y * scale, z * scale, cosine])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn the_polynomials_agree_with_the_library_up_to_a_whole_turn() {
        let axis = Vec3::new(2.0, -3.0, 6.0) / 7.0;
        for degrees in 0..=360_u16 {
            let (angle, mut pose) = (f32::from(degrees).to_radians(), [Transform::IDENTITY]);
            let rotations = Rotations::weighted(axis.to_array().map(Vec4::splat), Vec4::splat(angle));
            rotations.write(&mut pose, &[0; 4]);
            let exact = Quat::from_axis_angle(axis, angle);
            assert!(Quat::from_array(pose[0].rotation).abs_diff_eq(exact, 3e-6), "{degrees}°");
            let turn = Vec3::from(rotations.turns().0.map(|part| part.x));
            let shortest = if degrees < 180 { angle } else { angle - std::f32::consts::TAU };
            assert!(degrees == 180 || turn.abs_diff_eq(axis * shortest, 1e-5), "{degrees}°");
        }
    }
}

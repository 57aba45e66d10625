//! Between quaternions and turn vectors by polynomials, which cost a fraction of the library's sine and arctangent.

use glam::{Quat, Vec3A, Vec4};

/// Of the series of sin(x)/x and cos(x) in x²: enough for 2e-7 at x = π, which is a half turn at weight 2.
const TERMS: usize = 9;

/// Each term, from the highest: three lanes of sin(x)/x and one of cos(x).
const SERIES: [Vec4; TERMS] = {
    let (mut series, mut cosine, mut term) = ([Vec4::ZERO; TERMS], 1.0, 0);
    while term < TERMS {
        let sine = cosine / (2 * term + 1) as f32;
        series[TERMS - 1 - term] = Vec4::new(sine, sine, sine, cosine);
        cosine = -sine / (2 * term + 2) as f32;
        term += 1;
    }
    series
};

/// acos(c) / √(1 - c) for c from 0 to 1, from the highest power; right to 2e-8.
const ARCCOSINE: [f32; 8] = [
    -0.001_262_491,
    0.006_670_09,
    -0.017_088_126,
    0.030_891_88,
    -0.050_174_303,
    0.088_978_99,
    -0.214_598_8,
    1.570_796_3,
];

/// The rotation of an axis times an angle of up to a whole turn.
#[inline]
pub(super) fn rotation(turn: Vec3A) -> Quat {
    let half = turn * 0.5;
    let squared = Vec4::splat(half.length_squared());
    let sums = SERIES[1..].iter().fold(SERIES[0], |sum, &term| sum * squared + term);
    Quat::from_vec4(half.extend(1.0) * sums)
}

/// The shortest turn of a rotation, as its axis times its angle.
#[inline]
pub(super) fn shortest(rotation: Quat) -> Vec3A {
    let cosine = rotation.w.abs();
    let arc = ARCCOSINE[1..].iter().fold(ARCCOSINE[0], |sum, term| sum * cosine + term);
    Vec3A::from_vec4(rotation.into()) * (2.0 * arc / (1.0 + cosine).sqrt()).copysign(rotation.w)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomials_agree_with_the_library_up_to_a_whole_turn() {
        let axis = Vec3A::new(2.0, -3.0, 6.0) / 7.0;
        for degrees in 0..=360_u16 {
            let angle = f32::from(degrees).to_radians();
            let exact = Quat::from_axis_angle(axis.into(), angle);
            assert!(rotation(axis * angle).abs_diff_eq(exact, 3e-6), "{degrees}°");
            assert!(rotation(shortest(exact)).dot(exact).abs() > 1.0 - 1e-6, "{degrees}°");
            assert!(degrees >= 180 || shortest(exact).abs_diff_eq(axis * angle, 3e-6), "{degrees}°");
        }
    }
}

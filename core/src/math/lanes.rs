//! Vectors and rotations four at a time, one in each SIMD lane. A product then needs no shuffling, and costs a third.
//!
//! They use only operations that round alike everywhere.

use glam::{BVec4A, Mat4, Quat, Vec3A, Vec4};
use std::ops::{Add, Mul, Sub};

/// Four places in a list.
pub(crate) type Four = [usize; 4];

/// The places of the bits that are set.
#[inline(always)]
pub(crate) fn bits_of(bits: u64) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}

/// The places of a list, four at a time. The last one fills up the last four.
#[inline(always)]
pub(crate) fn fours(count: usize) -> impl Iterator<Item = Four> {
    let last = count.saturating_sub(1);
    (0..count.div_ceil(4))
        .map(move |four| [4 * four, last.min(4 * four + 1), last.min(4 * four + 2), last.min(4 * four + 3)])
}

/// Tests a list four at a time, and keeps those whose bits the test sets.
#[inline(always)]
pub(crate) fn keep_lanes<T: Copy>(list: &mut Vec<T>, test: impl Fn([T; 4]) -> u32) {
    let mut kept = 0;
    for four in fours(list.len()) {
        let items = gather(four, |place| list[place]);
        let lanes = test(items);
        for (lane, item) in items.into_iter().enumerate().take(four[3] - four[0] + 1) {
            list[kept] = item;
            kept += (lanes >> lane & 1) as usize;
        }
    }
    list.truncate(kept);
}

#[inline(always)]
fn gather<T>([a, b, c, d]: Four, of: impl Fn(usize) -> T) -> [T; 4] {
    [of(a), of(b), of(c), of(d)]
}

#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

#[inline(always)]
pub(crate) fn numbers(four: Four, of: impl Fn(usize) -> f32) -> Vec4 {
    Vec4::from_array(gather(four, of))
}

/// The X, Y and Z of four vectors.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Vectors(pub [Vec4; 3]);

/// The X, Y, Z and W of four quaternions.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Rotations(pub [Vec4; 4]);

impl Vectors {
    #[inline(always)]
    pub fn of<V: Into<Vec3A>>(four: Four, of: impl Fn(usize) -> V) -> Self {
        let [x, y, z, _] = transposed(gather(four, |place| of(place).into().extend(0.0)));
        Self([x, y, z])
    }

    #[inline(always)]
    pub fn splat(vector: impl Into<Vec3A>) -> Self {
        let vector = vector.into();
        Self([Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)])
    }

    #[inline(always)]
    pub fn apart(self) -> [Vec3A; 4] {
        let [x, y, z] = self.0;
        let [a, b, c, d] = transposed([x, y, z, z]);
        [Vec3A::from_vec4(a), Vec3A::from_vec4(b), Vec3A::from_vec4(c), Vec3A::from_vec4(d)]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec3A) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = (vector.x, vector.y, vector.z);
    }

    /// One of them in every lane.
    #[inline(always)]
    pub fn splat_lane(&self, lane: usize) -> Self {
        Self([Vec4::splat(self.0[0][lane]), Vec4::splat(self.0[1][lane]), Vec4::splat(self.0[2][lane])])
    }

    #[inline(always)]
    pub fn sum(self) -> Vec3A {
        let [a, b, c, d] = self.apart();
        (a + b) + (c + d)
    }

    #[inline(always)]
    pub fn dot(self, Self([x, y, z]): Self) -> Vec4 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    /// Along every axis.
    #[inline(always)]
    pub fn is_at_most(self, Self([x, y, z]): Self) -> BVec4A {
        self.0[0].cmple(x) & self.0[1].cmple(y) & self.0[2].cmple(z)
    }

    #[inline(always)]
    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}

impl<Factor: Copy> Mul<Factor> for Vectors
where
    Vec4: Mul<Factor, Output = Vec4>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

impl Rotations {
    #[inline(always)]
    pub fn of(four: Four, of: impl Fn(usize) -> Quat) -> Self {
        Self(transposed(gather(four, |place| of(place).into())))
    }

    #[inline(always)]
    pub fn apart(self) -> [Quat; 4] {
        let [a, b, c, d] = transposed(self.0);
        [Quat::from_vec4(a), Quat::from_vec4(b), Quat::from_vec4(c), Quat::from_vec4(d)]
    }

    #[inline(always)]
    fn parts(self) -> (Vectors, Vec4) {
        let [x, y, z, w] = self.0;
        (Vectors([x, y, z]), w)
    }

    /// As [`turn_of`](super::turn_of).
    #[inline(always)]
    pub fn of_turns(turns: Vectors) -> Self {
        let half = turns * 0.5;
        let squared = half.dot(half);
        if squared.cmpgt(Vec4::splat(super::SERIES_END)).any() {
            return Self::of_wide_turns(turns);
        }
        let (sine, cosine) = super::sine_ratio_and_cosine(squared);
        let Vectors([x, y, z]) = half * sine;
        Self([x, y, z, cosine])
    }

    #[cold]
    fn of_wide_turns(turns: Vectors) -> Self {
        let turns = turns.apart();
        Self::of([0, 1, 2, 3], |lane| super::turn_of(turns[lane]))
    }

    /// As [`turn_vector`](super::turn_vector).
    #[inline(always)]
    pub fn turns(self) -> Vectors {
        let (axis, w) = self.parts();
        let tangent = axis * (w.abs() + 1.0).recip().copysign(w);
        tangent * (super::arctangent_ratio(tangent.dot(tangent)) * 4.0)
    }

    /// With W negated, which is the same rotation as the conjugate.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([x, y, z, -w])
    }

    #[inline(always)]
    pub fn rotate(self, vectors: Vectors) -> Vectors {
        let (axis, w) = self.parts();
        let across = axis.cross(vectors + vectors);
        vectors + across * w + axis.cross(across)
    }

    #[inline(always)]
    pub fn squared_lengths(self) -> Vec4 {
        let (axis, w) = self.parts();
        axis.dot(axis) + w * w
    }

    /// As [`renormalize`](super::renormalize).
    #[inline(always)]
    pub fn renormalized(self) -> Self {
        let ([x, y, z, w], scale) = (self.0, 1.5 - self.squared_lengths() * 0.5);
        Self([x * scale, y * scale, z * scale, w * scale])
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

    #[test]
    fn each_lane_agrees_with_the_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in [0.001, 0.5, 1.0, 3.0] {
            let turns = [(); 5].map(|()| (Vec3A::new(random.f32(), random.f32(), random.f32()) - 0.5) * size);
            let exact = turns.map(|turn| Quat::from_scaled_axis(turn.into()));
            for four in fours(turns.len()) {
                let (vectors, first) = (Vectors::of(four, |it| turns[it]), Rotations::of(four, |_| exact[0]));
                let rotations = Rotations::of_turns(vectors);
                for (lane, place) in four.into_iter().enumerate() {
                    assert!((rotations * first).apart()[lane].abs_diff_eq(exact[place] * exact[0], 1e-6));
                    assert!(
                        rotations.inverse().turns().apart()[lane].abs_diff_eq(-turns[place], 2e-6 * size)
                    );
                    assert!(
                        first.rotate(vectors).apart()[lane].abs_diff_eq(exact[0] * turns[place], 2e-6 * size)
                    );
                }
            }
        }
    }
}

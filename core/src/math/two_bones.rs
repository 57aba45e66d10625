//! Two-bone IK: an arm or a leg, bent and turned so that its end reaches a place.

use super::{acos, atan2, turn_between, turn_of};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Two bones with a hinge between them, in the pose that they start from.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TwoBones {
    /// From the root to the hinge, and from there to the end. Neither may lie along the hinge.
    pub bones: [Vec3; 2],
    /// The unit axis about which a positive turn folds them.
    pub hinge: Vec3,
}

impl TwoBones {
    /// The turn of the whole limb, and that of the lower bone before it, which bring the end as near to `way` from
    /// the root as a bend between the radians of `bends` allows. The hinge ends up as near to `axis` as it can be.
    /// With no `axis`, the limb swings there the shortest way.
    pub fn solve(&self, way: Vec3, axis: Option<Vec3>, [least, most]: [f32; 2]) -> [Quat; 2] {
        let Self { bones: [upper, lower], hinge } = *self;
        let [flat_upper, flat_lower] = self.bones.map(|bone| bone.reject_from_normalized(hinge));
        let at_rest = atan2(flat_upper.cross(flat_lower).dot(hinge), flat_upper.dot(flat_lower));
        let dot = (way.length_squared() - upper.length_squared() - lower.length_squared()) / 2.0;
        let cosine =
            (dot - upper.dot(hinge) * lower.dot(hinge)) / (flat_upper.length() * flat_lower.length());
        let fold = turn_of(hinge * (acos(cosine.clamp(-1.0, 1.0)).clamp(least, most) - at_rest));
        let chord = upper + fold * lower;
        let turn = match axis {
            Some(axis) => (axes(way, axis) * axes(chord, hinge).conjugate()).normalize(),
            None => turn_between(chord.normalize_or(Vec3::NEG_Y), way.normalize_or(Vec3::NEG_Y)),
        };
        [turn, fold]
    }
}

/// The rotation whose X is along `along`, and whose Y is nearest to `across`.
fn axes(along: Vec3, across: Vec3) -> Quat {
    let x = along.normalize_or(Vec3::NEG_Y);
    let y = across.reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}

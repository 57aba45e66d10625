//! An arm or a leg: two bones and a hinge, posed by where its end should be.

use super::constants::{LEAST_BEND, MOST_BEND};
use crate::binding::Binding;
use crate::binding::limits::LiveLimit;
use crate::math::{Rigid, acos, atan2, turn_of};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct TwoBones {
    /// The body that it hangs from.
    pub base: usize,
    pub upper: usize,
    pub lower: usize,
    /// The hand or the foot; `lower` again if that has no body.
    pub end: usize,
    /// 1 on the left, and −1 on the right.
    pub side: f32,
    /// Metres from the shoulder or hip to the wrist or ankle, when straight.
    pub length: f32,
    /// The wrist or ankle in the frame of `end`.
    pub wrist: Vec3,
    /// The two bones at rest, and the axis about which a positive turn folds them.
    bones: [Vec3; 2],
    hinge: Vec3,
}

impl TwoBones {
    /// `folds` is the way that the lower bone goes, for a joint whose limit is not a hinge.
    pub fn new(binding: &Binding, parts: [Option<usize>; 3], side: f32, folds: Vec3) -> Option<Self> {
        let (bodies, rest) = (&binding.bodies, &binding.rest);
        let (upper, lower) = (parts[0]?, parts[1].filter(|&lower| bodies[lower].parent == parts[0])?);
        let end = parts[2].filter(|&end| bodies[end].parent == Some(lower)).unwrap_or(lower);
        let wrist = if end == lower { bodies[lower].center * 2.0 } else { Vec3::ZERO };
        let bones =
            [rest[lower].position - rest[upper].position, rest[end].position + wrist - rest[lower].position];
        let limit = binding.tuning.0.ragdoll.bodies[lower].limit.as_ref().map(LiveLimit::new);
        let hinge = limit.and_then(|limit| limit.hinge_axis()).or(bones[0].cross(folds).try_normalize())?;
        bones.iter().try_for_each(|bone| bone.cross(hinge).try_normalize().map(drop))?;
        let length = bones[0].length() + bones[1].length();
        Some(Self { base: bodies[upper].parent?, upper, lower, end, side, length, wrist, bones, hinge })
    }

    /// The frames of the upper and the lower body, and the wrist's place, that reach from `start` toward `target`
    /// with the hinge as near to `axis` as it can be.
    pub fn solve(&self, start: Vec3, target: Vec3, axis: Vec3) -> ([Rigid; 2], Vec3) {
        let ([upper, lower], hinge) = (self.bones, self.hinge);
        let [flat_upper, flat_lower] = self.bones.map(|bone| bone.reject_from_normalized(hinge));
        let at_rest = atan2(flat_upper.cross(flat_lower).dot(hinge), flat_upper.dot(flat_lower));
        let dot = (start.distance_squared(target) - upper.length_squared() - lower.length_squared()) / 2.0;
        let cosine =
            (dot - upper.dot(hinge) * lower.dot(hinge)) / (flat_upper.length() * flat_lower.length());
        let bend = acos(cosine.clamp(-1.0, 1.0)).clamp(LEAST_BEND, MOST_BEND);
        let fold = turn_of(hinge * (bend - at_rest));
        let chord = upper + fold * lower;
        let turn = (axes(target - start, axis) * axes(chord, hinge).conjugate()).normalize();
        ([Rigid::new(start, turn), Rigid::new(start + turn * upper, turn * fold)], start + turn * chord)
    }

    /// Writes the joints that give the limb these rotations: its base's, then its three bodies'.
    pub fn write(&self, [base, upper, lower, end]: [Quat; 4], joints: &mut [Rigid]) {
        joints[self.end].rotation = (lower.conjugate() * end).normalize();
        joints[self.lower].rotation = (upper.conjugate() * lower).normalize();
        joints[self.upper].rotation = (base.conjugate() * upper).normalize();
    }
}

/// The rotation whose X is along `along`, and whose Y is nearest to `across`.
fn axes(along: Vec3, across: Vec3) -> Quat {
    let x = along.normalize_or(Vec3::NEG_Y);
    let y = across.reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}

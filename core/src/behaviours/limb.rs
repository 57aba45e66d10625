//! An arm or a leg: two bones and a hinge, posed by where its end should be.

use crate::binding::Binding;
use crate::math::{Rigid, TwoBones, turn_between};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Radians: a knee or an elbow stays this bent, because a straight one cannot tell which way to fold.
const LEAST_BEND: f32 = 0.08;
/// Radians: the furthest that a knee or an elbow is folded.
const MOST_BEND: f32 = 2.4;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Chain {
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
    at_rest: TwoBones,
}

impl Chain {
    /// `folds` is the way that the lower bone goes, for a joint whose limit is not a hinge.
    pub fn new(binding: &Binding, parts: [Option<usize>; 3], side: f32, folds: Vec3) -> Option<Self> {
        let (bodies, rest) = (&binding.bodies, &binding.rest);
        let (upper, lower) = (parts[0]?, parts[1].filter(|&lower| bodies[lower].parent == parts[0])?);
        let end = parts[2].filter(|&end| bodies[end].parent == Some(lower)).unwrap_or(lower);
        let wrist = if end == lower { bodies[lower].center * 2.0 } else { Vec3::ZERO };
        let bones =
            [rest[lower].position - rest[upper].position, rest[end].position + wrist - rest[lower].position];
        let limit = binding.limit(lower);
        let hinge = limit
            .and_then(|limit| limit.bound.hinge_axis)
            .map(Vec3::from)
            .or(bones[0].cross(folds).try_normalize())?;
        bones.iter().try_for_each(|bone| bone.cross(hinge).try_normalize().map(drop))?;
        let length = bones[0].length() + bones[1].length();
        let at_rest = TwoBones { bones, hinge };
        Some(Self { base: bodies[upper].parent?, upper, lower, end, side, length, wrist, at_rest })
    }

    /// The frames of the upper and the lower body, and the wrist's place, that reach from `start` toward `target`
    /// with the hinge as near to `axis` as it can be.
    pub fn solve(&self, start: Vec3, target: Vec3, axis: Vec3) -> ([Rigid; 2], Vec3) {
        let [turn, fold] = self.at_rest.solve(target - start, Some(axis), [LEAST_BEND, MOST_BEND]);
        let [upper, lower] = self.at_rest.bones;
        let chord = upper + fold * lower;
        ([Rigid::new(start, turn), Rigid::new(start + turn * upper, turn * fold)], start + turn * chord)
    }

    /// The axis of its hinge in a pose.
    pub fn hinge(&self, frames: &[Rigid]) -> Vec3 {
        frames[self.upper].rotation * self.at_rest.hinge
    }

    /// Writes the joints that give the limb these rotations: its base's, then its three bodies'.
    pub fn write(&self, [base, upper, lower, end]: [Quat; 4], joints: &mut [Rigid]) {
        joints[self.end].rotation = (lower.conjugate() * end).normalize();
        joints[self.lower].rotation = (upper.conjugate() * lower).normalize();
        joints[self.upper].rotation = (base.conjugate() * upper).normalize();
    }
}

/// The hinge of an elbow that points down, back and a little out, for an arm that reaches along `way`.
pub(super) fn elbow_axis(arm: &Chain, chest: Quat, way: Vec3) -> Vec3 {
    let way = chest.conjugate() * way.normalize_or(Vec3::NEG_Y);
    // Swung from a forward reach, it flips only straight behind the shoulder, where no arm goes.
    let forward = Vec3::new(arm.side * 0.3, -0.3, 1.0).normalize();
    let pole = Vec3::new(arm.side * 0.35, -1.0, -0.4);
    chest * turn_between(forward, way) * pole.cross(forward)
}

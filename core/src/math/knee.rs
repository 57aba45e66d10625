//! Brings a posed leg's ankle to a place.

use super::{Rigid, TwoBones};
use glam::Vec3;
use std::f32::consts::PI;

/// Of a leg's length: how far ahead a straight knee counts as being, so that it bends the right way.
const KNEE_BIAS: f32 = 0.02;

/// Bends the knee in its own plane to bring the ankle as near to `wanted` as it goes. `bones` are the upper
/// leg, the lower leg and the foot among `goals`, and `knee_ahead` is the way that it points, in the upper leg's axes.
pub fn bend_knee(bones: [usize; 3], knee_ahead: Vec3, wanted: Vec3, goals: &mut [Rigid]) {
    let [upper, lower, foot] = bones;
    let [hip, knee, ankle] = bones.map(|bone| goals[bone].position);
    let [thigh, shin] = [knee - hip, ankle - knee];
    let bias = goals[upper].rotation * knee_ahead * KNEE_BIAS * (thigh.length() + shin.length());
    let hinge = (thigh + bias).cross(ankle - hip).normalize_or_zero();
    if [thigh.cross(hinge), shin.cross(hinge), wanted - hip].iter().any(|it| it.try_normalize().is_none()) {
        return;
    }
    let [turn, fold] = TwoBones { bones: [thigh, shin], hinge }.solve(wanted - hip, None, [0.0, PI]);
    goals[upper].rotation = turn * goals[upper].rotation;
    goals[lower] = Rigid::new(hip + turn * thigh, turn * fold * goals[lower].rotation);
    goals[foot].position = hip + turn * (thigh + fold * shin);
}

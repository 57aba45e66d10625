//! Two-bone IK for a leg.

use super::geometry::arc;
use glam::Vec3;
use tonus_core::authoring::Rigid;

/// Of a leg's length: how far ahead a straight knee counts as being, so that it bends the right way.
const KNEE_BIAS: f32 = 0.02;

/// Bends the knee in its own plane to bring the ankle as near to `wanted` as it goes. `bones` are the upper
/// leg, the lower leg and the foot among `goals`, and `knee_ahead` is the way that it points, in the upper leg's axes.
pub(crate) fn bend_knee(bones: [usize; 3], knee_ahead: Vec3, wanted: Vec3, goals: &mut [Rigid]) {
    let [upper, lower, foot] = bones;
    let [hip, knee, ankle] = bones.map(|bone| goals[bone].position);
    let (thigh, shin) = (hip.distance(knee), knee.distance(ankle));
    let Some(toward) = (wanted - hip).try_normalize().filter(|_| thigh * shin > 0.0) else { return };
    let distance = hip.distance(wanted).min(thigh + shin).max((thigh - shin).abs());
    let pointing = knee - hip + goals[upper].rotation * knee_ahead * KNEE_BIAS * (thigh + shin);
    let ahead = (arc(ankle - hip, toward) * pointing).reject_from_normalized(toward).normalize_or_zero();
    let along = (distance * distance + thigh * thigh - shin * shin) / (2.0 * distance);
    let new_knee = hip + toward * along + ahead * (thigh * thigh - along * along).max(0.0).sqrt();
    let new_ankle = hip + toward * distance;
    goals[upper].rotation = arc(knee - hip, new_knee - hip) * goals[upper].rotation;
    goals[lower] = Rigid::new(new_knee, arc(ankle - knee, new_ankle - new_knee) * goals[lower].rotation);
    goals[foot].position = new_ankle;
}

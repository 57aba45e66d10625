//! The droid's one loop.

use super::ANKLE;
use crate::armature::{Armature, Side};
use crate::motion::{Goal, Posture, swing, turn};
use crate::spline::{cycle, wave};
use glam::{Quat, Vec3, vec3};

pub(super) const SECONDS: f32 = 5.0;

/// The head's pitch, yaw and roll: it darts and holds, like a bird's.
const GLANCES: [(f32, [f32; 3]); 9] = [
    (0.08, [0.0; 3]),
    (0.16, [-4.0, 40.0, 0.0]),
    (0.27, [-5.0, 42.0, -2.0]),
    (0.33, [-2.0, 36.0, -15.0]),
    (0.44, [-2.0, 35.0, -16.0]),
    (0.55, [-13.0, -36.0, 3.0]),
    (0.7, [-15.0, -39.0, 5.0]),
    (0.79, [9.0, -8.0, 9.0]),
    (0.92, [6.0, -4.0, 7.0]),
];

/// Crouched on gripping feet, looking about. The trunk and the antennae follow the head late.
pub(super) fn posture(armature: &Armature, phase: f32) -> Posture<'_> {
    let gaze = |late: f32| Vec3::from(cycle(phase - late, &GLANCES));
    let lean = gaze(0.025);
    let hips = vec3(0.0002 * lean.y, 0.118 - 0.0007 * lean.x + 0.002 * wave(3.0 * phase, 0.0), -0.012);
    let mut posture = Posture::new(armature, hips, Vec3::X * 12.0 + lean * 0.1);
    posture.set("spine", turn(Vec3::X * 3.0 + lean * 0.2));
    posture.set("neck", turn(Vec3::X * -8.0 + gaze(0.008) * 0.3));
    posture.orient(armature.bone("head"), turn(gaze(0.0)));
    let trail = |late: f32| (gaze(late + 0.02) - gaze(late)) * vec3(0.5, 0.0, 0.5);
    for side in Side::BOTH {
        let hinge = posture.hinge(side, "leftUpperLeg", Vec3::X);
        posture.pose_limb(hinge, swing(vec3(30.0, 0.0, -16.0)), 40.0, Quat::IDENTITY);
        let place = Vec3::from(ANKLE) + Vec3::X * 0.008;
        posture.reach(hinge, Goal { place, rotation: turn(Vec3::Y * 14.0), weight: 1.0 });
        for (bone, late) in [("leftAntenna1", 0.0), ("leftAntenna2", 0.015)] {
            posture.rotations[armature.bone_on(side, bone)] = turn(trail(late));
        }
    }
    posture
}

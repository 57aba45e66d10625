//! Clips that are made to be layered over others.

use super::gaits::idle;
use super::sheet::Sheet;
use crate::armature::Side::{Left, Right};
use crate::mannequin::pose::{Arm, Pose};
use crate::spline::wave;
use glam::{Vec3, vec3};

pub(super) const DAMAGE_SECONDS: f32 = 0.5;

/// Both fists forward round a pistol each, through one breath. Its first frame is the front aim pose.
pub(super) fn pistols(phase: f32) -> Pose {
    let arm = Arm {
        wrist: vec3(0.0, -6.0, 0.0),
        grip: 0.86,
        shrug: [wave(phase, 0.25), 4.0],
        ..Arm::new(vec3(76.0, 4.0, 0.0), 20.0)
    };
    Pose { spine: Vec3::X * wave(phase, 0.25), arms: [arm; 2], ..idle(0.0) }.looking(Vec3::ZERO)
}

/// Shot in the chest: the trunk snaps back and round, the head and the arms follow late, and all settle.
#[rustfmt::skip]
pub(super) fn damage(time: f32) -> Pose {
    let sheet = Sheet::new(time, &[0.0, DAMAGE_SECONDS]);
    let arm = |side, forward: f32| sheet.arm(side, &[(0.18, [forward, 22.0, 14.0, 40.0])], &[]);
    let trunk = sheet.trunk(
        &[(0.16, [0.0, 0.955, -0.02])],
        &[(0.14, [-4.0, -8.0, 0.0])],
        &[(0.12, [-24.0, -16.0, 4.0]), (0.34, [4.0, 2.0, -2.0])],
        &[(0.1, [14.0, 6.0, 0.0]), (0.25, [-12.0, -6.0, 3.0])],
    );
    Pose { arms: [arm(Left, 8.0), arm(Right, 14.0)], ..trunk }
}

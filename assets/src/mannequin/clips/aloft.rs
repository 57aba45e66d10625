//! Loops with the feet off the floor.

use super::{CLIMB_FOOT, CLIMB_HAND, MONKEY_BARS};
use crate::armature::Side;
use crate::mannequin::pose::{Arm, Leg, Pose};
use crate::mannequin::{CLIMB_WALL_Z, LEDGE_EDGE, MONKEY_BAR_HEIGHT, ROPE_GRIPS};
use crate::spline::wave;
use glam::{Vec3, vec3};

/// An arm overhead with its elbow out to the side.
fn raised() -> Arm {
    Arm { shrug: [6.0, -4.0], ..Arm::new(vec3(150.0, 28.0, 38.0), 35.0) }
}

/// Hauled by the chest: the back arches and every limb trails and thrashes.
pub(super) fn pulled(phase: f32) -> Pose {
    let leg = |side: Side| {
        let kick = 2.0 * phase - 0.9 * side.lag();
        let surge = side.sign() * wave(phase, 0.1);
        let swing =
            vec3(10.0 + 22.0 * wave(kick, 0.0) + 5.0 * surge, 10.0 + 5.0 * wave(phase, side.lag()), -8.0);
        Leg::free(swing, 50.0 + 30.0 * wave(kick, 0.9) + 8.0 * surge, 30.0 + 12.0 * wave(kick, 0.3))
    };
    let arm = |side: Side| {
        let flail = 2.0 * phase - 0.7 * side.lag() - 0.45;
        let swing = vec3(-16.0 + 20.0 * wave(flail, 0.0), 52.0 + 16.0 * wave(phase, 0.3 + side.lag()), -10.0);
        let wrist = vec3(5.0 + 20.0 * wave(flail, 0.3), 0.0, 25.0);
        Arm { wrist, grip: 0.18, shrug: [3.0, -8.0], ..Arm::new(swing, 42.0 + 20.0 * wave(flail, 0.15)) }
    };
    Pose {
        hips: vec3(0.015 * wave(phase, 0.0), 1.1 + 0.02 * wave(phase, 0.3), 0.0),
        pelvis: vec3(52.0 + 4.0 * wave(phase, 0.6), -7.0 * wave(2.0 * phase, 0.0), 4.0 * wave(phase, 0.2)),
        spine: vec3(-32.0 - 4.0 * wave(phase, 0.7), 11.0 * wave(2.0 * phase, 0.08), -5.0 * wave(phase, 0.28)),
        head: vec3(-24.0 + 6.0 * wave(phase, 0.85), 12.0 * wave(phase, 0.4), 0.0),
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
}

/// The body sways under still hands, and the legs follow late.
pub(super) fn hang(phase: f32) -> Pose {
    let grip = Vec3::from(LEDGE_EDGE).with_x(0.25);
    let arm = Arm { grip: 0.56, ..raised().gripping(grip, vec3(0.0, 1.0, 0.15), Vec3::Z) };
    let leg = |side: Side| {
        let (late, later) = (wave(phase, 0.2 + 0.4 * side.lag()), wave(phase, 0.1 + 0.4 * side.lag()));
        let swing =
            vec3(5.0 + 3.0 * side.sign() + 4.0 * late, 3.0 + 2.0 * side.sign() * wave(phase, 0.4), -8.0);
        Leg::free(swing, 25.0 + 7.0 * side.sign() + 6.0 * later, 24.0 + 4.0 * late)
    };
    Pose {
        hips: vec3(
            0.022 * wave(phase, 0.25),
            1.142 + 0.005 * wave(2.0 * phase, 0.3),
            0.045 + 0.014 * wave(phase, 0.05),
        ),
        pelvis: vec3(1.0 - 1.5 * wave(phase, 0.1), 3.0 * wave(phase, 0.4), 2.5 * wave(phase, 0.3)),
        spine: vec3(-3.0 - wave(2.0 * phase, 0.3), -2.0 * wave(phase, 0.4), -wave(phase, 0.3)),
        head: vec3(-17.0 + 6.0 * wave(phase, 0.7), 9.0 * wave(phase, 0.45), 0.0),
        arms: [arm; 2],
        legs: Side::BOTH.map(leg),
    }
}

/// One pump of a swing: lie back with the legs out, then sit up and tuck them.
pub(super) fn rope(phase: f32) -> Pose {
    let arm = |side: Side| {
        let arm = Arm { grip: 0.86, shrug: [2.0, 6.0], ..Arm::new(vec3(112.0, 16.0, 22.0), 60.0) };
        arm.gripping(ROPE_GRIPS[side as usize].into(), vec3(-0.35, 0.8, 0.45), vec3(-1.0, 0.0, 0.0))
    };
    let leg = |side: Side| {
        let phase = phase - 0.06 * side.lag();
        let swing = vec3(30.0 + 30.0 * wave(phase, 0.0), 2.5, -4.0);
        Leg::free(swing, 50.0 - 38.0 * wave(phase, 0.1), 30.0 - 8.0 * wave(phase, 0.2))
    };
    Pose {
        hips: vec3(0.0, 1.17 + 0.02 * wave(phase, 0.05), 0.07 + 0.11 * wave(phase, 0.0)),
        pelvis: vec3(-14.0 - 19.0 * wave(phase, 0.0), 0.0, 2.0),
        spine: vec3(6.0 + 9.0 * wave(phase, 0.06), 0.0, 2.0),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(-8.0 - 5.0 * wave(phase, 0.15), 0.0, 0.0))
}

/// The left hand catches a bar at phase 0. The body swings under whichever hand holds it.
pub(super) fn monkey_bars(phase: f32) -> Pose {
    let arm = |side: Side| {
        let phase = phase - side.lag();
        let (free, travel) = (MONKEY_BARS.lift(phase, 0.5), MONKEY_BARS.travel(phase));
        let grip = vec3(0.19 + 0.1 * free, MONKEY_BAR_HEIGHT - 0.17 * free, travel);
        let arm = Arm { grip: 0.78 - 0.4 * free, shrug: [7.0 - 12.0 * free, -6.0], ..raised() };
        arm.gripping(grip, vec3(0.0, 1.0, 0.1 + 0.3 * free), Vec3::Z)
    };
    let leg = |side: Side| {
        let phase = phase - side.lag();
        let swing = vec3(17.0 + 15.0 * wave(phase, 0.9) + 7.0 * wave(2.0 * phase, 0.0), 4.0, -5.0);
        Leg::free(swing, 46.0 + 18.0 * wave(phase, 0.75), 26.0 + 7.0 * wave(phase, 0.1))
    };
    Pose {
        hips: vec3(
            0.05 * wave(phase, 0.38),
            1.262 + 0.012 * wave(2.0 * phase, 0.2),
            0.04 * wave(2.0 * phase, 0.95),
        ),
        pelvis: vec3(-2.0 - 4.0 * wave(2.0 * phase, 0.95), -10.0 * wave(phase, 0.1), 4.0 * wave(phase, 0.38)),
        spine: vec3(-2.0, -9.0 * wave(phase, 0.06), 2.0 * wave(phase, 0.3)),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(-20.0, -5.0 * wave(phase, 0.95), 0.0))
}

/// Opposite hand and foot move nearly together, the knees turned out to keep the hips near the wall.
pub(super) fn climb(phase: f32) -> Pose {
    let arm = |side: Side| {
        let phase = phase - side.lag();
        let (free, height) = (CLIMB_HAND.lift(phase, 0.5), CLIMB_HAND.travel(phase));
        let wrist = vec3(0.27 + 0.05 * free, height, CLIMB_WALL_Z - 0.052 - 0.07 * free);
        let arm = Arm::new(vec3(45.0 + 140.0 * (height - 1.5), 36.0, 12.0), 90.0);
        Arm { grip: 0.22 - 0.08 * free, ..arm.placing(wrist, vec3(-0.1, 1.0, 0.0), Vec3::Z, 1.0) }
    };
    let leg = |side: Side| {
        let phase = phase - side.lag() - 0.62;
        let (free, height) = (CLIMB_FOOT.lift(phase, 0.5), CLIMB_FOOT.travel(phase));
        let spot = vec3(0.2 + 0.03 * free, height, CLIMB_WALL_Z - 0.208 - 0.08 * free);
        Leg::standing(spot, vec3(0.0, 22.0 * free, 30.0)).knee_out(24.0)
    };
    Pose {
        hips: vec3(0.045 * wave(phase, 0.95), 1.085 + 0.018 * wave(2.0 * phase, 0.95), -0.03),
        pelvis: vec3(6.0, 4.0 * wave(phase, 0.15), -6.0 * wave(phase, 0.1)),
        spine: vec3(1.0, -8.0 * wave(phase, 0.05), 12.0 * wave(phase, 0.03)),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(-24.0, 13.0 * wave(phase, 0.88), 0.0))
}

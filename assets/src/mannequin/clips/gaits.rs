//! Standing, walking and running. In each cycle the left foot lands at phase 0.

use super::{RUN, WALK};
use crate::armature::Side;
use crate::mannequin::pose::{Arm, Leg, Pose};
use crate::spline::{cycle_one, wave};
use glam::{Vec3, vec3};

/// Where the feet stand in `idle`, left then right.
pub(super) const STANCE: [[f32; 3]; 2] = [[0.115, 0.0, 0.02], [0.12, 0.0, -0.045]];
/// How far they turn out.
pub(super) const TOE_OUT: [f32; 2] = [8.0, 13.0];

/// Two breaths, one shift of weight from foot to foot, and a glance.
pub(super) fn idle(phase: f32) -> Pose {
    let (shift, breath) = (wave(phase, 0.25), wave(2.0 * phase, 0.4));
    let arm = |side: Side| {
        let sway = side.sign() * wave(phase, 0.35);
        let swing = vec3(-3.0 + 1.5 * sway, 10.2 + 0.7 * wave(2.0 * phase, 0.5) + 1.2 * sway, 14.0);
        Arm { shrug: [1.0 * breath, 0.0], ..Arm::new(swing, 15.0 + 1.5 * wave(2.0 * phase, 0.55)) }
    };
    let leg = |side: Side| Leg::standing(STANCE[side as usize].into(), Vec3::Z * TOE_OUT[side as usize]);
    let glance = cycle_one(phase, [(0.05, 0.0), (0.25, 7.0), (0.45, 6.0), (0.68, -4.0), (0.8, -4.0)]);
    Pose {
        hips: vec3(0.02 * shift, 0.9705 - 0.0015 * shift * shift, 0.008),
        pelvis: vec3(1.0, -3.0 + 1.5 * shift, 1.8 * shift),
        spine: vec3(-0.5 - 1.1 * breath, 2.0 - wave(phase, 0.3), -2.8 * wave(phase, 0.28)),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(1.0 - 0.6 * wave(2.0 * phase, 0.5), glance, 0.0))
}

/// The roll of a walking foot: heel strike, flat, heel off, toe off and swing.
fn walking_roll(phase: f32) -> Vec3 {
    let heel = cycle_one(phase, [(0.14, 0.0), (0.8, 0.0), (0.98, 19.0)]);
    let rise = cycle_one(phase, [(0.3, 0.0), (0.48, 15.0), (0.66, 60.0), (0.92, 0.0)]);
    vec3(heel, rise, 6.0)
}

pub(super) fn walk(phase: f32) -> Pose {
    let leg = |side: Side| {
        let phase = phase - side.lag();
        let lift = WALK.lift(phase, 0.36);
        Leg::standing(vec3(0.078 + 0.012 * lift, 0.042 * lift, WALK.travel(phase)), walking_roll(phase))
    };
    let arm = |side: Side| {
        let phase = phase - side.lag();
        let swing = vec3(-3.0 + 19.0 * wave(phase, 0.52), 10.0 + 0.5 * wave(phase, 0.52), 2.0);
        let wrist = vec3(6.0, 7.0 * wave(phase, 0.68), 12.0);
        Arm { wrist, ..Arm::new(swing, 23.0 + 13.0 * wave(phase, 0.58)) }
    };
    Pose {
        hips: vec3(
            0.018 * wave(phase, 0.28),
            0.948 + 0.019 * wave(2.0 * phase, 0.56),
            0.005 * wave(2.0 * phase, 0.15),
        ),
        pelvis: vec3(2.5, -6.0 * wave(phase, 0.0), 3.0 * wave(phase, 0.18)),
        spine: vec3(0.5 + 0.9 * wave(2.0 * phase, 0.25), 11.5 * wave(phase, 0.01), -4.0 * wave(phase, 0.2)),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(2.0 + 0.8 * wave(2.0 * phase, 0.4), wave(phase, 0.08), 0.0))
}

pub(super) fn run(phase: f32) -> Pose {
    let leg = |side: Side| {
        let phase = phase - side.lag();
        let lifts = [(0.0, 0.0), (RUN.planted, 0.0), (0.35, 0.12), (0.53, 0.3), (0.72, 0.19), (0.88, 0.09)];
        let lift = cycle_one(phase, lifts);
        let heel = cycle_one(phase, [(0.07, 0.0), (0.78, 0.0), (0.95, 12.0)]);
        let rise = cycle_one(phase, [(0.07, 0.0), (0.24, 46.0), (0.46, 104.0), (0.7, 52.0), (0.95, 0.0)]);
        Leg::standing(vec3(0.066 + 0.08 * lift, lift, RUN.travel(phase)), vec3(heel, rise, 4.0))
    };
    let arm = |side: Side| {
        let (drive, follow) = (wave(phase - side.lag(), 0.42), wave(phase - side.lag(), 0.48));
        let swing = vec3(-12.0 + 40.0 * drive, 15.0, 6.0 + 3.0 * drive);
        Arm { grip: 0.72, wrist: vec3(0.0, 5.0 * follow, 10.0), ..Arm::new(swing, 90.0 + 16.0 * follow) }
    };
    Pose {
        hips: vec3(0.01 * wave(phase, 0.18), 0.93 - 0.03 * wave(2.0 * phase, 0.26), 0.0),
        pelvis: vec3(9.0 + 1.5 * wave(2.0 * phase, 0.6), -8.0 * wave(phase, 0.88), 3.5 * wave(phase, 0.14)),
        spine: vec3(3.0 + 2.2 * wave(2.0 * phase, 0.3), 21.0 * wave(phase, 0.91), -4.5 * wave(phase, 0.16)),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(5.0 + 1.2 * wave(2.0 * phase, 0.5), 2.0 * wave(phase, 0.95), 0.0))
}

//! Loops in which staying upright is hard work.

use super::{BEAM, HEADWIND};
use crate::armature::Side;
use crate::mannequin::pose::{Arm, Leg, Pose};
use crate::spline::{cycle_one, wave};
use glam::{Vec3, vec3};

/// The roll of a foot in a slow, short step.
fn careful_roll(phase: f32, heel: f32, rise: f32, toe_out: f32) -> Vec3 {
    let rocked = cycle_one(phase, [(0.1, 0.0), (0.86, 0.0), (0.98, heel)]);
    let risen = cycle_one(phase, [(0.3, 0.0), (0.7, rise), (0.94, 0.0)]);
    vec3(rocked, risen, toe_out)
}

/// Side-on with the left foot leading. The knees soak up bumps and the arms answer each lean late.
pub(super) fn slide(phase: f32) -> Pose {
    let arm = |side: Side| {
        let tip = |late: f32| side.sign() * wave(phase, late);
        let swing = vec3(24.0 + 6.0 * wave(phase, 0.6), 66.0 + 13.0 * tip(0.15), 4.0);
        let wrist = vec3(4.0 + 14.0 * tip(0.0), 0.0, 15.0);
        Arm { wrist, grip: 0.14, ..Arm::new(swing, 32.0 - 7.0 * side.sign() - 9.0 * tip(0.28)) }
    };
    Pose {
        hips: vec3(
            0.085 + 0.025 * wave(phase, 0.3),
            0.715 + 0.02 * wave(2.0 * phase, 0.1),
            -0.05 + 0.03 * wave(phase, 0.05),
        ),
        pelvis: vec3(22.0 + 3.0 * wave(phase, 0.35), -54.0 + 4.0 * wave(phase, 0.5), 3.0 * wave(phase, 0.05)),
        spine: vec3(
            10.0 - 3.0 * wave(2.0 * phase, 0.25),
            10.0 + 5.0 * wave(phase, 0.6),
            5.0 * wave(phase, 0.1),
        ),
        head: vec3(
            -20.0 + 2.0 * wave(2.0 * phase, 0.25),
            40.0 - 7.0 * wave(phase, 0.56),
            -14.0 - 6.0 * wave(phase, 0.1),
        ),
        arms: Side::BOTH.map(arm),
        legs: [
            Leg::standing(vec3(0.03, 0.0, 0.28), vec3(0.0, 0.0, -22.0)).knee_out(50.0),
            Leg::standing(vec3(0.13, 0.0, -0.43), vec3(0.0, 0.0, 66.0)).knee_out(-36.0),
        ],
    }
}

/// Each step is a push: the body surges, then stalls, behind the left forearm.
pub(super) fn headwind(phase: f32) -> Pose {
    let leg = |side: Side| {
        let phase = phase - side.lag();
        let spot = vec3(0.115, 0.055 * HEADWIND.lift(phase, 0.45), HEADWIND.travel(phase));
        Leg::standing(spot, careful_roll(phase, 9.0, 52.0, 9.0))
    };
    let buffet = wave(3.0 * phase, 0.2);
    let shield = Arm::new(vec3(122.0 + 3.0 * wave(2.0 * phase, 0.5), 34.0, 46.0), 84.0 + 3.0 * buffet);
    let trailing = Arm::new(
        vec3(-6.0 + 13.0 * wave(phase, 0.05), 22.0 + 2.0 * buffet, 10.0),
        36.0 + 10.0 * wave(phase, 0.13),
    );
    Pose {
        hips: vec3(
            0.035 * wave(phase, 0.33),
            0.9 + 0.014 * wave(2.0 * phase, 0.66),
            0.04 + 0.025 * wave(2.0 * phase, 0.25),
        ),
        pelvis: vec3(17.0, -5.0 - 6.0 * wave(phase, 0.02), 2.5 * wave(phase, 0.25)),
        spine: vec3(
            12.0 + 2.5 * wave(2.0 * phase, 0.3),
            -8.0 + 8.0 * wave(phase, 0.04),
            -3.0 * wave(phase, 0.28),
        ),
        head: vec3(-2.0 + buffet, -4.0 - 3.0 * wave(phase, 0.1), 3.0),
        arms: [
            Arm { wrist: vec3(-14.0, 0.0, 62.0), grip: 0.12, shrug: [3.0, 4.0], ..shield },
            Arm { grip: 0.75, ..trailing },
        ],
        legs: Side::BOTH.map(leg),
    }
}

/// Each foot swings round the other onto the line, while the arms see-saw against the lean.
pub(super) fn beam(phase: f32) -> Pose {
    let leg = |side: Side| {
        let phase = phase - side.lag();
        let round = cycle_one(phase, [(0.0, 0.0), (BEAM.planted, 0.0), (0.79, 0.125), (0.87, 0.125)]);
        let spot = vec3(round, 0.05 * BEAM.lift(phase, 0.45), BEAM.travel(phase));
        Leg::standing(spot, careful_roll(phase, 5.0, 42.0, 7.0)).knee_out(9.0)
    };
    let arm = |side: Side| {
        let tip = |late: f32| side.sign() * wave(phase, late);
        let swing = vec3(
            10.0 + 6.0 * tip(0.55),
            74.0 + 11.0 * tip(0.92) + 2.0 * side.sign() * wave(3.0 * phase, 0.0),
            0.0,
        );
        Arm {
            wrist: vec3(2.0 + 11.0 * tip(0.78), 0.0, 8.0),
            grip: 0.14,
            ..Arm::new(swing, 20.0 - 6.0 * tip(0.02))
        }
    };
    Pose {
        hips: vec3(
            -0.014 * wave(phase, 0.35),
            0.935 + 0.009 * wave(2.0 * phase, 0.66),
            0.014 * wave(2.0 * phase, 0.3),
        ),
        pelvis: vec3(3.0, -8.0 * wave(phase, 0.04), 2.5 * wave(phase, 0.3)),
        spine: vec3(4.0, 9.0 * wave(phase, 0.06), -6.5 * wave(phase, 0.35)),
        head: Vec3::ZERO,
        arms: Side::BOTH.map(arm),
        legs: Side::BOTH.map(leg),
    }
    .looking(vec3(22.0, 0.0, 0.0))
}

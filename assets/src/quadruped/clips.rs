//! The quadruped's loops. The tail and ears are keyed lightly, to leave room for physics.

use super::bones::{HIPS, LEGS, TAIL};
use super::{RUN_SPEED, WALK_SPEED};
use crate::armature::{Armature, Side};
use crate::motion::{Goal, Posture, Stride, bake_loop, turn};
use crate::spline::{cycle, cycle_one, wave};
use glam::{Quat, Vec3, vec3};
use tonus_core::Clip;

const WALK: Stride = Stride { speed: WALK_SPEED, seconds: 0.75, planted: 0.62, landing: 0.125 };
const RUN: Stride = Stride { speed: RUN_SPEED, seconds: 0.5, planted: 0.21, landing: 0.14 };

/// Angles are pitch, yaw and roll in degrees.
struct Pose {
    /// Metres from where the hips rest.
    shift: Vec3,
    pelvis: Vec3,
    /// The chest, beyond the pelvis.
    spine: Vec3,
    /// Degrees by which the neck drops.
    stoop: f32,
    /// The head, in the rig's space.
    gaze: Vec3,
    /// Each tail bone's turn, beyond the one before.
    tail: [Vec3; 6],
    ears: Vec3,
    /// Front then hind, left then right.
    paws: [[Paw; 2]; 2],
}

#[derive(Clone, Copy, Default)]
struct Paw {
    /// Metres from where it rests, with X outward.
    shift: Vec3,
    /// Degrees by which the foot leans forward over the toes.
    lean: f32,
    /// Degrees by which the toes point down.
    curl: f32,
}

pub(super) fn bake_all(armature: &Armature) -> Vec<Clip> {
    let looping =
        |name, seconds, pose: fn(f32) -> Pose| bake_loop(name, seconds, |phase| pose(phase).solve(armature));
    vec![looping("idle", 4.0, idle), looping("walk", WALK.seconds, walk), looping("run", RUN.seconds, run)]
}

/// A ripple that runs from the root of the tail to its tip.
fn ripple(phase: f32, size: Vec3, lift: f32) -> [Vec3; 6] {
    std::array::from_fn(|bone| {
        size * wave(phase, 0.08 * bone as f32) + Vec3::X * lift / (1 + bone * bone) as f32
    })
}

/// `fold` is how far the foot tucks under in the air: a wrist folds much further than a hock.
fn step(stride: &Stride, phase: f32, height: f32, fold: f32) -> Paw {
    let flight = |share: f32| stride.planted + share * (1.0 - stride.planted);
    let lean = cycle_one(phase, [(flight(0.0), 0.4 * fold), (flight(0.35), fold), (flight(1.0), -16.0)]);
    let curl = cycle_one(phase, [(0.0, 0.0), (flight(0.0), 0.0), (flight(0.4), fold), (flight(0.85), 0.0)]);
    // The paw is up early and down late, or the leg would lock straight at the ends of its swing.
    let lift = cycle_one(
        phase,
        [(0.0, 0.0), (flight(0.0), 0.0), (flight(0.28), 0.8 * height), (flight(0.72), height)],
    );
    Paw { shift: vec3(-0.012, lift, stride.travel(phase)), lean, curl }
}

fn idle(phase: f32) -> Pose {
    let breath = wave(3.0 * phase, 0.0);
    let gaze = [
        (0.05, [0.0; 3]),
        (0.18, [-4.0, 20.0, -7.0]),
        (0.4, [-3.0, 22.0, -9.0]),
        (0.56, [4.0, -14.0, 3.0]),
        (0.78, [5.0, -16.0, 3.0]),
        (0.93, [0.0; 3]),
    ];
    let placed = |z: f32| Paw { shift: Vec3::Z * z, ..Paw::default() };
    Pose {
        shift: vec3(0.005 * wave(phase, 0.3), -0.004 + 0.001 * breath, 0.004 * wave(phase, 0.6)),
        pelvis: vec3(0.0, -wave(phase, 0.3), wave(phase, 0.3)),
        spine: vec3(0.5 * breath, 2.5 * wave(phase, 0.33), -wave(phase, 0.3)),
        stoop: 2.0 * wave(phase, 0.7),
        gaze: cycle(phase, &gaze).into(),
        tail: ripple(2.0 * phase, Vec3::Y * 1.5, 0.0),
        ears: Vec3::X * 2.0 * wave(phase, 0.25),
        paws: [[placed(0.012), placed(-0.006)], [placed(-0.025), placed(0.02)]],
    }
}

/// Left hind, left front, right hind, right front, evenly spaced.
fn walk(phase: f32) -> Pose {
    let front = |side: Side| step(&WALK, phase - 0.22 - side.lag(), 0.04, 72.0);
    let hind = |side: Side| step(&WALK, phase - side.lag(), 0.032, 40.0);
    Pose {
        shift: vec3(0.005 * wave(phase, 0.3), -0.014 + 0.005 * wave(2.0 * phase, 0.6), 0.0),
        pelvis: vec3(1.4 * wave(2.0 * phase, 0.58), -4.0 * wave(phase, 0.0), 3.0 * wave(phase, 0.25)),
        spine: vec3(0.0, 6.0 * wave(phase, 0.92), -4.0 * wave(phase, 0.15)),
        stoop: 13.0 + 2.0 * wave(2.0 * phase, 0.75),
        gaze: vec3(5.0 + wave(2.0 * phase, 0.9), 1.5 * wave(phase, 0.9), 0.0),
        tail: ripple(phase, Vec3::Y * 2.0, 4.0),
        ears: Vec3::X * 1.5 * wave(2.0 * phase, 0.0),
        paws: [Side::BOTH.map(front), Side::BOTH.map(hind)],
    }
}

/// A rotary gallop: the back stretches as the hind legs push, and bunches as they come through.
fn run(phase: f32) -> Pose {
    let front = |landing: f32| step(&RUN, phase - landing, 0.105, 72.0);
    let hind = |landing: f32| step(&RUN, phase - landing, 0.09, 66.0);
    let bunch = wave(phase, 0.86);
    Pose {
        shift: vec3(0.0, -0.046 + 0.018 * wave(phase, 0.58) + 0.008 * wave(2.0 * phase, 0.76), 0.018 * bunch),
        pelvis: vec3(-11.0 * bunch + 4.0 * wave(phase, 0.6), 0.0, 1.5 * wave(phase, 0.1)),
        spine: vec3(4.0 + 20.0 * bunch, 0.0, -2.0 * wave(phase, 0.1)),
        stoop: 22.0 - 9.0 * wave(phase, 0.8),
        gaze: vec3(6.0 + 3.0 * wave(phase, 0.75), 0.0, 0.0),
        tail: ripple(phase - 0.85, Vec3::X * 2.0, 20.0),
        ears: Vec3::X * (-16.0 + 2.0 * wave(phase, 0.8)),
        paws: [[front(0.53), front(0.43)], [hind(0.0), hind(0.1)]],
    }
}

impl Pose {
    fn solve<'a>(&self, armature: &'a Armature) -> Posture<'a> {
        let mut posture = Posture::new(armature, Vec3::from(HIPS) + self.shift, self.pelvis);
        posture.set("spine", turn(self.spine / 2.0));
        posture.set("chest", turn(self.spine / 2.0));
        posture.set("neck", turn(vec3(self.stoop, 0.4 * self.gaze.y, 0.0)));
        posture.orient(armature.bone("head"), turn(self.gaze));
        for ((bone, ..), degrees) in TAIL.into_iter().zip(self.tail) {
            posture.set(bone, turn(degrees));
        }
        for side in Side::BOTH {
            posture.set_on(side, "leftEar1", turn(self.ears));
            for ((bones, axis), paws) in LEGS.into_iter().zip(self.paws) {
                let paw = paws[side as usize];
                let (ankle, toes) = (Vec3::from(bones[2].2), Vec3::from(bones[3].2));
                let rotation = Quat::from_rotation_x(paw.lean.to_radians());
                let goal =
                    Goal { place: toes + paw.shift + rotation * (ankle - toes), rotation, weight: 1.0 };
                posture.reach(posture.hinge(side, bones[0].0, axis.into()), goal);
                posture.orient(armature.bone_on(side, bones[3].0), turn(Vec3::X * paw.curl));
            }
        }
        posture
    }
}

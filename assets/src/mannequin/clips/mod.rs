//! The mannequin's clips. All keep the root at the origin.

mod floor;
mod gaits;
mod sheet;
mod strikes;

use super::pose::Pose;
use super::{RUN_SPEED, WALK_SPEED};
use crate::armature::Armature;
use crate::motion::{Stride, bake_loop, bake_once};
use tonus_core::Clip;

const WALK: Stride = Stride { speed: WALK_SPEED, seconds: 1.1, planted: 0.6, landing: 0.325 };
const RUN: Stride = Stride { speed: RUN_SPEED, seconds: 0.7, planted: 0.28, landing: 0.27 };

pub(super) fn bake_all(armature: &Armature) -> Vec<Clip> {
    let looping =
        |name, seconds, pose: fn(f32) -> Pose| bake_loop(name, seconds, |phase| pose(phase).solve(armature));
    let once =
        |name, seconds, pose: fn(f32) -> Pose| bake_once(name, seconds, |time| pose(time).solve(armature));
    vec![
        looping("idle", 6.0, gaits::idle),
        looping("walk", WALK.seconds, gaits::walk),
        looping("run", RUN.seconds, gaits::run),
        once("punch", strikes::PUNCH_SECONDS, strikes::punch),
        once("death", floor::DEATH_SECONDS, floor::death),
    ]
}

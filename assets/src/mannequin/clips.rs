//! The mannequin's clips. All keep the root at the origin.

mod aloft;
mod floor;
mod footing;
mod gaits;
mod gunplay;
mod sheet;
mod strikes;

use super::pose::Pose;
use super::{
    BEAM_SPEED, CLIMB_SPEED, HEADWIND_SPEED, MONKEY_BAR_FIRST_Z, MONKEY_BAR_SPACING, MONKEY_BARS_SPEED,
    RUN_SPEED, WALK_SPEED,
};
use crate::armature::Armature;
use crate::motion::{Stride, bake_loop, bake_once};
use tonus_core::Clip;

const WALK: Stride = Stride { speed: WALK_SPEED, seconds: 1.1, planted: 0.58, landing: 0.325 };
const RUN: Stride = Stride { speed: RUN_SPEED, seconds: 0.7, planted: 0.24, landing: 0.22 };
const HEADWIND: Stride = Stride { speed: HEADWIND_SPEED, seconds: 1.6, planted: 0.68, landing: 0.24 };
const BEAM: Stride = Stride { speed: BEAM_SPEED, seconds: 2.2, planted: 0.64, landing: 0.24 };
const CLIMB_HAND: Stride = Stride { speed: CLIMB_SPEED, seconds: 1.6, planted: 0.68, landing: 1.97 };
const CLIMB_FOOT: Stride = Stride { landing: 0.62, ..CLIMB_HAND };
/// Each hand takes every other bar.
const MONKEY_BARS: Stride = Stride {
    speed: MONKEY_BARS_SPEED,
    seconds: 2.0 * MONKEY_BAR_SPACING / MONKEY_BARS_SPEED,
    planted: 0.64,
    landing: MONKEY_BAR_FIRST_Z,
};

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
        once("swing", strikes::SWING_SECONDS, strikes::swing),
        looping("pulled", 1.6, aloft::pulled),
        looping("hang", 3.0, aloft::hang),
        looping("slide", 2.0, footing::slide),
        looping("climb", CLIMB_HAND.seconds, aloft::climb),
        looping("headwind", HEADWIND.seconds, footing::headwind),
        looping("rope", 2.4, aloft::rope),
        looping("monkey_bars", MONKEY_BARS.seconds, aloft::monkey_bars),
        looping("beam", BEAM.seconds, footing::beam),
        once("get_up_back", floor::GET_UP_SECONDS, floor::get_up_back),
        once("get_up_front", floor::GET_UP_SECONDS, floor::get_up_front),
        looping("pistols", 3.0, gunplay::pistols),
        once("damage", gunplay::DAMAGE_SECONDS, gunplay::damage),
    ]
}

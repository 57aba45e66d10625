//! Samples of the moves in which the feet carry the body.

use super::characters::mannequin_in;
use super::parts::{block, forward_path, scenario, steady};
use glam::Vec3;
use tonus_assets::mannequin::{BEAM_SPEED, HEADWIND_SPEED, RUN_SPEED};
use tonus_lab::model::block::rotation_of;
use tonus_lab::model::scenario::{Action, Cue, PathKey, Platform, RootPath, Scenario, Static, Wind};
use tonus_lab::{Document, Error};

pub(super) fn slide() -> Result<Document, Error> {
    const TILT: [f32; 3] = [0.0, 10.0, 0.0];
    /// Metres: the soles glide over the slope, and do not graze it.
    const SOLE_CLEARANCE: f32 = 0.002;
    const HALF: [f32; 3] = [1.3, 1.0, 5.2];
    // The slope's lower edge is on the floor, at the origin.
    let on_slope = |down: f32, back: f32| (rotation_of(TILT) * Vec3::new(0.0, -down, -back)).to_array();
    // Time, and speed sideways and down the slope.
    let swerves = [
        [0.0, 0.0, 1.0],
        [0.5, 1.2, 3.5],
        [1.0, -1.8, 4.0],
        [1.5, 1.8, 4.0],
        [2.0, -1.2, 4.0],
        [2.3, 0.0, 0.0],
    ];
    let keys = swerves.map(|[time, x, z]| PathKey { time, velocity: [x, 0.0, z], turn: TILT }).to_vec();
    let slope = Static {
        name: "slope".to_owned(),
        center: on_slope(HALF[1], HALF[2]),
        turn: TILT,
        half: HALF,
        ..Static::default()
    };
    let about = "The trunk and the arms are thrown by each swerve, and by the stop.";
    mannequin_in([Scenario {
        path: RootPath { start: on_slope(-SOLE_CLEARANCE, 8.6), keys },
        statics: vec![slope],
        ..scenario("slide", "slide", "slide", 3.2, about)
    }])
}

pub(super) fn headwind() -> Result<Document, Error> {
    mannequin_in([Scenario {
        path: steady([0.0; 3], [0.0, 0.0, HEADWIND_SPEED]),
        wind: Some(Wind { velocity: [0.0, 0.0, -9.0], gusts: 0.8 }),
        ..scenario("headwind", "headwind", "headwind", 4.8, "Each gust pushes the trunk and the arms back.")
    }])
}

pub(super) fn beam() -> Result<Document, Error> {
    const TOP: f32 = 0.5;
    let trestle = |z: f32| block("trestle", [-0.3, 0.0, z - 0.06], [0.3, TOP - 0.12, z + 0.06]);
    let about = "A crosswind rocks a very soft upper body, which never strays more than 8° a joint.";
    mannequin_in([Scenario {
        path: steady([0.0, TOP, 0.0], [0.0, 0.0, BEAM_SPEED]),
        statics: vec![
            block("beam", [-0.07, TOP - 0.12, -1.0], [0.07, TOP, 3.0]),
            trestle(-0.7),
            trestle(2.7),
        ],
        wind: Some(Wind { velocity: [2.0, 0.0, 0.0], gusts: 1.5 }),
        ..scenario("beam", "beam", "beam", 4.4, about)
    }])
}

pub(super) fn start_stop_turn() -> Result<Document, Error> {
    let path = forward_path(&[
        [0.4, 0.0, 0.0],
        [0.7, RUN_SPEED, 0.0],
        [2.8, RUN_SPEED, 0.0],
        [3.2, RUN_SPEED, 90.0],
        [5.4, RUN_SPEED, 90.0],
        [5.7, 0.0, 90.0],
    ]);
    let about =
        "The upper body lags in the start, the turn and the stop. Between them it is exactly the keyframes.";
    let play = |time, clip: &str| Cue { time, action: Action::Play { clip: clip.to_owned(), fade_s: 0.3 } };
    let cues = vec![play(0.4, "run"), play(5.4, "idle")];
    mannequin_in([Scenario {
        path,
        cues,
        ..scenario("start-stop-turn", "idle", "start-stop-turn", 6.6, about)
    }])
}

pub(super) fn platform() -> Result<Document, Error> {
    let key = |time, [y, z]: [f32; 2], yaw| PathKey { time, velocity: [0.0, y, z], turn: [yaw, 0.0, 0.0] };
    let keys = vec![
        key(0.4, [0.0, 0.0], 0.0),
        key(0.6, [0.0, 3.0], 0.0),
        key(1.2, [0.0, 3.0], 0.0),
        key(1.8, [0.0, 3.0], 60.0),
        key(2.0, [0.8, 3.0], 60.0),
        key(2.8, [0.8, 3.0], 60.0),
        key(3.0, [0.0, 0.0], 60.0),
    ];
    let across = (rotation_of(keys[keys.len() - 1].turn) * Vec3::X * 1.2).into();
    let about = "The platform starts, turns, rises and stops, and the character teleports across it. It feels none of that.";
    mannequin_in([Scenario {
        platform: Some(Platform { path: RootPath { start: [0.0, 0.25, 0.0], keys }, half: [1.1, 0.08, 0.8] }),
        path: RootPath { start: [-0.6, 0.0, 0.0], keys: Vec::new() },
        cues: vec![Cue { time: 2.4, action: Action::Teleport { by: across, yaw: 0.0 } }],
        ..scenario("platform", "idle", "natural", 4.0, about)
    }])
}

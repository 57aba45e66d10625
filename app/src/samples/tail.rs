//! The quadruped, with chains for its tail and ears.

use super::characters::quadruped;
use super::parts::{forward_path, scenario};
use tonus_assets::quadruped::RUN_SPEED;
use tonus_lab::edit::chain::{Preset, make_chain};
use tonus_lab::model::scenario::Scenario;
use tonus_lab::{Document, Error};

/// Degrees: a heading that shows the tail from where the camera first stands.
const SIDE_ON: f32 = 110.0;

pub(super) fn tail() -> Result<Document, Error> {
    let mut document = quadruped()?;
    for (bone, preset) in [("tail1", Preset::Tail), ("leftEar1", Preset::Ear), ("rightEar1", Preset::Ear)] {
        make_chain(&mut document, bone, preset)?;
    }
    let zigzag = [[0.5, 0.0], [0.8, 60.0], [1.5, 60.0], [1.9, -40.0], [2.6, -40.0], [2.9, 0.0]];
    document.project.scenarios = vec![
        Scenario {
            path: forward_path(&[[0.0, 0.0, SIDE_ON], [3.0, RUN_SPEED, SIDE_ON]]),
            ..scenario("gallop", "run", "tight", 3.8, "The tail and the ears swing more as the speed grows.")
        },
        Scenario {
            path: forward_path(&zigzag.map(|[time, yaw]| [time, RUN_SPEED, SIDE_ON + yaw])),
            ..scenario("zigzag", "run", "tight", 3.6, "The tail swings wide in each turn.")
        },
    ];
    Ok(document)
}

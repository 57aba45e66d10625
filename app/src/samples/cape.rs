//! The mannequin in a cape.

use super::characters::mannequin_in;
use super::parts::{forward_path, scenario};
use tonus_assets::mannequin::RUN_SPEED;
use tonus_lab::edit::cloth::{self, Cut, Kind};
use tonus_lab::model::block::rotation_of;
use tonus_lab::model::scenario::{Place, Scenario, StageSetup, Wind};
use tonus_lab::stage::Preset;
use tonus_lab::{Document, Error};

/// Degrees: a heading that shows the cape from where the camera first stands.
const SIDE_ON: f32 = 145.0;
/// Finer and fuller than usual, for a close look: points along the seam, and metres.
const COLUMNS: usize = 21;
const WIDTH: f32 = 0.3;
const LENGTH: f32 = 1.25;
/// At the brink of the cliff, with the view behind.
const PLACE: Place = Place { at: [0.0, -8.0], facing: 150.0, height: None };

pub(super) fn cape_in_the_wind() -> Result<Document, Error> {
    let from_ahead = (rotation_of([SIDE_ON, 0.0, 0.0]) * glam::Vec3::new(0.8, 0.0, -5.5)).to_array();
    let turning = [[0.0, 0.0, 0.0], [0.6, 1.0, 0.0], [1.8, 1.0, 0.0], [2.3, 1.0, -90.0], [3.2, 1.0, -90.0]];
    let about = "Each gust lifts the cape and lets it fall.";
    let mut document = mannequin_in([
        Scenario {
            path: forward_path(&[[0.0, 0.0, SIDE_ON]]),
            stage: Some(StageSetup { recipe: Preset::Cliffs.recipe(super::outdoors::SIZE, 1), place: PLACE }),
            wind: Some(Wind { velocity: from_ahead, gusts: 0.5 }),
            ..scenario("cape-in-the-wind", "idle", "natural", 5.0, about)
        },
        Scenario {
            path: forward_path(&turning.map(|[time, pace, yaw]| [time, pace * RUN_SPEED, SIDE_ON + yaw])),
            ..scenario("run", "run", "natural", 3.6, "The cape streams behind, and swings wide in the turn.")
        },
    ])?;
    let (tuning, skeleton) = (&mut document.project.tuning, &document.library.rig.skeleton);
    let mut cape = cloth::Sheet { columns: COLUMNS, ..cloth::new_sheet(tuning, skeleton, Kind::Cape)? };
    if let Some(cut) = Cut::of(&cape) {
        Cut { width: WIDTH, length: LENGTH, ..cut }.apply(&mut cape, &tuning.ragdoll, skeleton)?;
    }
    cloth::put(tuning, cape)?;
    Ok(document)
}

//! Samples on stages.

use super::characters::mannequin_in;
use super::parts::{crates, forward_path, hit, scenario, steady};
use tonus_assets::mannequin::{RUN_SPEED, WALK_SPEED};
use tonus_lab::model::scenario::{Action, Cue, Place, Release, Scenario, StageSetup};
use tonus_lab::stage::{Cliffs, Preset, Recipe};
use tonus_lab::{Document, Error};

/// Metres: small enough to open at once.
pub(super) const SIZE: u32 = 256;

pub(super) fn cliff_tumble() -> Result<Document, Error> {
    let about = "A run goes limp at the brink, and tumbles from ledge to ledge. The keyframes stop short.";
    let brink = Place { at: [48.0, -4.6], facing: 0.0, height: None };
    let tumble = Scenario {
        stage: Some(StageSetup { recipe: Preset::Cliffs.recipe(SIZE, 1), place: brink }),
        path: forward_path(&[[0.9, RUN_SPEED, 0.0], [1.0, 0.0, 0.0]]),
        cues: vec![
            Cue { time: 0.7, action: Action::Limp { fade_s: 0.2 } },
            Cue { time: 0.9, action: Action::Play { clip: "idle".to_owned(), fade_s: 0.3 } },
        ],
        ..scenario("cliff-tumble", "run", "natural", 5.0, about)
    };
    let cliffs = Cliffs { height: 20.0, ..Cliffs::default() };
    let (relief, roughness, erosion, plants) = (90.0, 1.0, 1.0, 2.0);
    let crags = StageSetup {
        recipe: Recipe { size: SIZE, relief, roughness, erosion, plants, cliffs, ..Recipe::default() },
        place: Place { at: [31.6, -80.8], facing: 216.0, height: None },
    };
    let about = "A walk that was keyed on a floor keeps its feet on a slope.";
    let hillside = Scenario {
        stage: Some(crags.clone()),
        path: steady([0.0; 3], [0.0, 0.0, WALK_SPEED]),
        ..scenario("hillside", "walk", "natural", 4.0, about)
    };
    let drop = Scenario {
        stage: Some(crags),
        release: Some(Release { height: 2.0, velocity: [0.0; 3] }),
        ..scenario("crags", "idle", "limp", 5.0, "A limp drop on rough ground. Sweep it.")
    };
    mannequin_in([tumble, hillside, drop])
}

pub(super) fn river() -> Result<Document, Error> {
    let place = Place { at: [0.0, -6.0], facing: 0.0, height: None };
    let about = "A blow knocks the character off the bank, and the current carries it away among the crates.";
    mannequin_in([Scenario {
        stage: Some(StageSetup { recipe: Preset::RiverValley.recipe(SIZE, 1), place }),
        props: crates(&[[-3.2, 0.8, 1.9], [-6.0, 1.2, 3.0]], 0.25, 45.0, |index| index as f32 * 35.0),
        cues: vec![hit(0.5, "death", "chest", [0.0, 0.0, 1.0], 3.5)],
        ..scenario("river", "idle", "natural", 7.0, about)
    }])
    .map(super::characters::collapsing)
}

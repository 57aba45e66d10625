//! A hundred of the mannequin.

use super::characters::mannequin_in;
use super::parts::{hit, scenario, steady};
use tonus_assets::mannequin::RUN_SPEED;
use tonus_lab::model::scenario::{Crowd, Scenario};
use tonus_lab::{Document, Error};

pub(super) fn crowd() -> Result<Document, Error> {
    let crowd = Crowd { count: 100, spacing: 1.6, turn: 2.5, ..Crowd::default() };
    let about = "A hundred runners, out of step, take a volley and run on.";
    let charge = Scenario {
        path: steady([0.0; 3], [0.0, 0.0, RUN_SPEED]),
        crowd: Some(crowd),
        cues: vec![hit(1.2, "stagger", "chest", [0.4, 0.0, -1.0], 1.0)],
        ..scenario("charge", "run", "natural", 3.0, about)
    };
    let blast = Scenario {
        // Members pass through each other, so they get room to fall side by side.
        crowd: Some(Crowd { spacing: 2.2, turn: 15.0, ..crowd }),
        cues: vec![hit(0.4, "death", "chest", [0.0, 0.0, -1.0], 2.5)],
        ..scenario("blast", "idle", "natural", 3.5, "A hundred bystanders are felled within half a second.")
    };
    mannequin_in([charge, blast])
}

//! The sample in which things break.

use super::characters::mannequin_in;
use super::parts::{block, crates, scenario, steady};
use tonus_assets::mannequin::RUN_SPEED;
use tonus_lab::model::scenario::{Action, Cue, PathKey, Release, RootPath, Scenario, Static};
use tonus_lab::shatter::Material;
use tonus_lab::{Document, Error};

/// Metres: half of a window's width, of its glass's thickness, and the width of its frame.
const HALF_WIDTH: f32 = 1.0;
const HALF_GLASS: f32 = 0.004;
const FRAME: f32 = 0.08;

pub(super) fn through_the_window() -> Result<Document, Error> {
    mannequin_in([thrown(), sprint(), demolition()])
}

/// A pane across Z, from `sill` up to `top`, in a frame that stands on the floor.
fn window(z: f32, sill: f32, top: f32) -> Vec<Static> {
    let (outer, [front, back]) = (HALF_WIDTH + FRAME, [z - FRAME / 2.0, z + FRAME / 2.0]);
    let pane = block("pane", [-HALF_WIDTH, sill, z - HALF_GLASS], [HALF_WIDTH, top, z + HALF_GLASS]);
    let mut parts = vec![
        Static { breakable: Some(Material::Glass.into()), ..pane },
        block("left post", [HALF_WIDTH, 0.0, front], [outer, top, back]),
        block("right post", [-outer, 0.0, front], [-HALF_WIDTH, top, back]),
        block("lintel", [-outer, top, front], [outer, top + FRAME, back]),
    ];
    parts.extend((sill > 0.0).then(|| block("sill", [-HALF_WIDTH, 0.0, front], [HALF_WIDTH, sill, back])));
    parts
}

fn thrown() -> Scenario {
    let about = "Thrown at a pane, the character breaks it, loses speed, and lands among the glass.";
    let diving = PathKey { turn: [0.0, 50.0, 12.0], ..PathKey::default() };
    Scenario {
        path: RootPath { start: [0.1, 0.0, -2.4], keys: vec![diving] },
        release: Some(Release { height: 0.3, velocity: [0.0, 4.1, 7.5] }),
        statics: window(1.6, 0.4, 2.5),
        cues: vec![Cue { time: 0.7, action: Action::Limp { fade_s: 0.3 } }],
        ..scenario("through-the-window", "pulled", "natural", 2.0, about)
    }
}

fn sprint() -> Scenario {
    let about = "A runner bursts through a glass door, and keeps to the clip.";
    Scenario {
        path: steady([0.0; 3], [0.0, 0.0, RUN_SPEED]),
        statics: window(2.5, 0.0, 2.3),
        ..scenario("sprint", "run", "natural", 1.8, about)
    }
}

fn demolition() -> Scenario {
    let about = "A wrecking ball knocks a hole in a concrete wall, and smashes the crates behind it.";
    let wall = block("wall", [-2.0, 0.0, -1.78], [0.6, 2.2, -1.62]);
    let places = [[-1.0, 0.22, -0.6], [-1.0, 0.66, -0.6], [-1.0, 1.1, -0.6], [-1.6, 0.22, -0.3]];
    let mut props = crates(&places, 0.22, 8.0, |index| index as f32 * 13.0);
    props.iter_mut().for_each(|prop| prop.breakable = Some(Material::Wood.into()));
    let throw = Action::Throw {
        from: [-0.9, 1.2, -6.0],
        to: [-0.9, 1.3, -1.7],
        flight_s: 0.3,
        radius: 0.25,
        mass: 300.0,
    };
    Scenario {
        statics: vec![Static { breakable: Some(Material::Concrete.into()), ..wall }],
        props,
        cues: vec![Cue { time: 0.1, action: throw }],
        ..scenario("demolition", "idle", "natural", 2.5, about)
    }
}

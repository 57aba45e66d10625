//! Samples of what a character does by itself when it is hit.

use super::characters::mannequin_in;
use super::parts::{block, scenario, steady};
use glam::Vec3;
use tonus_assets::mannequin::RUN_SPEED;
use tonus_lab::model::scenario::{Action, Cue, RootPath, Scenario, Stairs};
use tonus_lab::{Document, Error};

const BACKWARD: [f32; 3] = [0.0, 0.0, -1.0];

fn hit(time: f32, bone: &str, direction: [f32; 3], strength: f32) -> Cue {
    Cue { time, action: Action::Hit { bone: bone.to_owned(), direction, strength, point: None } }
}

fn standing(name: &str, seconds: f32, cues: Vec<Cue>, about: &str) -> Scenario {
    Scenario { cues, ..scenario(name, "idle", "natural", seconds, about) }
}

pub(super) fn shove() -> Result<Document, Error> {
    let shove = |direction, strength| vec![hit(0.5, "chest", direction, strength)];
    let mut document = mannequin_in([
        standing(
            "from-the-front",
            3.5,
            shove(BACKWARD, 1.8),
            "It is caught in steps, and goes on with its clip.",
        ),
        standing("from-the-side", 3.5, shove([1.0, 0.0, 0.3], 1.6), "The legs never cross."),
        Scenario {
            statics: vec![block("wall", [-2.0, 0.0, 0.95], [2.0, 2.4, 1.15])],
            ..standing(
                "into-a-wall",
                3.5,
                shove([0.2, 0.0, 1.0], 2.2),
                "Its hands meet the wall, and it leans there.",
            )
        },
        Scenario {
            path: steady([0.0; 3], [0.0, 0.0, RUN_SPEED]),
            cues: shove([1.0, 0.0, 0.0], 1.8),
            ..scenario("running", "run", "natural", 3.0, "It veers, flails, and runs on.")
        },
        Scenario {
            keeps_root: true,
            ..standing(
                "walks-back",
                6.5,
                shove(BACKWARD, 1.8),
                "The game leaves its root alone, so it walks back.",
            )
        },
    ])?;
    // A shove leaves no wound.
    document.project.tuning.behaviours.wounds.on = false;
    Ok(document)
}

pub(super) fn trip() -> Result<Document, Error> {
    mannequin_in([Scenario {
        path: steady([0.0; 3], [0.0, 0.0, RUN_SPEED]),
        statics: vec![block("bar", [-1.2, 0.44, 2.94], [1.2, 0.5, 3.0])],
        ..scenario(
            "trip",
            "run",
            "natural",
            8.0,
            "A bar catches its shin. It lands on its hands, and gets up.",
        )
    }])
}

pub(super) fn down_the_stairs() -> Result<Document, Error> {
    const TOP: f32 = 1.7;
    let (center, half) = ([0.0, TOP / 2.0, -2.0], [1.2, TOP / 2.0, 1.4]);
    let about = "It is knocked off the landing, tumbles down, and gets up where it lies.";
    let mut document = mannequin_in([Scenario {
        path: RootPath { start: [0.0, TOP, 0.0], keys: Vec::new() },
        statics: vec![block("landing", [-1.2, 0.0, -0.6], [1.2, TOP, 1.0])],
        stairs: vec![Stairs {
            name: "stairs".to_owned(),
            center,
            turn: [0.0; 3],
            half,
            steps: 10,
            walkable: false,
        }],
        ..standing("down-the-stairs", 8.5, vec![hit(0.5, "chest", BACKWARD, 3.0)], about)
    }])?;
    document.project.tuning.behaviours.wounds.on = false;
    Ok(document)
}

pub(super) fn shot() -> Result<Document, Error> {
    let shot = |name, seed, about| {
        let death = super::parts::hit(2.4, "death", "chest", BACKWARD, 1.0);
        Scenario { seed, ..standing(name, 6.0, vec![hit(0.5, "spine", [0.2, 0.0, -1.0], 0.6), death], about) }
    };
    mannequin_in([
        shot("shot", 0, "A hand goes to the first wound. The second shot kills."),
        shot("shot-again", 1, "The same with another seed."),
        shot("and-again", 2, "And with a third."),
    ])
}

pub(super) fn brawl() -> Result<Document, Error> {
    let cues = vec![
        hit(0.5, "head", [0.6, 0.0, -1.0], 0.5),
        hit(0.85, "head", [-0.8, 0.0, -1.0], 0.6),
        hit(2.2, "spine", BACKWARD, 1.2),
        hit(3.9, "chest", [1.0, 0.0, -0.2], 1.6),
        hit(4.3, "head", [0.6, 0.0, 1.0], 2.0),
    ];
    let ball = Cue { time: 0.5, action: Action::ball(Vec3::new(0.0, 1.3, 0.0), Vec3::NEG_Z, 1.0) };
    let mut document = mannequin_in([
        standing("brawl", 10.5, cues, "Blows add up: two jabs make a stagger, and two harder ones a fall."),
        standing("medicine-ball", 3.5, vec![ball], "A collision goes through the same table."),
    ])?;
    document.project.tuning.behaviours.collisions.on = true;
    Ok(document)
}

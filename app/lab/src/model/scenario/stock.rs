//! The scenarios that every project has. Lengths and speeds scale with the character; gravity does not.

use super::{Action, Cue, Length, PathKey, Release, RootPath, Scenario, Static, WallKind};

/// Their names.
pub const STOCK: [&str; 17] = [
    "floor",
    "stride",
    "locomotion",
    "wall",
    "angled-wall",
    "corner",
    "mesh-wall",
    "thin-wall",
    "drop",
    "shove",
    "hit",
    "no-hit",
    "stagger",
    "knock-down",
    "start-stop",
    "speed-ramp",
    "turn",
];

/// The stock scenario that only a biped has.
pub const STAND: &str = "stand";

/// A stock scenario for a character of this size against a 1.8 m human.
pub fn stock(name: &str, size: f32) -> Option<Scenario> {
    let scenario = |about: &str, length| Scenario {
        name: name.to_owned(),
        about: about.to_owned(),
        length,
        floor_gives_way: true,
        ..Scenario::default()
    };
    // Each key is a time, a forward speed and a heading.
    let path = |keys: &[(f32, f32, f32)]| {
        let key = |&(time, speed, yaw): &(f32, f32, f32)| PathKey {
            time,
            velocity: [0.0, 0.0, speed * size],
            turn: [yaw, 0.0, 0.0],
        };
        RootPath { keys: keys.iter().map(key).collect(), ..RootPath::default() }
    };
    let wall = |kind, about| Scenario { wall_in_reach: Some(kind), ..scenario(about, Length::ClipPlus(1.0)) };
    let hit = |strength: f32, seconds: f32, about| {
        let (bone, strength) = ("chest".to_owned(), (10.0 * strength * size.sqrt()).round() / 10.0);
        let action = Action::Hit { bone, direction: [0.0, 0.0, -1.0], strength, point: None };
        let length = Length::Seconds((seconds * size.sqrt().max(1.0)).ceil());
        Scenario { cues: vec![Cue { time: 0.5, action }], ..scenario(about, length) }
    };
    let fall = Length::Seconds(6.0 * size.sqrt().max(1.0));
    Some(match name {
        "floor" => scenario("The clip once, on a floor.", Length::ClipPlus(0.0)),
        "stride" => Scenario {
            follows_stride: true,
            ..scenario(
                "The clip carries the character along at the pace of its own feet.",
                Length::ClipPlus(2.0),
            )
        },
        "locomotion" => Scenario {
            gaits: Some(Vec::new()),
            path: path(&[
                (0.8, 0.0, 0.0),
                (1.3, 1.3, 0.0),
                (3.0, 1.3, 0.0),
                (3.6, 4.0, 0.0),
                (4.8, 4.0, 0.0),
                (5.4, 4.0, 90.0),
                (6.2, 4.0, 90.0),
                (6.8, 0.0, 90.0),
            ]),
            ..scenario(
                "Idle, walk and run are blended by speed through a start, a turn and a stop.",
                Length::Seconds(8.0),
            )
        },
        "wall" => wall(WallKind::Flat, "A wall stands where the clip reaches furthest."),
        "angled-wall" => wall(WallKind::Angled, "The clip meets a wall at 45°."),
        "corner" => wall(WallKind::Corner, "The clip reaches into a corner."),
        "mesh-wall" => {
            wall(WallKind::Triangles, "The clip meets a wall made of small triangles, as a game's level is.")
        }
        "hit" => {
            let action = Action::React {
                reaction: "flinch".to_owned(),
                bone: "chest".to_owned(),
                direction: [0.0, 0.0, -1.0],
                scale: 1.0,
            };
            Scenario {
                cues: vec![Cue { time: 1.0, action }],
                ..scenario("After a second, the character is hit in the chest.", Length::Seconds(4.0))
            }
        }
        "no-hit" => scenario("The same as hit, without the hit.", Length::Seconds(4.0)),
        "stagger" => hit(1.5, 4.0, "A blow to the chest, which the character catches in steps."),
        "knock-down" => hit(4.0, 8.0, "A blow that throws the character down. It gets up again."),
        "thin-wall" => Scenario {
            path: path(&[(0.0, 15.0, 0.0)]),
            statics: vec![Static {
                name: "wall".to_owned(),
                center: [0.0, 2.5 * size, 3.05 * size],
                half: [5.0 * size, 2.5 * size, 0.05 * size],
                ..Static::default()
            }],
            ..scenario("The character is carried at a thin wall, very fast.", Length::Seconds(2.0))
        },
        "drop" => Scenario {
            release: Some(Release { height: size, velocity: [0.0; 3] }),
            ..scenario("The character is let go above the floor.", fall)
        },
        "shove" => Scenario {
            release: Some(Release { height: 0.0, velocity: [0.0, 0.0, 3.0 * size] }),
            ..scenario("The character is let go on the floor, moving forward.", fall)
        },
        "start-stop" => Scenario {
            path: path(&[(1.0, 0.0, 0.0), (1.2, 4.0, 0.0), (3.0, 4.0, 0.0), (3.2, 0.0, 0.0)]),
            ..scenario("The character sets off sharply, and stops as sharply.", Length::Seconds(5.0))
        },
        "speed-ramp" => Scenario {
            path: path(&[(0.0, 0.0, 0.0), (5.0, 8.0, 0.0)]),
            ..scenario("The character speeds up evenly from a standstill to a sprint.", Length::Seconds(5.0))
        },
        "turn" => Scenario {
            path: path(&[(1.0, 4.0, 0.0), (1.3, 4.0, 90.0)]),
            ..scenario("The character runs, and turns a sharp corner.", Length::Seconds(3.0))
        },
        STAND => Scenario {
            balance: Some(super::Balancing::default()),
            cues: vec![Cue {
                time: 2.0,
                action: Action::Order(super::Order::Shove { velocity: [0.0, 0.0, 0.9 * size.sqrt()] }),
            }],
            ..scenario(
                "The character stands by itself, with no clip, and is shoved from behind.",
                Length::Seconds(5.0),
            )
        },
        _ => return None,
    })
}

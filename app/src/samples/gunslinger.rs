//! Layers and aim: the mannequin runs with a pistol in each hand, tracks two targets, and is shot.

use super::characters::mannequin_in;
use super::parts::{cuboid, hit, scenario, steady};
use glam::{Quat, Vec3};
use tonus_assets::mannequin::{RIGHT_GRIP, RUN_SPEED};
use tonus_core::Hand;
use tonus_core::authoring::{AimPose, Layer, Mask, Source};
use tonus_lab::edit::layers::{self, AIMING, additive, group_mask};
use tonus_lab::model::scenario::{Action, Cue, DamageTwin, Held, Scenario, Target};
use tonus_lab::{Document, Error};

/// The event that plays the damage layer.
const SHOT: &str = "shot";
/// Metres from the middle of the fist up to the barrel.
const BARREL_HEIGHT: f32 = 0.065;
/// Metres from the root to a target.
const RANGE: f32 = 2.2;

/// A place on the right hand, seen on either.
fn on(hand: Hand, place: Vec3) -> [f32; 3] {
    if hand == Hand::Right { place } else { place.with_x(-place.x) }.into()
}

/// A grip and a barrel. In the rest pose a hand points outward, with its thumb forward.
fn pistol(hand: Hand) -> [Held; 2] {
    let bone = if hand == Hand::Right { "rightHand" } else { "leftHand" };
    let part = |from_fist: Vec3, half, mass| Held {
        bone: bone.to_owned(),
        shape: cuboid(on(hand, Vec3::from(RIGHT_GRIP) + from_fist), half),
        mass,
    };
    [
        part(Vec3::ZERO, [0.02, 0.013, 0.06], 0.3),
        part(Vec3::new(-0.065, 0.0, BARREL_HEIGHT), [0.11, 0.014, 0.018], 0.5),
    ]
}

/// Each key is a time, a yaw to the left in degrees, and a height.
fn circling(keys: impl IntoIterator<Item = [f32; 3]>) -> Target {
    let mut target = Target { keys: Vec::new(), carried: true };
    for [time, yaw, height] in keys {
        target.set_key(time, Quat::from_rotation_y(yaw.to_radians()) * Vec3::new(0.0, height, RANGE));
    }
    target
}

fn scenarios() -> [Scenario; 4] {
    let left = [[0.0, 20.0, 1.5], [1.2, 55.0, 2.1], [2.4, 80.0, 1.4], [3.6, 40.0, 0.9], [5.0, -10.0, 1.6]];
    let right =
        [[0.0, -15.0, 1.4], [1.2, -45.0, 1.0], [2.4, -70.0, 1.6], [3.6, -95.0, 2.0], [5.0, -50.0, 1.4]];
    let about = "Each pistol tracks its own target through a run, and through two physical hits.";
    let running = Scenario {
        path: steady([0.0; 3], [0.0, 0.0, RUN_SPEED]),
        held: [Hand::Left, Hand::Right].map(pistol).concat(),
        targets: [(Hand::Left, circling(left)), (Hand::Right, circling(right))].into(),
        cues: vec![
            hit(1.6, "flinch", "chest", [0.0, 0.0, -1.0], 1.5),
            hit(3.4, "flinch", "chest", [0.7, 0.0, -0.7], 1.5),
        ],
        ..scenario("gunslinger", "run", AIMING, 5.0, about)
    };
    let variant = |name: &str, about: &str| Scenario {
        name: name.to_owned(),
        about: about.to_owned(),
        ..running.clone()
    };
    let signal = |cue: &Cue| Cue { time: cue.time, action: Action::Signal { name: SHOT.to_owned() } };
    let round = (0..=12_u8).map(f32::from).map(|key| [0.5 * key, -30.0 * key, 1.5]);
    let about = "The same hits by physics, and on its left as a little of a damage clip.";
    [
        running.clone(),
        Scenario {
            damage_twin: Some(DamageTwin { event: SHOT.to_owned(), offset: [1.8, 0.0, 0.0] }),
            ..variant("damage-both-ways", about)
        },
        Scenario {
            cues: running.cues.iter().map(signal).collect(),
            ..variant("damage-layer", "Each hit is a signal that plays a little of a damage clip.")
        },
        Scenario {
            held: running.held.clone(),
            targets: [(Hand::Left, circling([[0.0, 25.0, 1.5]])), (Hand::Right, circling(round))].into(),
            ..scenario("circling", "idle", AIMING, 6.0, "The right hand's target goes all the way round.")
        },
    ]
}

pub(super) fn gunslinger() -> Result<Document, Error> {
    let mut document = mannequin_in(scenarios())?;
    layers::set_up_aim(&mut document)?;
    let pistols = Source::Frame { clip: "pistols".to_owned(), time_s: 0.0 };
    let grip = layers::embed(&document.library, &pistols)?;
    let tuning = &mut document.project.tuning;
    if let Some(aim) = &mut tuning.aim {
        aim.poses.insert(AimPose::Front, pistols);
        for (&hand, arm) in &mut aim.arms {
            arm.barrel = on(hand, Vec3::NEG_X);
            arm.muzzle = on(hand, Vec3::from(RIGHT_GRIP) + Vec3::new(-0.175, 0.0, BARREL_HEIGHT));
        }
    }
    let hands = Mask { all: 0.0, bones: ["leftHand", "rightHand"].map(|bone| (bone.to_owned(), 1.0)).into() };
    let steadied = Layer { source: Source::Clip("pistols".to_owned()), weight: 0.6, ..Layer::default() };
    // The clip's arms hang, so all of their swing would throw outstretched ones about.
    let mut flinching = group_mask(&tuning.ragdoll, "upper");
    flinching.bones.extend(group_mask(&tuning.ragdoll, "arms").bones.into_keys().map(|bone| (bone, 0.3)));
    tuning.layers = vec![
        Layer { name: "steady".to_owned(), mask: group_mask(&tuning.ragdoll, "spine"), ..steadied },
        Layer { name: "grip".to_owned(), source: grip, mask: hands, ..Layer::default() },
        Layer {
            weight: 0.5,
            event: Some(SHOT.to_owned()),
            mask: flinching,
            over_aim: true,
            ..additive("damage", "damage")
        },
    ];
    Ok(document)
}

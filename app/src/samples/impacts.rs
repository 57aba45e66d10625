//! Samples in which the world interrupts a clip.

use super::characters::mannequin_in;
use super::parts::{block, crates, forward_path, hit, scenario};
use glam::Vec3;
use tonus_assets::mannequin::RIGHT_GRIP;
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::{Profile, Rule, Shape, Trigger};
use tonus_lab::model::scenario::{Action, Cue, Held, Scenario, Static};
use tonus_lab::{Document, Error};

pub(super) fn death_by_a_wall() -> Result<Document, Error> {
    let along_baton = |metres: f32| (Vec3::from(RIGHT_GRIP) + Vec3::Z * metres).to_array();
    let baton = Shape::Capsule { a: along_baton(-0.08), b: along_baton(0.45), radius: 0.018 };
    let about = "The clip puts an arm and a baton through the wall. They slide along it, and a rule lets go at the end.";
    let mut document = mannequin_in([Scenario {
        statics: vec![Static {
            turn: [-9.0, 0.0, 0.0],
            ..block("wall", [-0.58, 0.0, -2.6], [-0.34, 2.2, 0.9])
        }],
        held: vec![Held { bone: "rightHand".to_owned(), shape: baton, mass: 0.6 }],
        ..scenario("death-by-a-wall", "death", "natural", 3.5, about)
    }])?;
    let landed = Trigger::Clip { name: "death".to_owned(), range_s: Some([2.2, 3.0]) };
    document.project.tuning.rules.push(Rule { when: landed, profile: "limp".to_owned(), fade_s: 0.3 });
    Ok(document)
}

pub(super) fn force_pull() -> Result<Document, Error> {
    const SIDE: f32 = 0.4;
    let stacks = [(-0.5, 1.5, 4), (0.22, 2.7, 2), (-0.38, 3.7, 3), (0.2, 4.7, 2), (-0.5, 5.5, 4)];
    let stack = |(x, z, count)| (0..count).map(move |level| [x, SIDE * (level as f32 + 0.5), z]);
    let places: Vec<[f32; 3]> = stacks.into_iter().flat_map(stack).collect();
    let about = "Limbs knock crates over and are knocked back. A contact rule pins the hips, or the body would corkscrew.";
    let mut document = mannequin_in([Scenario {
        path: forward_path(&[[0.2, 0.0, 0.0], [0.6, 4.5, 0.0], [1.8, 4.5, 0.0], [2.3, 0.0, 0.0]]),
        props: crates(&places, SIDE / 2.0, 15.0, |index| (index * 17 % 40) as f32 - 20.0),
        ..scenario("force-pull", "pulled", "pulled", 2.6, about)
    }])?;

    let mut pulled = Profile::default();
    // Without friction a limb slips off a crate, and does not snag.
    pulled.values.all.0.extend([
        (Friction, 0.0),
        (Muscle, 1.8),
        (Damping, 0.7),
        (RootInertia, 0.1),
        (MaxDrift, 40.0),
    ]);
    // The velocity drive hauls the chest, and nothing else holds the body until it touches something.
    pulled.values.set("upperChest", Snap, 0.2);
    let mut hips_pinned = Profile { priority: 2, ..Profile::default() };
    hips_pinned.values.set("hips", Pin, 6.0);
    let tuning = &mut document.project.tuning;
    tuning.profiles.extend([("pulled".to_owned(), pulled), ("hips-pinned".to_owned(), hips_pinned)]);
    let when = Trigger::Contact { bodies: Vec::new(), ground: false, hold_s: 0.6 };
    tuning.rules.push(Rule { when, profile: "hips-pinned".to_owned(), fade_s: 0.05 });
    Ok(document)
}

pub(super) fn get_up() -> Result<Document, Error> {
    let felled = |name, forward, about| {
        let (face_up, face_down) = ("get_up_back".to_owned(), "get_up_front".to_owned());
        let cues = vec![
            hit(0.4, "flinch", "chest", [0.0, 0.0, forward], 1.0),
            hit(1.8, "death", "chest", [0.0, 0.0, forward], 2.5),
            Cue { time: 3.5, action: Action::GetUp { face_up, face_down, fade_s: 0.5 } },
        ];
        Scenario { cues, ..scenario(name, "idle", "natural", 7.0, about) }
    };
    let face_up = "Two hits from the front: a flinch, a fall, and up from the back.";
    let face_down = "Two hits from behind: a flinch, a fall, and up from the front.";
    mannequin_in([felled("face-up", -1.0, face_up), felled("face-down", 1.0, face_down)])
        .map(super::characters::collapsing)
}

//! What the editor shows is what the game does.

use crate::harness::*;
use rapier3d::prelude::*;
use tonus_core::rapier_0_36::Character;
use tonus_core::{Drawn, Step, Transform, Tuning};
use tonus_lab::analyse::metrics::PoseHash;

/// Plays a looping clip as a game would: its own world, the exported file, and the public API alone.
fn play_in_a_game(rig: &std::path::Path, tuning: &str, clip: &str, frames: i32) -> String {
    let rig = tonus_formats::load(rig).unwrap();
    let clip = rig.clips.iter().find(|found| found.name() == clip).unwrap();
    let tuning = Tuning::from_json(tuning).unwrap();
    let skeleton = rig.skeleton.with_placement(tuning.placement());
    let pose_at = |step: i32| {
        let (mut pose, time) = (skeleton.rest_pose().to_vec(), f64::from(step) / 60.0);
        clip.sample(if step < 0 { time.rem_euclid(clip.duration().into()) } else { time } as f32, &mut pose);
        pose
    };

    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    // A take of a loop begins a second early.
    let mut character =
        Character::spawn(&mut world, &tuning, &skeleton, Step::new(&pose_at(-60), Transform::IDENTITY))
            .unwrap();
    let (mut drawn, mut hash) = (Drawn::default(), PoseHash::default());
    for step in -59..=frames {
        let pose = pose_at(step);
        character.before_step(&mut world, Step::new(&pose, Transform::IDENTITY)).unwrap();
        world.step();
        character.after_step(&mut world).unwrap();
        if step >= 0 {
            character.draw(1.0, &pose, Transform::IDENTITY, &mut drawn).unwrap();
            hash.add(&drawn);
        }
    }
    hash.text()
}

fn assert_same_hash(rig: &std::path::Path, clip: &str) {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        tonus(folder.path(), ["new".as_ref(), rig.as_os_str(), "-o".as_ref(), "x.tonus".as_ref()])
            .status
            .success()
    );
    succeed(folder.path(), "export x.tonus -o x.tuning.json");
    let hash = |profile: &str| {
        json(
            folder.path(),
            &format!("simulate x.tonus --clip {clip} --profile {profile} --seconds 0.6 --json"),
        )["hash"]
            .clone()
    };
    let tuning = std::fs::read_to_string(folder.path().join("x.tuning.json")).unwrap();
    let played = play_in_a_game(rig, &tuning, clip, 36);
    assert_eq!(hash("natural"), played);
    assert_ne!(hash("tight"), played);
}

#[test]
fn the_exported_mannequin_gives_a_game_the_editors_hash() {
    assert_same_hash(&folder_with_mannequin().path().join("mannequin.glb"), "run");
}

#[test]
fn so_does_one_with_equipment() {
    let folder = tempfile::tempdir().unwrap();
    let rig = folder.path().join("soldier.glb");
    std::fs::write(&rig, tonus_formats::write_glb(&crate::things::soldier_rig())).unwrap();
    assert_same_hash(&rig, "swing");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn an_exported_real_rig_gives_a_game_the_editors_hash() {
    assert_same_hash(&real_rig(UAL), "Sprint_Loop");
}

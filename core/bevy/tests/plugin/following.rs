//! What the editor shows is what Bevy draws.

use crate::editor::{edit_rig, mannequin, set_up, tonus, trace};
use crate::game::Game;
use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_tonus::Physical;
use bevy_transform::prelude::*;
use serde_json::{Value, json};
use std::path::Path;

const MILLIMETRE: f32 = 0.001;

/// How far any bone gets, in metres, from the editor's take and from the editor's ghost. `stand` is the entity's
/// transform.
fn distances(folder: &Path, clip: &str, is_loop: bool, stand: Transform) -> [f32; 2] {
    let (take, mut game) = (trace(folder, clip), Game::new(folder));
    *game.transform(game.hero) = stand;
    game.make_physical();
    // A take of a loop begins a second early, and any other holds its first pose for a quarter of that.
    if is_loop {
        let start = (-61.0 / 60.0_f32).rem_euclid(game.clips[clip].1);
        game.play(clip).repeat().set_seek_time(start);
        game.run(61);
    } else {
        game.play(clip).pause();
        game.run(16);
        game.player().resume_all();
    }
    let mut worst = [0.0_f32; 2];
    for frame in take["frames"].as_array().unwrap() {
        // The picture is a frame behind the clip.
        game.run(1);
        for (index, bone) in take["bones"].as_array().unwrap().iter().enumerate() {
            let found = game.at(bone["name"].as_str().unwrap());
            for (worst, kind) in worst.iter_mut().zip(["drawn", "animated"]) {
                let expected = [0, 1, 2].map(|axis| frame[kind][index][axis].as_f64().unwrap() as f32);
                assert!(found.is_finite());
                *worst = worst.max(found.distance(expected.into()));
            }
        }
    }
    assert_eq!(game.troubles, [""; 0]);
    println!("{clip}: {:.4} mm from the take, {:.1} mm from the ghost", worst[0] * 1e3, worst[1] * 1e3);
    worst
}

fn assert_follows(folder: &Path, clip: &str, is_loop: bool, stand: Transform) {
    let [from_take, from_ghost] = distances(folder, clip, is_loop, stand);
    assert!(from_take < MILLIMETRE, "{clip} is {from_take} m from the take");
    assert!(from_ghost > 3.0 * MILLIMETRE, "{clip} is only {from_ghost} m from its keyframes");
}

#[test]
fn the_mannequin_stays_within_a_millimetre_of_the_editors_take_on_the_floor() {
    let folder = mannequin();
    assert_follows(folder.path(), "run", true, Transform::IDENTITY);
    assert_follows(folder.path(), "punch", true, Transform::IDENTITY);
    assert_follows(folder.path(), "death", false, Transform::IDENTITY);
}

fn node(document: &Value, name: &str) -> usize {
    document["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
}

#[test]
fn so_does_a_scaled_and_turned_armature_with_repeated_names_and_an_arm_that_no_clip_keys() {
    let folder = mannequin();
    edit_rig(folder.path(), |document| {
        let unkeyed = ["leftUpperArm", "leftLowerArm", "leftHand"].map(|name| node(document, name));
        for animation in document["animations"].as_array_mut().unwrap() {
            let channels = animation["channels"].as_array_mut().unwrap();
            channels.retain(|channel| !unkeyed.iter().any(|&node| channel["target"]["node"] == node));
        }
        let twin = node(document, "rightLowerArm");
        document["nodes"][twin]["name"] = "leftLowerArm".into();
        let nodes = document["nodes"].as_array().unwrap().len();
        let children = std::mem::replace(&mut document["scenes"][0]["nodes"], json!([nodes]));
        document["scenes"][0]["name"] = "hips".into();
        let armature =
            json!({"name": "head", "scale": [100, 100, 100], "rotation": [0, 1, 0, 0], "children": children});
        document["nodes"].as_array_mut().unwrap().push(armature);
    });
    set_up(folder.path());
    let stand = placement(folder.path());
    assert!(stand.scale.x < 0.1 && stand.rotation.w.abs() < 0.1, "{stand:?}");
    assert_follows(folder.path(), "walk", true, stand);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn so_does_a_real_rig_whose_meshes_have_the_names_of_its_bones() {
    let rigs =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(std::env::var_os("TONUS_RIGS").unwrap());
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(rigs.join("gltf/robot_expressive.glb"), folder.path().join("hero.glb")).unwrap();
    set_up(folder.path());
    assert_follows(folder.path(), "Walking", true, placement(folder.path()));
}

/// How the editor stood the rig up.
fn placement(folder: &Path) -> Transform {
    let text = std::fs::read_to_string(folder.join("hero.tuning.json")).unwrap();
    let placement = bevy_tonus::tonus_core::Tuning::from_json(&text).unwrap().placement();
    Transform {
        translation: placement.translation.into(),
        rotation: bevy_math::Quat::from_array(placement.rotation),
        scale: placement.scale.into(),
    }
}

#[test]
fn a_rule_hears_which_clip_plays() {
    let folder = mannequin();
    let file = folder.path().join("hero.tonus");
    let mut project = crate::editor::read_json(&file);
    project["tuning"]["rules"] =
        json!([{"when": {"clip": {"name": "punch"}}, "profile": "limp", "fade_s": 0.0}]);
    std::fs::write(file, project.to_string()).unwrap();
    tonus(folder.path(), "export hero.tonus -o hero.tuning.json");
    let mut game = Game::playing(folder.path(), "idle");
    game.run(10);
    assert!(game.at("head").y > 1.4);
    game.play("punch");
    game.run(55);
    assert!(game.at("head").y < 1.0, "{}", game.at("head"));
}

fn carry(mut heroes: Query<&mut Transform, With<Physical>>, time: Res<Time>) {
    heroes.iter_mut().for_each(|mut hero| hero.translation.z += 3.0 * time.delta_secs());
}

#[test]
fn a_moving_character_is_drawn_evenly_whatever_the_rates_and_the_schedule_that_moves_it() {
    let folder = mannequin();
    for (frames, on_ticks) in [(144, false), (60, true), (30, false)] {
        let mut game = Game::new(folder.path());
        game.set_rates(frames as f64, 64.0);
        if on_ticks {
            game.app.add_systems(FixedUpdate, carry);
        } else {
            game.app.add_systems(Update, carry);
        }
        game.make_physical();
        game.run(frames);
        for _ in 0..frames / 2 {
            let before = game.at("hips").z;
            game.run(1);
            let speed = (game.at("hips").z - before) * frames as f32;
            assert!((2.7..3.3).contains(&speed), "{speed} m/s at {frames} fps");
            let delay = (game.transform(game.hero).translation.z - game.at("hips").z) / 3.0;
            assert!((0.0..0.06).contains(&delay), "{delay} s behind at {frames} fps");
        }
    }
}

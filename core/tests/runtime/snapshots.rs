//! Characters and scenes as bytes.

use crate::game::*;
use crate::scenes::{busy_scene, joints, seen};
use crate::yard::*;
use tonus_core::scene::{self, Scene};
use tonus_core::{Error, Step, Transform, private_world};

/// Written by `busy_scene` after 40 steps. A change to what a snapshot holds needs a new version, and a migration from this.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version_1.snapshot");

#[test]
fn a_scene_that_is_read_back_steps_to_the_same_bits() {
    let (mut scene, roots) = busy_scene();
    for _ in 0..8 {
        let mut copy = Scene::from_bytes(&scene.to_bytes()).unwrap();
        for _ in 0..45 {
            [&mut scene, &mut copy].into_iter().for_each(|scene| step_at(scene, &roots));
            assert!(seen(&scene) == seen(&copy));
        }
    }
}

#[test]
fn a_snapshot_of_version_1_plays_on() {
    let (mut scene, roots) = (Scene::from_bytes(VERSION_1).unwrap(), busy_scene().1);
    (0..200).for_each(|_| step_at(&mut scene, &roots));
    let hips = Vec::from_iter(scene.characters().iter().map(|it| joints(it)[0]));
    assert!(
        hips[..5].iter().all(|it| (0.0..0.9).contains(&it.y)) && hips[5].y > 0.9 && hips[6].z > 1.5,
        "{hips:?}"
    );
}

#[test]
fn a_character_moves_to_another_scene_as_bytes() {
    let ((mut scene, roots), mut other) = (busy_scene(), floored_scene());
    (0..20).for_each(|_| step_at(&mut scene, &roots));
    let id = other.insert(scene::Character::from_bytes(&scene.characters()[5].to_bytes()).unwrap()).unwrap();
    step_at(&mut scene, &roots);
    step_at(&mut other, &roots[5..]);
    assert_eq!(joints(&scene.characters()[5]), joints(other.character(id).unwrap()));
}

#[test]
fn damaged_bytes_are_an_error() {
    let skeleton = tuning().skeleton();
    let private = private_world::Character::new(
        &tuning(),
        &skeleton,
        Step::new(skeleton.rest_pose(), Transform::IDENTITY),
    )
    .unwrap();
    let (bytes, mut random) = (private.to_bytes(), fastrand::Rng::with_seed(1));
    for case in 0..2000 {
        let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
        match case % 4 {
            0 => damaged[at] ^= 1 << random.u8(..8),
            1 => damaged.truncate(if case < 40 { case / 4 } else { at }),
            2 => damaged.insert(at, random.u8(..)),
            _ => random.fill(&mut damaged[at..]),
        }
        let error = private_world::Character::from_bytes(&damaged).unwrap_err();
        assert!(error.to_string().contains("damaged or cut short"), "{error}");
    }
    assert!(Scene::from_bytes(&bytes).unwrap_err().to_string().contains("Scene::to_bytes"));

    let mut later = bytes[..bytes.len() - 4].to_vec();
    later[1] += 1;
    later.extend(crc32fast::hash(&later).to_le_bytes());
    assert!(matches!(private_world::Character::from_bytes(&later), Err(Error::NewerVersion { .. })));
}

//! A world between frames and steps. The C tests cover the rest of it.

use std::sync::Arc;
use tonus_core::scene::Shape;
use tonus_core::{Bone, Solid, Transform, Tuning};
use tonus_play::{Actor, ActorId, Rig, World, on_this_thread};

fn rig() -> Arc<Rig> {
    let tuning = Tuning::from_json(include_str!("../../examples/mannequin.tuning.json")).unwrap();
    let own = tuning.skeleton();
    let bone = |it: usize| Bone {
        name: own.names()[it].clone(),
        parent: own.parents()[it],
        rest: own.rest_pose()[it],
    };
    Arc::new(Rig::new(&tuning, &Vec::from_iter((0..own.bone_count()).map(bone)), [1.0; 3], &[]).unwrap())
}

fn floored() -> (World, ActorId) {
    let (mut world, rig) = (World::new(1.0 / 60.0, [0.0, -9.81, 0.0], 0.0).unwrap(), rig());
    world.add_thing(&Shape::floor(), Transform::IDENTITY, None, 7).unwrap();
    let actor =
        Actor::new(Arc::clone(&rig), &Vec::from_iter(rig.rest_pose()), Transform::IDENTITY, 0).unwrap();
    let id = world.spawn(actor, 0.0).unwrap();
    (world, id)
}

fn hips(world: &World, id: ActorId) -> [f32; 3] {
    world.get(id).unwrap().1.shown_bone(world.shown_time(), 0).unwrap().translation
}

#[test]
fn steady_motion_is_shown_steadily_and_at_most_a_step_late_at_any_frame_rate_without_allocating() {
    for rate in [24.0, 60.0, 61.0, 144.0] {
        let ((mut world, id), mut places) = (floored(), Vec::with_capacity(1000));
        let mut play = |frames: std::ops::Range<i32>| {
            for frame in frames {
                world.get_mut(id).unwrap().1.set_place(Transform::from_translation([
                    0.0,
                    0.0,
                    frame as f32 / rate,
                ]));
                world.advance(1.0 / rate, &on_this_thread).unwrap();
                assert!(world.now() - world.shown_time() < 1.001 / 60.0);
                places.push(hips(&world, id)[2]);
            }
        };
        play(1..400);
        assert_eq!(allocation_counter::measure(|| play(400..500)).count_total, 0);
        let speeds = Vec::from_iter(places[300..].windows(2).map(|it| (it[1] - it[0]) * rate));
        assert!(speeds.iter().all(|speed| (speed - 1.0).abs() < 0.05), "{rate} a second: {speeds:?}");
    }
}

#[test]
fn a_loose_body_gets_one_push_however_many_steps_a_frame_has() {
    let pushes = [1, 6].map(|steps| {
        let ((mut world, _), ball) =
            (floored(), Shape::solid(&Solid::capsule([0.0; 3], [0.0; 3], 0.1)).unwrap());
        let (mut place, mut speed) = (Transform::from_translation([0.0, 1.2, 0.4]), -3.0);
        let thing = world.add_thing(&ball, place, Some(2.0), 0).unwrap();
        for _ in 0..12 / steps {
            world.place_thing(thing, place, [[0.0, 0.0, speed], [0.0; 3]]).unwrap();
            world.advance(steps as f32 / 60.0, &on_this_thread).unwrap();
            speed += world.push_on(thing).unwrap().linear[2] / 2.0;
            place.translation[2] += speed * steps as f32 / 60.0;
        }
        speed + 3.0
    });
    assert!(pushes[0] > 2.0 && (pushes[1] - pushes[0]).abs() < 1.0, "{pushes:?}");
}

/// The fixture is `floored` half a second after it went limp.
#[test]
fn a_saved_scene_of_version_1_plays_on() {
    let bytes = include_bytes!("fixtures/version_1.scene");
    let mut world = World::from_bytes(bytes, &[rig()]).unwrap();
    (0..180).for_each(|_| world.step(&on_this_thread).unwrap());
    let (mut unsaved, id) = floored();
    unsaved.get_mut(id).unwrap().0.go_limp(0.0);
    (0..210).for_each(|_| unsaved.step(&on_this_thread).unwrap());
    let [height, expected] = [&world, &unsaved].map(|it| hips(it, id)[1]);
    assert!(expected < 0.4 && (height - expected).abs() < 0.02, "{height} m, and not {expected}");
    assert!(World::from_bytes(bytes, &[]).unwrap_err().to_string().contains("Make that rig first"));
    assert!(World::from_bytes(&bytes[..bytes.len() - 1], &[rig()]).is_err());
}

//! Restoring a snapshot and stepping gives the same bits.

use crate::game::*;
use crate::yard::always_full;
use rapier3d::prelude::*;
use tonus_core::rapier_0_36::{self, copy_world};
use tonus_core::{Character, Drawn, Event, Solid, Step, Transform, private_world};

const STEPS: usize = 260;
/// Before the first step; in a reaction; falling; lying; getting up; walking by itself.
const SNAPSHOTS: [usize; 6] = [0, 12, 60, 115, 135, 215];
/// Each restored snapshot is played past the next thing that happens.
const REPLAYED: usize = 45;

/// What the game does to the character before a step.
fn act<Host>(character: &mut Character<Host>, step: usize) {
    match step {
        5 => character.react("stagger", 3, [0.0, 1.4, 0.1], [0.0, 0.0, -1.0], 1.0).unwrap(),
        20 => character.set_profile("tight", 0.3).unwrap(),
        30 => character.react("death", 3, [0.0, 1.4, 0.1], [0.0, 0.0, -1.0], 1.0).unwrap(),
        125 => character.get_up(0.4),
        190 => {
            character.start_balancing().unwrap();
            character.intent().unwrap().goal = Some([0.0, 0.0, 3.0]);
        }
        _ => {}
    }
}

/// All that the game sees of a step. `Debug` prints each float so that it reads back to the same bits.
fn seen<Host>(character: &Character<Host>) -> String {
    let mut drawn = Drawn::default();
    character.draw(0.5, character.skeleton().rest_pose(), Transform::IDENTITY, &mut drawn).unwrap();
    let has_contact = character.events().iter().any(|event| matches!(event, Event::Contact(_)));
    format!("{has_contact} {:?} {:?}", character.events(), drawn.local())
}

fn assert_replays<World>(
    mut world: World,
    copy: impl Fn(&World) -> World,
    play: impl Fn(&mut World, usize) -> String,
) {
    let (mut snapshots, mut first) = (Vec::new(), Vec::new());
    for step in 0..STEPS {
        snapshots.extend(SNAPSHOTS.contains(&step).then(|| (step, copy(&world))));
        first.push(play(&mut world, step));
    }
    assert!(first.iter().filter(|seen| seen.starts_with("true")).count() > 100);
    for (start, snapshot) in snapshots {
        world = copy(&snapshot);
        for (step, first) in first.iter().enumerate().skip(start).take(REPLAYED) {
            assert!(play(&mut world, step) == *first, "step {step} differs when restored at {start}");
        }
    }
}

#[test]
fn a_copied_world_and_a_character_that_is_cloned_or_read_back_step_to_the_same_bits() {
    let read_back = |it: &rapier_0_36::Character| rapier_0_36::Character::from_bytes(&it.to_bytes()).unwrap();
    for (tuning, copy) in
        [tuning(), always_full()].iter().flat_map(|it| [(it, Clone::clone as fn(&_) -> _), (it, read_back)])
    {
        let Game { mut world, character, pose, root, .. } = Game::new(tuning);
        let behind = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 0.3, -0.7));
        world.insert(behind, ColliderBuilder::cuboid(0.3, 0.3, 0.3).mass(10.0));
        assert_replays(
            (world, character),
            |(world, character)| (copy_world(world), copy(character)),
            |(world, character), step| {
                act(character, step);
                character.before_step(&mut *world, Step::new(&pose, root)).unwrap();
                world.step();
                character.after_step(&mut *world).unwrap();
                seen(character)
            },
        );
    }
}

#[test]
fn a_private_character_that_is_cloned_or_read_back_steps_to_the_same_bits() {
    let skeleton = tuning().skeleton();
    let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    let read_back =
        |it: &private_world::Character| private_world::Character::from_bytes(&it.to_bytes()).unwrap();
    for (tuning, copy) in
        [tuning(), always_full()].iter().flat_map(|it| [(it, Clone::clone as fn(&_) -> _), (it, read_back)])
    {
        let mut character = private_world::Character::new(tuning, &skeleton, keys).unwrap();
        character.add_floor(Transform::IDENTITY).unwrap();
        let place = |step: usize| Transform::from_translation([0.9 - 0.002 * step as f32, 0.0, 0.0]);
        let wall = character.add_obstacle(&Solid::cuboid([0.0; 3], [0.1, 2.0, 2.0]), place(0)).unwrap();
        assert_replays(character, copy, |character, step| {
            act(character, step);
            character.move_obstacle(wall, place(step)).unwrap();
            character.step(keys).unwrap();
            seen(character)
        });
    }
}

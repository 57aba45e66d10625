//! A step allocates nothing of its own.

use crate::game::*;
use allocation_counter::measure;
use tonus_core::{Drawn, Step, Transform, private_world};

#[test]
fn in_a_games_world_a_warm_character_allocates_only_rapiers_list_of_changed_bodies() {
    let (mut game, mut drawn) = (Game::new(&tuning()), Drawn::default());
    let chest = game.bone("upperChest");
    // Rapier drops that list in every step, and whoever next moves bodies grows a new one. This is what any
    // program pays to move as many.
    game.run(1);
    let handles: Vec<_> = game.world.bodies.iter().map(|(handle, _)| handle).collect();
    game.world.step();
    let list = measure(|| handles.iter().for_each(|&it| assert!(game.world.bodies.get_mut(it).is_some())));
    game.world.step();

    let mut most = [0, 0];
    // The first round lets rapier's other lists grow to their working size.
    for most in &mut most {
        for step in 0..120 {
            let Game { world, character, pose, root, .. } = &mut game;
            let before = measure(|| {
                match step {
                    5 => character.react("flinch", chest, [0.0, 1.4, 0.0], [0.0, 0.0, -1.0], 1.0).unwrap(),
                    60 => character.set_profile("tight", 0.2).unwrap(),
                    90 => character.set_profile("natural", 0.2).unwrap(),
                    _ => {}
                }
                character.before_step(&mut *world, Step::new(pose, *root)).unwrap();
            });
            world.step();
            let after = measure(|| {
                character.after_step(&mut *world).unwrap();
                character.draw(0.5, pose, *root, &mut drawn).unwrap();
            });
            *most = (before.count_total + after.count_total).max(*most);
        }
    }
    assert!(most[0] > list.count_total && most[1] == list.count_total, "{most:?} against {list:?}");
}

#[test]
fn in_a_private_world_a_character_that_follows_its_clip_allocates_nothing() {
    let (tuning, mut drawn) = (tuning(), Drawn::default());
    let (skeleton, pose) = (tuning.skeleton(), tuning.skeleton().rest_pose().to_vec());
    let mut character =
        private_world::Character::new(&tuning, &skeleton, Step::new(&pose, Transform::IDENTITY)).unwrap();
    character.add_floor(Transform::IDENTITY).unwrap();
    let [cold, warm] = [0, 120].map(|first| {
        measure(|| {
            for step in first..first + 120 {
                let root = Transform::from_translation([0.0, 0.0, 0.05 - 0.05 * (step as f32 / 10.0).cos()]);
                character.step(Step::new(&pose, root)).unwrap();
                character.draw(0.5, &pose, root, &mut drawn).unwrap();
            }
        })
    });
    assert!(cold.count_total > 0 && warm.count_total == 0, "{cold:?}, then {warm:?}");
}

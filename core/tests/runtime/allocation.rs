//! A step allocates nothing in the runtime's own calls.

use crate::game::*;

use tonus_core::{Drawn, Step};

#[test]
fn a_warm_character_steps_reacts_and_draws_without_allocating() {
    let (mut game, mut drawn) = (Game::new(&tuning()), Drawn::default());
    let chest = game.bone("upperChest");
    let mut allocations = [0, 0];
    // The first round lets rapier's own lists grow to their working size.
    for count in &mut allocations {
        for step in 0..120 {
            let Game { world, character, pose, root, .. } = &mut game;
            // Rapier starts its list of changed bodies afresh every step, so that is grown here.
            let handles: Vec<_> = world.bodies.iter().map(|(handle, _)| handle).collect();
            handles.into_iter().for_each(|handle| assert!(world.bodies.get_mut(handle).is_some()));
            *count += allocation_counter::measure(|| {
                match step {
                    5 => character.react("flinch", chest, [0.0, 1.4, 0.0], [0.0, 0.0, -1.0], 1.0).unwrap(),
                    60 => character.set_profile("tight", 0.2).unwrap(),
                    90 => character.set_profile("natural", 0.2).unwrap(),
                    _ => {}
                }
                character.before_step(&mut *world, Step::new(pose, *root)).unwrap();
            })
            .count_total;
            world.step();
            *count += allocation_counter::measure(|| {
                character.after_step(&mut *world).unwrap();
                character.draw(0.5, pose, *root, &mut drawn).unwrap();
            })
            .count_total;
        }
    }
    assert!(allocations[0] > 0 && allocations[1] == 0, "{allocations:?}");
}

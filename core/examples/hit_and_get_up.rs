//! A hit, a death and getting up again, in a private world stepped by a fixed clock.
//!
//! `cargo run -p tonus-core --example hit_and_get_up`

use tonus_core::private_world::Character;
use tonus_core::{Clock, Drawn, Step, Transform, Tuning};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tuning = Tuning::from_json(include_str!("mannequin.tuning.json"))?;
    let skeleton = tuning.skeleton();
    let head = skeleton.find("head").ok_or("the mannequin has a head")?;
    let (pose, mut root) = (skeleton.rest_pose(), Transform::IDENTITY);

    let mut character = Character::new(&tuning, &skeleton, Step::new(pose, root))?;
    character.add_floor(Transform::IDENTITY)?;
    let (mut clock, mut drawn) = (Clock::new(tuning.step_seconds()), Drawn::default());

    // A game that draws 144 frames a second.
    for frame in 0..144 * 7 {
        match frame {
            144 => character.react("flinch", head, [0.0, 1.7, 0.1], [0.0, 0.0, -1.0], 1.0)?,
            288 => character.react("death", head, [0.0, 1.7, 0.1], [0.0, 0.0, -1.0], 1.0)?,
            720 => {
                // A game would start one of two clips here, and pass its first pose.
                println!("getting up, face {}", if character.is_face_up() { "up" } else { "down" });
                root = character.root_under(pose)?;
                character.get_up(1.0);
            }
            _ => {}
        }
        for _ in 0..clock.advance(1.0 / 144.0) {
            character.step(Step::new(pose, root))?;
        }
        character.draw(clock.share(), pose, root, &mut drawn)?;
        if frame % 72 == 24 {
            println!(
                "{:.1} s: the head is at {:.2?}",
                frame as f32 / 144.0,
                drawn.world(head).unwrap_or(root).translation
            );
        }
    }
    Ok(())
}

//! Live tuning. Turn on File > Export on change in the editor, run this on that file, and drag a slider.
//!
//! `cargo run -p tonus-core --example hot_reload [X.tuning.json]`

use std::time::Duration;
use tonus_core::private_world::Character;
use tonus_core::{Step, Transform, Watcher};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/mannequin.tuning.json");
    let (mut watcher, tuning) = Watcher::open(std::env::args().nth(1).unwrap_or(sample.into()))?;
    let skeleton = tuning.skeleton();
    let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    let mut character = Character::new(&tuning, &skeleton, keys)?;
    character.add_floor(Transform::IDENTITY)?;

    println!("shoving the character once a second, for a minute");
    for _ in 0..60 {
        character.add_velocity([0.0, 0.0, 2.0]);
        let (mut furthest, mut seconds) = (f32::MIN, 0.0);
        while seconds < 1.0 {
            match watcher.poll().map(|tuning| character.retune(&tuning?)) {
                Some(Ok(())) => println!("retuned"),
                Some(Err(error)) => eprintln!("the old tuning stays. {error}"),
                None => {}
            }
            character.step(keys)?;
            furthest = character.body(0).map_or(furthest, |hips| furthest.max(hips.frame.translation[2]));
            seconds += character.tuning().step_seconds();
            std::thread::sleep(Duration::from_secs_f32(character.tuning().step_seconds()));
        }
        println!("the hips gave {:.1} cm", 100.0 * furthest);
    }
    Ok(())
}

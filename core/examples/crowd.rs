//! A crowd on the game's own threads. Private characters share a tuning and nothing else, so they need no lock.
//!
//! `cargo run --release -p tonus-core --example crowd`

use tonus_core::private_world::Character;
use tonus_core::{Error, Step, Transform, Tuning};

const PEOPLE: usize = 64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tuning = Tuning::from_json(include_str!("mannequin.tuning.json"))?;
    let skeleton = tuning.skeleton();
    let pose = skeleton.rest_pose();
    let mut crowd = Vec::new();
    for index in 0..PEOPLE {
        let root = Transform::from_translation([2.0 * index as f32, 0.0, 0.0]);
        let mut character = Character::new(&tuning, &skeleton, Step::new(pose, root))?;
        character.add_floor(Transform::IDENTITY)?;
        let reaction = if index % 4 == 0 { "death" } else { "stagger" };
        character.react(reaction, 0, root.translation, [0.0, 0.0, -1.0], 1.0)?;
        crowd.push((character, root));
    }

    let threads = std::thread::available_parallelism()?.get();
    let step_all = |some: &mut [(Character, Transform)]| -> Result<(), Error> {
        some.iter_mut().try_for_each(|(character, root)| character.step(Step::new(pose, *root)))
    };
    for _ in 0..120 {
        // A game would hand these to its own job system, or to rayon.
        std::thread::scope(|scope| {
            let shares = crowd.chunks_mut(PEOPLE.div_ceil(threads));
            let jobs: Vec<_> = shares.map(|share| scope.spawn(|| step_all(share))).collect();
            jobs.into_iter().try_for_each(|job| job.join().expect("a step does not panic"))
        })?;
    }

    let hips = crowd.iter().filter_map(|(character, _)| character.body(0));
    let down = hips.filter(|hips| hips.frame.translation[1] < 0.5).count();
    println!("after 2 s on {threads} threads, {down} of {PEOPLE} are down");
    Ok(())
}

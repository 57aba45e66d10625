//! A crowd in one scene, on the game's own threads. The bits are the same on any number of them.
//!
//! `cargo run --release -p tonus-core --example crowd`

use tonus_core::scene::{Character, Scene, Shape};
use tonus_core::{Step, Transform, Tuning};

const PEOPLE: usize = 64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tuning = Tuning::from_json(include_str!("mannequin.tuning.json"))?;
    let skeleton = tuning.skeleton();
    let roots = (0..PEOPLE).map(|index| Transform::from_translation([2.0 * index as f32, 0.0, 0.0]));
    let keys: Vec<Step> = roots.map(|root| Step::new(skeleton.rest_pose(), root)).collect();

    let mut scene = Scene::like(&tuning);
    scene.add_obstacle(&Shape::floor(), Transform::IDENTITY)?;
    for start in &keys {
        scene.spawn(&tuning, &skeleton, *start)?;
    }
    scene.characters_mut().iter_mut().step_by(4).for_each(|character| character.go_limp(0.0));

    let threads = std::thread::available_parallelism()?.get();
    let share = PEOPLE.div_ceil(threads);
    for _ in 0..180 {
        scene.step(|characters, view| {
            let step_all = |some: &mut [Character], keys: &[Step]| {
                some.iter_mut().zip(keys).try_for_each(|(character, keys)| character.step(view, *keys))
            };
            // A game would hand these to its own job system, or to rayon.
            std::thread::scope(|scope| {
                let shares = characters.chunks_mut(share).zip(keys.chunks(share));
                let jobs: Vec<_> = shares.map(|(some, keys)| scope.spawn(|| step_all(some, keys))).collect();
                jobs.into_iter().try_for_each(|job| job.join().expect("a step does not panic"))
            })
        })?;
    }

    let hips = scene.characters().iter().filter_map(|character| character.body(0));
    let down = hips.filter(|hips| hips.frame.translation[1] < 0.5).count();
    println!("after 3 s on {threads} threads, {down} of {PEOPLE} are down");
    Ok(())
}

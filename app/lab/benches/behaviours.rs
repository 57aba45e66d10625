//! What behaviours cost, as ratios in one run: idle against none, and each at work against a step without it.
//!
//! `cargo bench -p tonus-lab --bench behaviours`

use std::time::Instant;
use tonus_core::private_world::Character;
use tonus_core::{Solid, Step, Transform, Tuning};
use tonus_lab::model::source::Source;
use tonus_lab::{Document, Error};

/// The least of this many runs is reported.
const RUNS: usize = 40;
const BACKWARD: [f32; 3] = [0.0, 0.0, -1.0];

/// What is done to the character, and the steps after that which are timed.
type Case = (fn(&mut Character) -> Result<(), tonus_core::Error>, std::ops::Range<usize>);

fn hit(character: &mut Character, strength: f32) -> Result<(), tonus_core::Error> {
    let chest = character.skeleton().find("chest").unwrap_or(0);
    character.hit(chest, [0.0, 1.3, 0.1], BACKWARD, strength)
}

fn main() -> Result<(), Error> {
    let mut document =
        Document::from_sources(Source::generated("mannequin", &tonus_assets::mannequin())?, Vec::new())?;
    let with = document.tuning()?;
    (document.project.tuning.behaviours, document.project.tuning.hits) = Default::default();
    let without = document.tuning()?;
    let (nothing, flinch): (Case, Case) =
        ((|_| Ok(()), 0..120), (|it| it.react("flinch", 0, [0.0, 1.0, 0.1], BACKWARD, 1.0), 0..45));
    let limp: Case = (|it| hit(it, 4.0).map(|()| it.go_limp(0.0)), 0..75);
    let step: Case = (
        |it| {
            it.add_obstacle(&Solid::cuboid([0.5, 0.0, 0.0], [0.5, 0.15, 0.5]), Transform::IDENTITY).map(drop)
        },
        30..150,
    );
    println!("{:<12} {:>8} {:<20} {:>8} {:>6}", "behaviour", "µs", "against", "µs", "ratio");
    for (name, case, (against, control)) in [
        ("idle", nothing.clone(), ("no behaviours", nothing.clone())),
        ("stagger", (|it| hit(it, 1.5), 0..75), ("a flinch", flinch.clone())),
        ("falling", (|it| hit(it, 4.0), 0..75), ("a limp fall", limp.clone())),
        ("getting up", (|it| hit(it, 4.0), 170..290), ("a limp fall", limp)),
        ("feet", step.clone(), ("no behaviours", step)),
    ] {
        let (mut own, mut other) = (f64::MAX, f64::MAX);
        for _ in 0..RUNS {
            own = own.min(time(&document, &with, &case)?);
            other = other.min(time(&document, &without, &control)?);
        }
        println!("{name:<12} {own:>8.1} {against:<20} {other:>8.1} {:>6.2}", own / other);
    }
    Ok(())
}

/// Microseconds a step, over the idle clip.
fn time(document: &Document, tuning: &Tuning, (start, timed): &Case) -> Result<f64, Error> {
    let (skeleton, motion) = (&document.library.rig.skeleton, document.library.motion(Some("idle"))?);
    let (mut pose, mut root) = (skeleton.rest_pose().to_vec(), Transform::IDENTITY);
    motion.sample(0.0, &mut pose);
    let mut character = Character::new(tuning, skeleton, Step::new(&pose, root))?;
    character.add_floor(Transform::IDENTITY)?;
    character.step(Step::new(&pose, root))?;
    start(&mut character)?;
    let mut spent = 0.0;
    for step in 0..timed.end {
        motion.sample(step as f64 / 60.0, &mut pose);
        let started = Instant::now();
        character.step(Step::new(&pose, root).playing(&[("idle", 0.0)]))?;
        root = character.take_displacement().map_or(root, |it| it.apply(root));
        spent += if timed.contains(&step) { started.elapsed().as_secs_f64() } else { 0.0 };
    }
    Ok(spent * 1e6 / timed.len() as f64)
}

//! What debris costs a step while all of it moves, against a 60 Hz frame.
//!
//! `cargo bench -p tonus-shatter`

#[path = "../tests/shatter/yard.rs"]
mod yard;

use glam::Vec3;
use std::time::Instant;
use tonus_shatter::{Material, Wreck};
use yard::Yard;

const FRAME_MS: f64 = 1e3 / 60.0;
const STEPS: usize = 120;
/// Every run is the same, so each step's least time is its time with nothing else running.
const RUNS: usize = 9;

fn main() {
    println!(
        "{:<18} {:>7} {:>6} {:>9} {:>10} {:>13} {:>16} {:>11}",
        "material", "cut ms", "loose", "break ms", "worst ms", "of a frame", "ms per thousand", "record MB"
    );
    for (material, ground, walls, half, mass) in [
        (Material::Glass, "floor", 2, Vec3::new(0.8, 1.0, 0.003), 70.0),
        (Material::Glass, "mesh", 2, Vec3::new(0.8, 1.0, 0.003), 70.0),
        (Material::Wood, "floor", 10, Vec3::new(0.5, 1.0, 0.02), 100.0),
        (Material::Concrete, "floor", 8, Vec3::new(1.2, 1.1, 0.08), 300.0),
    ] {
        let (mut cut, mut times, mut counts, mut bytes) = (f64::MAX, [f64::MAX; STEPS], [0; STEPS], 0);
        for _ in 0..RUNS {
            let mut yard = if ground == "mesh" { Yard::on_mesh() } else { Yard::new(Wreck::default()) };
            let started = Instant::now();
            for x in (0..walls).map(|wall| 3.0 * wall as f32) {
                yard.wall(x, half, material.into());
                yard.ball([x, 1.1], mass, 12.0);
            }
            cut = cut.min(started.elapsed().as_secs_f64() * 1e3 / f64::from(walls));
            for (time, count) in times.iter_mut().zip(&mut counts) {
                let started = Instant::now();
                yard.run(1);
                *time = time.min(started.elapsed().as_secs_f64() * 1e3);
                *count = yard.pieces().iter().filter(|piece| !piece.is_standing).count();
            }
            bytes = yard.wreck.bytes();
        }
        let first = counts.iter().position(|&count| count > 0).unwrap_or(0);
        let (worst, loose) = (times[first + 1..].iter().copied().fold(0.0, f64::max), counts[STEPS - 1]);
        println!(
            "{:<18} {cut:>7.1} {loose:>6} {:>9.2} {worst:>10.2} {:>12.1}% {:>16.2} {:>11.1}",
            format!("{material:?} on {ground}"),
            times[first],
            100.0 * worst / FRAME_MS,
            worst * 1e3 / loose as f64,
            bytes as f64 / 1e6
        );
    }
}

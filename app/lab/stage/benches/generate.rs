//! The time and memory of the largest stage, and the share of that time that a brush stroke takes.
//!
//! `cargo bench -p tonus-stage --bench generate -- [PART OF AN EDIT'S NAME]`.
//! Processor time and memory are read from Linux's `/proc`.

use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use tonus_stage::{Brush, Detail, MAX_SIZE, Mesh, Preset, Stage, Stroke};

const THREADS: usize = 2;
/// Strokes that are on the stage before the timed one.
const EARLIER_STROKES: usize = 200;
/// Every run is the same, so the least time is the one that other work disturbed least.
const RUNS: u32 = 9;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Seconds of every thread so far.
fn processor_time() -> Fallible<f64> {
    // A running thread's count is brought up to date when it yields.
    std::thread::yield_now();
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir("/proc/self/task")? {
        let stat = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += stat.split_whitespace().next().unwrap_or_default().parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

/// The last result, and the least seconds of the processor and of the clock.
fn timed<T>(work: impl Fn() -> Fallible<T>) -> Fallible<(T, [f64; 2])> {
    let mut least = [f64::MAX; 2];
    let mut run = || -> Fallible<T> {
        let (processor, clock) = (processor_time()?, Instant::now());
        let result = work()?;
        least = [least[0].min(processor_time()? - processor), least[1].min(clock.elapsed().as_secs_f64())];
        Ok(result)
    };
    (1..RUNS).try_for_each(|_| run().map(drop))?;
    Ok((run()?, least))
}

/// In full detail, of the tiles that `old` does not share.
fn meshes(stage: &Stage, old: Option<&Stage>) -> Vec<Mesh> {
    let is_new = |tile: &_| old.is_none_or(|old| !old.tiles().iter().any(|it| Arc::ptr_eq(it, tile)));
    let new: Vec<_> = stage.tiles().iter().filter(|tile| is_new(tile)).collect();
    new.into_par_iter().map(|tile| tile.mesh(Detail::Full)).collect()
}

/// 40 m long and 32 m wide.
fn stroke(brush: Brush, [x, z]: [f32; 2]) -> Stroke {
    let points = (-10..=10).map(|step| [x + 2.0 * step as f32, z]).collect();
    Stroke { brush, points, radius: 16.0, strength: 0.5 }
}

fn main() -> Fallible<()> {
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build_global()?;
    let (folder, mut dice) = (Path::new(""), fastrand::Rng::with_seed(1));
    let mut recipe = Preset::Countryside.recipe(MAX_SIZE, 1);
    for index in 0..EARLIER_STROKES {
        let place = [0; 2].map(|_| (dice.f32() - 0.5) * MAX_SIZE as f32);
        recipe.strokes.push(Stroke { strength: 0.2, ..stroke(Brush::ALL[index % Brush::ALL.len()], place) });
    }
    let ((stage, all_meshes), [whole, clock]) = timed(|| {
        let stage = Stage::generate(&recipe, folder, &|_| true)?;
        let meshes = meshes(&stage, None);
        Ok((stage, meshes))
    })?;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find(|line| line.starts_with("VmHWM")).unwrap_or_default();
    let triangles: usize = all_meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
    println!("{MAX_SIZE} m, {} plants, {triangles} triangles of ground", stage.plant_count());
    println!("{whole:.2} s of processor, {clock:.2} s on {THREADS} threads; {peak}\n");

    println!("{:<32} {:>5} {:>13} {:>7} {:>7}", "edit", "tiles", "processor ms", "share", "undo");
    // Each place is a corner of four tiles.
    let places =
        [("on a hill", [-192.0, -256.0]), ("over the river", [0.0, 0.0]), ("over the road", [0.0, 64.0])];
    let mut strokes = Vec::new();
    for (name, place) in places {
        strokes.extend(Brush::ALL.map(|brush| (format!("{} {name}", brush.name()), stroke(brush, place))));
    }
    let largest = |brush, place| Stroke { radius: 64.0, strength: 1.0, ..stroke(brush, place) };
    strokes.push(("The largest brush, on a hill".into(), largest(Brush::Raise, places[0].1)));
    strokes.push(("The largest smoothing brush".into(), largest(Brush::Smooth, places[1].1)));
    strokes.push(("The largest planting brush".into(), largest(Brush::Plant, places[0].1)));
    let (river, lake) = (&recipe.rivers[0].points, recipe.lakes[0].center);
    strokes.push(("A 32 m dam across the river".into(), largest(Brush::Raise, river[4])));
    strokes.push(("The lake's bed raised by 32 m".into(), largest(Brush::Raise, lake)));
    strokes.push(("A 32 m pit on the road".into(), largest(Brush::Lower, places[2].1)));
    // The worst cases: all of the river below them sinks, and the lake with it.
    strokes.push(("A 32 m pit in the lake".into(), largest(Brush::Lower, lake)));
    strokes.push((
        "An 8 m pit at the river's source".into(),
        Stroke { strength: 1.0, ..stroke(Brush::Lower, river[0]) },
    ));
    strokes.push((
        "A 16 m pit at the river's source".into(),
        Stroke { strength: 0.5, ..largest(Brush::Lower, river[0]) },
    ));
    strokes.push(("A 32 m pit at the river's source".into(), largest(Brush::Lower, river[0])));
    for (metres, place) in [(64, river[1]), (128, river[2])] {
        strokes.push((format!("A 32 m pit {metres} m downstream"), largest(Brush::Lower, place)));
    }
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    strokes.retain(|(label, _)| label.contains(&wanted));
    for (label, stroke) in strokes {
        let mut edited = recipe.clone();
        edited.strokes.push(stroke);
        let edit = |from: &Stage, recipe| {
            timed(|| {
                let stage = from.regenerate(recipe, folder, &|_| true)?;
                Ok((meshes(&stage, Some(from)).len(), stage))
            })
        };
        let ((tiles, after), [seconds, _]) = edit(&stage, &edited)?;
        let (_, [undoing, _]) = edit(&after, &recipe)?;
        let [share, undo] = [seconds, undoing].map(|it| it / whole * 100.0);
        println!("{label:<32} {tiles:>5} {:>13.0} {share:>6.1}% {undo:>6.1}%", seconds * 1e3);
    }
    Ok(())
}

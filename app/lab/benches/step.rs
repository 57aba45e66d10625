//! What one character costs: a physics step against a 60 Hz frame, and a whole take with its metrics against real time.
//!
//! `cargo bench -p tonus-lab --bench step`. With `TONUS_RIGS` set, it also runs a real rig. After `--`, a scenario's
//! name runs only that.

use std::time::Instant;
use tonus_lab::model::scenario::STOCK;
use tonus_lab::model::source::Source;
use tonus_lab::take::{Shot, Take, TakeRequest};
use tonus_lab::{Document, Error};

const FRAME_US: f64 = 1e6 / 60.0;
const SECONDS: f64 = 5.0;
/// The median of this many runs is reported.
const RUNS: usize = 15;

fn main() -> Result<(), Error> {
    let mannequin =
        Document::from_sources(Source::generated("mannequin", &tonus_assets::mannequin())?, Vec::new())?;
    println!(
        "{:<10} {:<14} {:<13} {:<8} {:>8} {:>11} {:>8} {:>12}",
        "rig", "stage", "clip", "profile", "step µs", "of a frame", "take ms", "× real time"
    );
    report("mannequin", &mannequin, ["run", "punch"])?;
    if let Some(folder) = std::env::var_os("TONUS_RIGS") {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
        let real = Document::open(&folder.join("gltf/ual/AnimationLibrary_Godot_Standard.gltf"))?;
        report("real", &real, ["Sprint_Loop", "Sword_Attack"])?;
    }
    Ok(())
}

fn report(rig: &str, document: &Document, [run, strike]: [&str; 2]) -> Result<(), Error> {
    let stock = STOCK.into_iter().flat_map(|scenario| [run, strike].map(|clip| (scenario, clip, "natural")));
    let wanted = std::env::args().nth(1).filter(|word| !word.starts_with('-'));
    for (scenario, clip, profile) in [("floor", run, "tight"), ("drop", run, "limp")].into_iter().chain(stock)
    {
        if wanted.as_ref().is_some_and(|wanted| wanted != scenario) {
            continue;
        }
        // A limp body is asleep after two seconds, which would flatter its mean.
        let seconds = if profile == "limp" { 1.5 } else { SECONDS };
        let request = TakeRequest {
            scenario: Some(scenario.into()),
            clip: Some(clip.into()),
            profile: Some(profile.into()),
            seconds: Some(seconds),
            ..TakeRequest::default()
        };
        let (mut steps, mut takes) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let started = Instant::now();
            let take = Take::simulate(Shot::new(document, &request)?)?;
            std::hint::black_box(take.metrics());
            steps.push(take.step_us);
            takes.push(started.elapsed().as_secs_f64());
        }
        let [step, take] = [steps, takes].map(|mut runs| {
            runs.sort_by(f64::total_cmp);
            runs[RUNS / 2]
        });
        let (share, speed) = (100.0 * step / FRAME_US, seconds / take);
        println!(
            "{rig:<10} {scenario:<14} {clip:<13} {profile:<8} {step:>8.1} {share:>10.2}% {:>8.1} {speed:>12.0}",
            take * 1e3
        );
    }
    Ok(())
}

//! `tonus sweep`: one scenario at many places on its stage or its levels.

use super::take::TakeArgs;
use super::{Force, exit_status, in_file, print, print_json, reporting, tell};
use anyhow::{Result, ensure};
use image::{Rgba, RgbaImage};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::analyse::sweep::{Cause, PlaceResult, Plan, Sweep, sweep};
use tonus_lab::deliver::output::Outputs;
use tonus_lab::deliver::output::picture::{PICTURE, write_png};

const TELL_EVERY: Duration = Duration::from_secs(2);
const MAP_PIXELS: u32 = 1024;
/// A mark's radius in pixels and its colour. Failures differ in size too, for those who see no red.
const PASSED: (f32, [u8; 4]) = (3.0, [255, 255, 255, 255]);
const FAILED: (f32, [u8; 4]) = (7.0, [235, 50, 40, 255]);
const OUTLINE: (f32, [u8; 4]) = (1.5, [20, 20, 20, 255]);

#[derive(Debug, clap::Args)]
pub struct SweepArgs {
    #[command(flatten)]
    take: TakeArgs,
    /// How many places to try
    #[arg(long, value_name = "N", default_value_t = Plan::USUAL.places)]
    places: u32,
    /// Chooses the places
    #[arg(long, value_name = "N", default_value_t = Plan::USUAL.seed)]
    seed: u32,
    /// Write the ground from above, with the failures in red
    #[arg(long, value_name = "P.png")]
    map: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    seed: u32,
    failed: usize,
    causes: BTreeMap<Cause, usize>,
    places: &'a [PlaceResult],
}

pub(super) fn run(args: &SweepArgs) -> Result<ExitCode> {
    let (document, request, progress) = (args.take.project.open()?, args.take.request(), Progress::default());
    ensure!(request.place.is_none(), "a sweep chooses its own places. Give --at to simulate or render");
    if let Some(file) = &args.map {
        let is_png = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        ensure!(is_png, "{}: the map's name must end in .png", file.display());
    }
    let consent = args.force.consent();
    let mut outputs = Outputs::new(&document, &consent);
    outputs.plan(args.map.iter().map(|file| (file, &PICTURE)))?;
    let plan = Plan { places: args.places, seed: args.seed };
    let report = || {
        if std::io::stderr().is_terminal() {
            tell(format_args!("{} of {} places", progress.done(), plan.places));
        }
    };
    let swept = reporting(TELL_EVERY, report, || sweep(&document, &request, plan, &progress))
        .map_err(in_file(&args.take.project.file))?;
    if let Some(file) = &args.map {
        outputs.write_with(file, |out| write_png(map_of(&swept), out))?;
    }
    outputs.commit()?;
    let failed = swept.failures().count();
    if args.json {
        let causes = swept.causes().collect();
        print_json(&Report { seed: plan.seed, failed, causes, places: &swept.results })?;
    } else {
        print_failures(&swept)?;
    }
    Ok(exit_status(failed == 0))
}

fn print_failures(swept: &Sweep) -> Result<()> {
    for result in swept.failures() {
        print(format_args!("--at {}", result.place))?;
        for fault in &result.faults {
            print(format_args!("  {} at {:.2} s. {}", fault.cause.title(), fault.time, fault.message))?;
        }
    }
    print(swept.summary())?;
    swept.causes().try_for_each(|(cause, count)| print(format_args!("{count:>6}  {}", cause.title())))
}

fn map_of(swept: &Sweep) -> RgbaImage {
    let mut map = swept.map(MAP_PIXELS);
    let passed = swept.results.iter().filter(|result| result.faults.is_empty());
    for (result, (radius, color)) in
        passed.map(|it| (it, PASSED)).chain(swept.failures().map(|it| (it, FAILED)))
    {
        let [x, y] = swept.on_map(&result.place).map(|along| along * MAP_PIXELS as f32);
        let outer = radius + OUTLINE.0;
        let span = |middle: f32| (middle - outer) as u32..((middle + outer) as u32 + 1).min(MAP_PIXELS);
        for (column, row) in span(x).flat_map(|column| span(y).map(move |row| (column, row))) {
            let distance = (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y);
            if distance <= outer {
                map.put_pixel(column, row, Rgba(if distance <= radius { color } else { OUTLINE.1 }));
            }
        }
    }
    map
}

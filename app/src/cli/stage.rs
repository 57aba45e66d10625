//! `tonus stage`: a scenario's stage as files for an engine.

use super::{Failure, Force, Reading, print, print_json, tell, warn};
use crate::stage_files;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use tonus_lab::Project;
use tonus_lab::stage::Recipe;
use tonus_lab::take::stage::cache;

/// Percent between two lines of progress.
const PROGRESS_STEP: u32 = 20;

#[derive(Debug, clap::Args)]
pub struct StageArgs {
    /// The project
    #[arg(value_name = "X.tonus")]
    project: PathBuf,
    /// The scenario whose stage to bake [default: the first that has one]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// The folder for the tiles, the heightmap, the map and stage.json
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub fn run(args: &StageArgs) -> Result<(), Failure> {
    let document = args.reading.open(&args.project)?;
    warn(&document);
    let in_project = |failure: Failure| Failure(format!("{}: {failure}", args.project.display()));
    let recipe = recipe_of(&document.project, args.scenario.as_deref()).map_err(in_project)?;
    let stage =
        cache::generate(&recipe, &progress("generating")).map_err(|error| in_project(error.into()))?;
    let manifest =
        stage_files::bake(&document, &stage, &args.output, &args.force.consent(), &progress("writing"))?
            .ok_or_else(|| Failure::new("the bake was cancelled"))?;
    tell(format_args!("wrote {}", args.output.display()));
    if args.json { print_json(&manifest) } else { print(manifest) }
}

fn recipe_of(project: &Project, name: Option<&str>) -> Result<Recipe, Failure> {
    let drawable = project.scenarios.iter().filter(|scenario| scenario.stage.is_some());
    let drawable: Vec<&str> = drawable.map(|scenario| scenario.name.as_str()).collect();
    let remedy = match drawable[..] {
        [] => "Add one in the editor's Stage tab".to_owned(),
        _ => format!("These have one: {}", drawable.join(", ")),
    };
    let name = name
        .or(drawable.first().copied())
        .ok_or_else(|| Failure(format!("no scenario has a stage. {remedy}")))?;
    let stage = project.scenario(name)?.stage;
    Ok(stage.ok_or_else(|| Failure(format!("scenario \"{name}\" has no stage. {remedy}")))?.recipe)
}

/// Tells each further step of the share that it is given, and never cancels.
fn progress(doing: &'static str) -> impl Fn(f32) -> bool + Sync {
    let next = AtomicU32::new(0);
    move |share| {
        let percent = (100.0 * share) as u32 / PROGRESS_STEP * PROGRESS_STEP;
        if next.fetch_max(percent + 1, Ordering::Relaxed) <= percent {
            tell(format_args!("{doing} {percent}%"));
        }
        true
    }
}

//! `tonus stage`: a scenario's stage as files for an engine.

use super::{Force, ProjectArgs, in_file, print, print_json, tell, tell_written};
use crate::stage_files;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use tonus_lab::Project;
use tonus_lab::stage::Recipe;
use tonus_lab::take::stage::cache;

/// Percent between two lines of progress.
const PROGRESS_STEP: u32 = 20;

#[derive(Debug, clap::Args)]
pub struct StageArgs {
    /// The scenario whose stage to bake [default: the first that has one]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// The folder for the tiles, the heightmap, the map and stage.json
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub fn run(args: &StageArgs) -> Result<()> {
    let (document, file) = (args.project.open()?, &args.project.file);
    let recipe = recipe_of(&document.project, args.scenario.as_deref()).map_err(in_file(file))?;
    let stage = cache::generate(&recipe, &progress("generating")).map_err(in_file(file))?;
    let consent = args.force.consent();
    let manifest = stage_files::bake(&document, &stage, &args.output, &consent, &progress("writing"))?;
    tell_written(&args.output);
    if args.json { print_json(&manifest) } else { print(manifest) }
}

fn recipe_of(project: &Project, name: Option<&str>) -> Result<Recipe> {
    let with_stage = project.scenarios.iter().filter(|scenario| scenario.stage.is_some());
    let with_stage: Vec<&str> = with_stage.map(|scenario| scenario.name.as_str()).collect();
    let remedy = match with_stage[..] {
        [] => "Add one in the editor's Stage tab".to_owned(),
        _ => format!("These have one: {}", with_stage.join(", ")),
    };
    let name = name.or(with_stage.first().copied()).context(format!("no scenario has a stage. {remedy}"))?;
    let stage = project.scenario(name)?.stage;
    Ok(stage.context(format!("scenario \"{name}\" has no stage. {remedy}"))?.recipe)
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

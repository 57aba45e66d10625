//! `tonus export`: what a game loads.

use super::reading::ProjectArgs;
use super::writing::Force;
use crate::terminal::{tell_written, warn};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use tonus_lab::deliver::add_on;
use tonus_lab::model::engine::Engine;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The tuning to write. In a Godot project, the add-on is installed too
    #[arg(short, long, value_name = "X.tuning.json")]
    output: PathBuf,
    /// Whose calls the handoff page shows [default: the project's, or that of the output's folder, or rust]
    #[arg(long, value_parser = engines())]
    engine: Option<Engine>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    force: Force,
}

fn engines() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(<&str>::from)).try_map(|name| name.parse::<Engine>())
}

pub fn run(Args { output, engine, project, force }: &Args) -> Result<()> {
    let mut document = project.open()?;
    document.project.engine = engine.or(document.project.engine);
    let exported = document.export(output, &force.consent())?;
    tell_written(output);
    exported.page.map_or_else(warn, tell_written);
    document
        .install_add_on(output, add_on::shipped().as_deref())
        .map_or_else(warn, |it| it.iter().for_each(tell_written));
    Ok(())
}

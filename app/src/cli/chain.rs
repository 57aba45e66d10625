//! `tonus chain`: Make chain, for scripts.

use super::writing::Revision;
use super::{Reading, in_file, tell};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use tonus_lab::Project;
use tonus_lab::edit::chain::{Preset, find_skirt, make_chain};

#[derive(Debug, clap::Args)]
pub struct ChainArgs {
    /// The project to change
    #[arg(value_name = "X.tonus")]
    project: PathBuf,
    /// The chain's first bone; the bones below it are part of the chain too. A skirt is found without it
    bone: Option<String>,
    /// How it moves
    #[arg(long, default_value = Preset::default().name(), ignore_case = true, value_parser = presets())]
    preset: Preset,
    #[command(flatten)]
    reading: Reading,
}

fn presets() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(Preset::ALL.map(|preset| PossibleValue::new(preset.name()).help(preset.help())))
        .map(|name| Preset::from_name(&name).unwrap_or_default())
}

pub fn run(ChainArgs { project, bone, preset, reading }: &ChainArgs) -> Result<()> {
    let file = project.display();
    ensure!(Project::is_project(project), "{file}: a chain is saved in a project. Make one with `tonus new`");
    let (revision, mut document) = Revision::open(project, reading)?;
    ensure!(
        bone.is_some() || *preset == Preset::Skirt,
        "{file}: name the chain's first bone. `tonus inspect` lists them"
    );
    let bone = bone.clone().map_or_else(|| find_skirt(&document), Ok).map_err(in_file(project))?;
    let chain = make_chain(&mut document, &bone, *preset).map_err(in_file(project))?;
    revision.save(&document)?;
    tell(format_args!("wrote {file} (profile: {}, bodies: {})", chain.profile, chain.bones.join(", ")));
    if chain.kept > 0 {
        tell(format_args!(
            "kept what was edited or imported in the chain (values and curves: {})",
            chain.kept
        ));
    }
    Ok(())
}

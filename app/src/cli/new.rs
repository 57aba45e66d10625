//! `tonus new`.

use super::writing::{Force, save_fresh};
use super::{Reading, tell, warn};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use tonus_lab::edit::roles;
use tonus_lab::model::source::Casting;
use tonus_lab::{Document, Project};

#[derive(Debug, clap::Args)]
pub struct NewArgs {
    /// A glTF, GLB, VRM, FBX or BVH file
    rig: PathBuf,
    /// Files or folders with more clips
    clips: Vec<PathBuf>,
    /// The project to write
    #[arg(short, long, value_name = "X.tonus")]
    output: PathBuf,
    /// The character to take from a file that has several, as `tonus inspect` names it [default: the most animated]
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Take all of the file as one character
    #[arg(long, conflicts_with = "character")]
    all_as_one: bool,
    /// A saved mapping of the rig's roles
    #[arg(long, value_name = "X.roles.json")]
    roles: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: &NewArgs) -> Result<()> {
    let NewArgs { rig, clips, output, .. } = args;
    ensure!(Project::is_project(output), "{}: a project's name must end in .tonus", output.display());
    let usual = if args.all_as_one { Casting::AllAsOne } else { Casting::Lead };
    let (casting, encodings) =
        (args.character.as_deref().map_or(usual, Casting::Named), args.reading.encodings(rig, clips)?);
    let open = |roles, clips| Document::from_character(rig, casting, roles, clips, &encodings);
    let mapped = match &args.roles {
        Some(map) => roles::read_for(map, &open(Default::default(), &[])?.library.rig.skeleton)?,
        None => Default::default(),
    };
    let document = open(mapped.0, clips)?;
    document.library.warnings.iter().chain(&mapped.1).for_each(warn);
    let (bodies, clips) = (document.project.tuning.ragdoll.bodies.len(), document.library.motions.len());
    save_fresh(&[(document, output)], &args.force)?;
    tell(format_args!("wrote {} (bodies: {bodies}, clips: {clips})", output.display()));
    Ok(())
}

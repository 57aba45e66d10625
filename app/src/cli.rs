//! The command line. Results go to stdout, and messages to stderr.

mod bake;
mod chain;
mod check;
mod clips;
mod cloth;
mod copy;
mod equipment;
mod export;
mod help;
mod inspect;
mod new;
mod reading;
mod render;
mod roles;
mod simulate;
mod stage;
mod sweep;
mod take;
mod tune;
mod writing;

use crate::terminal::{self, print, print_json, tell, tell_written, warn};
use anyhow::{Result, anyhow};
use clap::{FromArgMatches, Parser, Subcommand};
use reading::{ProjectArgs, Reading};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use writing::{Force, save_fresh};

/// The exit status for bad input or usage.
const BAD_INPUT: u8 = 2;

/// The exit status of a command that judges: 1 if `check` finds errors, `sweep` failures, or `tune` misses its goal.
fn exit_status(has_passed: bool) -> ExitCode {
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Tune how physics plays over keyframed clips.
///
/// With no command, opens the editor. Only the editor needs a display.
#[derive(Debug, Parser)]
#[command(name = "tonus", version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// A project, or a rig and clips, to open in the editor; with none, a sample
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write the samples as ordinary files
    Samples {
        /// The folder to write them to
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// List the bones, clips and warnings of a rig or a project
    Inspect(inspect::InspectArgs),
    /// Print every bone's position in the world
    Pose(inspect::PoseArgs),
    /// Make a project with a fitted ragdoll and the stock profiles
    New(new::NewArgs),
    /// List, correct, save or load what each bone is
    Roles(roles::RolesArgs),
    /// Give a project the tuning of another, matching bodies by role
    CopyTuning(copy::CopyArgs),
    /// List the clips with their problems, or set their profile, group or speed
    Clips(clips::ClipsArgs),
    /// Turn a bone and those below it into a tail, an ear, hair, a skirt or jiggling flesh
    Chain(chain::ChainArgs),
    /// List the rig's meshes, or hide one, or set up equipment and its sets
    Equipment(equipment::EquipmentArgs),
    /// Add, change or remove a cape or a flag
    Cloth(cloth::ClothArgs),
    /// Simulate a take and print its metrics
    Simulate(simulate::SimulateArgs),
    /// Draw a picture or a filmstrip of a take
    Render(render::RenderArgs),
    /// Find what is wrong with a project, and fix it
    Check(check::CheckArgs),
    /// Run a scenario at many places on its stage or its levels, and list where it fails
    Sweep(sweep::SweepArgs),
    /// Find the values that reach some goals
    Tune(tune::TuneArgs),
    /// Write takes as ordinary clips, to GLB, FBX, VRM, VRMA or BVH, for any engine
    Bake(bake::BakeArgs),
    /// Write a scenario's stage as GLB tiles, with its heightmap and its map
    Stage(stage::StageArgs),
    /// Write the ragdoll as glTF rigid bodies (KHR_physics_rigid_bodies)
    ExportRagdoll(bake::RagdollArgs),
    /// Print the JSON Schema of a tuning file
    Schema,
    /// Write the tuning that a game loads, and a handoff page for its programmer
    Export(export::Args),
    /// Print a script that makes a shell complete commands and flags
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// Runs the program on its arguments.
pub fn run() -> ExitCode {
    let parsed = help::command().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    // The editor takes no terminal, because closing that one would end it.
    #[cfg(windows)]
    if !matches!(parsed, Ok(Cli { command: None, .. })) {
        terminal::attach();
    }
    let Cli { files, command } = parsed.unwrap_or_else(|error| usage_error(error).exit());
    let ended = command.map_or_else(|| crate::editor::run(files).map(|()| ExitCode::SUCCESS), Command::run);
    ended.unwrap_or_else(|failure| {
        // Without its sources: each message is whole, with the cause and the remedy.
        tell(format_args!("error: {failure}"));
        ExitCode::from(BAD_INPUT)
    })
}

/// It quotes arguments, and those may be the names of files, so it is made again from the arguments as text.
fn usage_error(error: clap::Error) -> clap::Error {
    let arguments = std::env::args_os().map(|argument| terminal::as_text(argument.display()));
    help::command().try_get_matches_from(arguments).err().unwrap_or_else(|| clap::Error::new(error.kind()))
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Samples { folder, force } => samples(&folder, &force)?,
            Self::Inspect(args) => inspect::inspect(&args)?,
            Self::Pose(args) => inspect::pose(&args)?,
            Self::New(args) => new::run(&args)?,
            Self::Roles(args) => roles::run(&args)?,
            Self::CopyTuning(args) => copy::run(&args)?,
            Self::Bake(args) => bake::bake(&args)?,
            Self::Stage(args) => stage::run(&args)?,
            Self::ExportRagdoll(args) => bake::export_ragdoll(&args)?,
            Self::Chain(args) => chain::run(&args)?,
            Self::Clips(args) => clips::run(&args)?,
            Self::Equipment(args) => equipment::run(&args)?,
            Self::Cloth(args) => cloth::run(&args)?,
            Self::Simulate(args) => simulate::run(&args)?,
            Self::Render(args) => render::run(args)?,
            Self::Export(args) => export::run(&args)?,
            Self::Schema => tonus_core::Tuning::json_schema().lines().try_for_each(print)?,
            Self::Completions { shell } => help::completions(shell)?,
            Self::Check(args) => return check::run(&args),
            Self::Sweep(args) => return sweep::run(&args),
            Self::Tune(args) => return tune::run(&args),
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn samples(folder: &Path, force: &Force) -> Result<()> {
    let mut projects = Vec::new();
    for sample in crate::samples::ALL {
        let file = folder.join(sample.name).with_extension(tonus_lab::model::project::EXTENSION);
        projects.push((sample.document()?, file));
    }
    save_fresh(&projects, force)?;
    projects.iter().for_each(|(_, file)| tell_written(file));
    Ok(())
}

/// Puts a file's name before an error that is about it.
fn in_file<Cause: Display>(file: &Path) -> impl Fn(Cause) -> anyhow::Error {
    move |cause| anyhow!("{}: {cause}", file.display())
}

/// Does the work, while another thread calls `report` once in each `period`.
fn reporting<T>(period: Duration, report: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|threads| {
        let (_working, ended) = channel::<()>();
        threads.spawn(move || {
            while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                report();
            }
        });
        work()
    })
}

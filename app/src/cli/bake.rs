//! `tonus bake` and `tonus export-ragdoll`: files for engines that do not run Tonus.

use super::take::TakeArgs;
use super::{Force, ProjectArgs, in_file, print, print_json, tell, tell_written, warn};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use tonus_lab::Document;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::deliver::bake::{self, EmbedScope, Options, RagdollReport, USUAL_TOLERANCE_MM};
use tonus_lab::model::clips::RootMotion;

#[derive(Debug, clap::Args)]
struct Embedding {
    /// Let the file hold data from this folder too, which is outside the rig's and the project's
    #[arg(long = "allow-folder", value_name = "DIR")]
    allowed_folders: Vec<PathBuf>,
}

impl Embedding {
    fn scope(&self, project: &Path) -> Result<EmbedScope> {
        for folder in &self.allowed_folders {
            ensure!(folder.is_dir(), "--allow-folder: {} is not a folder", folder.display());
        }
        Ok(EmbedScope {
            project_file: Some(project.to_owned()),
            allowed_folders: self.allowed_folders.clone(),
        })
    }
}

/// Without the warnings that opening the document gave already.
fn tell_of_contents(document: &Document, warnings: &[String], outside_files: &[PathBuf]) {
    let is_new = |warning: &&String| !document.library.warnings.contains(warning);
    warnings.iter().filter(is_new).for_each(warn);
    for file in outside_files {
        tell(format_args!("embedded {}, from outside the rig's and the project's folders", file.display()));
    }
}

#[derive(Debug, clap::Args)]
pub struct BakeArgs {
    #[command(flatten)]
    take: TakeArgs,
    /// The file to write: .glb, .fbx or .vrm for the rig with the take as its only clip, .vrma or .bvh for the motion alone
    #[arg(short, long, value_name = "B.glb")]
    output: PathBuf,
    /// Bake every clip, as the clips of one file, or as a BVH file each
    #[arg(long, visible_alias = "all-clips", conflicts_with = "clip")]
    all: bool,
    /// Bake these clips, as --all bakes every one
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["clip", "all"])]
    clips: Vec<String>,
    /// Bake every scenario; with --all, every clip in every scenario
    #[arg(long, conflicts_with = "scenario")]
    all_scenarios: bool,
    /// Write only these frames, counted from 0 at the bake's rate. That is the clip's own, unless --fps gives another
    #[arg(long, value_name = "FIRST..LAST", value_parser = frame_range)]
    frames: Option<[u32; 2]>,
    /// Where the travel along the floor goes
    #[arg(long, value_enum, default_value = "keep")]
    root_motion: Travel,
    /// Write only the motion of these groups or bones, such as tail
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    bones: Vec<String>,
    /// With --bones, write the other bones too, as they were keyed
    #[arg(long, requires = "bones")]
    keep_others: bool,
    /// The furthest, in millimetres, that dropping keys may move a bone or the skin on any frame; 0 drops only keys that change nothing
    #[arg(long, value_name = "MM", default_value_t = USUAL_TOLERANCE_MM, allow_negative_numbers = true)]
    tolerance: f32,
    /// Bend the take so that it ends as it begins, in pose and speed; of several, those whose clips are loops
    #[arg(long = "loop")]
    closes_loops: bool,
    /// Keep the file's own size and facing, where the project has resized or turned the rig
    #[arg(long)]
    as_declared: bool,
    /// Write an FBX with the skeleton and its motion, and no meshes
    #[arg(long)]
    animation_only: bool,
    /// Write an FBX for each take, as B_TAKE.fbx
    #[arg(long)]
    file_per_take: bool,
    #[command(flatten)]
    embedding: Embedding,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Travel {
    /// It stays where the clip and the scenario have it
    Keep,
    /// It goes to the root bone, for an engine's root motion
    Extract,
    /// The clip plays in place
    Remove,
}

fn frame_range(text: &str) -> Result<[u32; 2], &'static str> {
    let frames =
        text.split_once("..").and_then(|(first, last)| Some([first.parse().ok()?, last.parse().ok()?]));
    frames.ok_or("give the first and the last frame, such as 10..40")
}

pub fn bake(args: &BakeArgs) -> Result<()> {
    let options = Options {
        every_clip: args.all,
        clips: args.clips.clone(),
        every_scenario: args.all_scenarios,
        frames: args.frames,
        root_motion: RootMotion::ALL[args.root_motion as usize],
        bones: args.bones.clone(),
        keeps_others: args.keep_others,
        tolerance_mm: args.tolerance,
        closes_loops: args.closes_loops,
        as_declared: args.as_declared,
        animation_only: args.animation_only,
        file_per_take: args.file_per_take,
    };
    let project = &args.take.project;
    let (document, request, consent) = (project.open()?, args.take.request(), args.force.consent());
    let (scope, progress) = (args.embedding.scope(&project.file)?, Progress::default());
    let report = bake::bake(&document, &request, &options, &args.output, &consent, &scope, &progress)
        .map_err(in_file(&project.file))?;
    tell_of_contents(&document, &report.warnings, &report.outside_files);
    report.files.iter().for_each(tell_written);
    if args.json { print_json(&report) } else { report.clips.iter().try_for_each(print) }
}

#[derive(Debug, clap::Args)]
pub struct RagdollArgs {
    /// The file to write: the rig at rest, with its bodies, shapes and joints
    #[arg(short, long, value_name = "R.glb")]
    output: PathBuf,
    /// The profile that gives the motors and materials their values [default: the project's, natural in a new one]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    embedding: Embedding,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub fn export_ragdoll(args: &RagdollArgs) -> Result<()> {
    let (document, file) = (args.project.open()?, &args.project.file);
    let (scope, consent) = (args.embedding.scope(file)?, args.force.consent());
    let report = bake::export_ragdoll(&document, args.profile.as_deref(), &args.output, &consent, &scope)
        .map_err(in_file(file))?;
    tell_of_contents(&document, &report.warnings, &report.outside_files);
    let RagdollReport { bodies, joints, .. } = report;
    tell(format_args!("wrote {} (bodies: {bodies}, joints: {joints})", args.output.display()));
    if args.json {
        return print_json(&report);
    }
    print("KHR_physics_rigid_bodies cannot carry these:")?;
    report.not_carried.iter().try_for_each(|loss| print(format_args!("  {loss}")))
}

//! `tonus inspect` and `tonus pose`: what a file holds.

use super::{Reading, in_file, print, print_json};
use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};
use std::path::PathBuf;
use tonus_core::authoring::world_from_bones;
use tonus_core::{Skeleton, Transform};
use tonus_lab::model::document::library::find_clip;
use tonus_lab::{Document, Project};

/// Seconds. A time this near a clip's end is that end, rounded, and not the start of a loop's next turn.
const AT_THE_END: f64 = 1e-4;

#[derive(Debug, clap::Args)]
pub struct InspectArgs {
    /// A rig, a clip file or a project
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Contents<'a> {
    bones: Vec<BoneRow<'a>>,
    clips: Vec<ClipRow<'a>>,
    warnings: &'a [String],
    /// Those of the rig's file, if it has several.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    characters: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenarios: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profiles: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct BoneRow<'a> {
    name: &'a str,
    /// An index, or -1.
    parent: i64,
    role: Option<&'a str>,
}

#[derive(Serialize)]
struct ClipRow<'a> {
    name: &'a str,
    duration: f32,
    #[serde(rename = "loop")]
    looped: bool,
}

pub fn inspect(args: &InspectArgs) -> Result<()> {
    let Document { project, library } = args.reading.open(&args.file)?;
    let (skeleton, is_project) = (&library.rig.skeleton, Project::is_project(&args.file));
    let bone = |index: usize| BoneRow {
        name: &skeleton.names()[index],
        parent: skeleton.parents()[index].map_or(-1, |parent| parent as i64),
        role: library.roles[index].map(|role| role.name()),
    };
    let clips = library.motions.iter();
    let contents = Contents {
        bones: (0..skeleton.bone_count()).map(bone).collect(),
        clips: clips
            .map(|clip| ClipRow { name: clip.name(), duration: clip.duration(), looped: clip.is_loop() })
            .collect(),
        warnings: &library.warnings,
        characters: &library.source.characters,
        character: library.source.character.as_deref(),
        scenarios: is_project.then(|| project.scenario_names()),
        profiles: is_project.then(|| project.tuning.profiles.keys().map(String::as_str).collect()),
    };
    if args.json { print_json(&contents) } else { print_contents(&contents) }
}

fn print_contents(contents: &Contents) -> Result<()> {
    print("bones")?;
    let mut depths: Vec<usize> = Vec::new();
    for bone in &contents.bones {
        let depth = usize::try_from(bone.parent).map_or(1, |parent| depths[parent] + 1);
        depths.push(depth);
        let role = bone.role.map(|role| format!("  ({role})")).unwrap_or_default();
        print(format_args!("{}{}{role}", "  ".repeat(depth.min(40)), bone.name))?;
    }
    print("clips")?;
    for (index, ClipRow { name, duration, looped }) in contents.clips.iter().enumerate() {
        let loops = if *looped { ", loops" } else { "" };
        print(format_args!("  {index:>3}  {name}  {duration:.2} s{loops}"))?;
    }
    for (heading, names) in [("scenarios", &contents.scenarios), ("profiles", &contents.profiles)] {
        if let Some(names) = names {
            print(heading)?;
            print(format_args!("  {}", names.join(", ")))?;
        }
    }
    contents.warnings.iter().try_for_each(|warning| print(format_args!("warning: {warning}")))
}

#[derive(Debug, clap::Args)]
pub struct PoseArgs {
    /// A rig, a clip file or a project
    file: PathBuf,
    /// The clip to sample [default: the rest pose]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Seconds into the clip
    #[arg(long, value_name = "S", default_value_t = 0.0, allow_negative_numbers = true)]
    time: f64,
    /// Keep the file's own size, facing, clips and root motion
    #[arg(long)]
    as_declared: bool,
    #[command(flatten)]
    reading: Reading,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Positions {
    #[serde(serialize_with = "as_object")]
    bones: Vec<(String, [f32; 3])>,
}

fn as_object<S: Serializer>(bones: &[(String, [f32; 3])], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(bones.iter().map(|(name, position)| (name, position)))
}

impl Positions {
    fn of(skeleton: &Skeleton, pose: &[Transform], root: &Transform) -> Self {
        let positions =
            world_from_bones(skeleton, pose, root).into_iter().map(|bone| bone.translation.to_array());
        Self { bones: skeleton.names().iter().cloned().zip(positions).collect() }
    }
}

pub fn pose(args: &PoseArgs) -> Result<()> {
    ensure!(args.time.is_finite(), "--time must be a number of seconds");
    let in_file = in_file(&args.file);
    let positions = if args.as_declared {
        let (mut path, mut encodings) = (args.file.clone(), args.reading.encodings(&args.file, &[])?);
        if Project::is_project(&path) {
            Project { rig: path, encodings, .. } = Project::read_as(&path, &encodings)?;
        }
        let rig = tonus_formats::load_as(&path, encodings.of(&path))?;
        let mut pose = rig.skeleton.rest_pose().to_vec();
        if let Some(wanted) = &args.clip {
            let index = find_clip(rig.clips.iter().map(|clip| clip.name()), wanted).map_err(in_file)?;
            rig.clips[index].sample(args.time as f32, &mut pose);
            rig.constraints.iter().for_each(|constraint| constraint.apply(&rig.skeleton, &mut pose));
        }
        Positions::of(&rig.skeleton, &pose, &Transform::IDENTITY)
    } else {
        let library = args.reading.open(&args.file)?.library;
        let mut pose = library.rig.skeleton.rest_pose().to_vec();
        let motion =
            args.clip.as_deref().map(|wanted| library.motion(Some(wanted))).transpose().map_err(in_file)?;
        let root = motion.map_or(Transform::IDENTITY, |motion| {
            let end = f64::from(motion.duration());
            motion.sample(if (args.time - end).abs() < AT_THE_END { end } else { args.time }, &mut pose)
        });
        Positions::of(&library.rig.skeleton, &pose, &root)
    };
    if args.json {
        return print_json(&positions);
    }
    let mut bones = positions.bones.iter();
    bones.try_for_each(|(name, [x, y, z])| print(format_args!("{x:>10.4} {y:>10.4} {z:>10.4}  {name}")))
}

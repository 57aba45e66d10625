//! `tonus clips`: the clip library, for scripts.

use super::writing::Revision;
use super::{Reading, in_file, print, print_json, tell};
use anyhow::{Result, ensure};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::PathBuf;
use tonus_core::authoring::Binding;
use tonus_lab::analyse::check::{Finding, check_clips};
use tonus_lab::edit::library::{assign, assigned};
use tonus_lab::model::profiles::{add_presets, presets};
use tonus_lab::take::Stride;
use tonus_lab::{Document, Project};

#[derive(Debug, clap::Args)]
pub struct ClipsArgs {
    /// The project to list or to change
    #[arg(value_name = "X.tonus")]
    project: PathBuf,
    /// Clips or groups of them [default: every clip]
    #[arg(value_name = "CLIP|GROUP")]
    names: Vec<String>,
    /// Play them in this profile or preset, by a rule; "" takes them out of it
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Put them in this group; "" takes them out of it
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// How many times as fast as they were keyed the game plays them
    #[arg(long, value_name = "N")]
    speed: Option<f32>,
    /// First group the clips that have no group, by the first word of their names
    #[arg(long)]
    group_by_name: bool,
    /// Add a preset to the project's profiles, for a scenario or the game to switch on
    #[arg(long, value_name = "NAME")]
    add_preset: Vec<String>,
    #[command(flatten)]
    reading: Reading,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    group: Option<&'a str>,
    profile: Option<&'a str>,
    speed: f32,
    stride_mps: f32,
    reviewed: bool,
    problems: Vec<Finding>,
}

pub fn run(args: &ClipsArgs) -> Result<()> {
    let file = args.project.display();
    ensure!(
        Project::is_project(&args.project),
        "{file}: the library is saved in a project. Make one with `tonus new`"
    );
    let (revision, mut document) = Revision::open(&args.project, &args.reading)?;
    let before = document.project.clone();
    let names = edit(args, &mut document).map_err(in_file(&args.project))?;
    if document.project != before {
        revision.save(&document)?;
        tell(format_args!("wrote {file}"));
    }
    let rows = rows(&document, &names).map_err(in_file(&args.project))?;
    if args.json {
        return print_json(&serde_json::json!({ "clips": rows }));
    }
    let width = rows.iter().map(|row| row.name.chars().count()).fold(4, usize::max);
    print(format_args!("{:width$}  {:12}  {:12}  speed  stride m/s  problems", "clip", "group", "profile"))?;
    rows.iter().try_for_each(|Row { name, group, profile, speed, stride_mps, problems, .. }| {
        let ([group, profile], problems) = (
            [group, profile].map(|it| it.unwrap_or("-")),
            Vec::from_iter(problems.iter().map(|it| it.rule.name())).join(", "),
        );
        print(format_args!(
            "{name:width$}  {group:12}  {profile:12}  {speed:5.2}  {stride_mps:10.2}  {problems}"
        ))
    })
}

/// It gives the clips that were named.
fn edit(args: &ClipsArgs, document: &mut Document) -> Result<BTreeSet<String>, tonus_core::Error> {
    if args.group_by_name {
        document.group_by_name();
    }
    let (names, profile) =
        (named(document, &args.names)?, args.profile.as_deref().filter(|name| !name.is_empty()));
    if let Some(group) = &args.group {
        document.set_group(&names, Some(group.trim()).filter(|group| !group.is_empty()));
    }
    let tuning = &mut document.project.tuning;
    for wanted in args.add_preset.iter().map(String::as_str).chain(profile) {
        add_presets(tuning, |name| name == wanted);
        if !tuning.profiles.contains_key(wanted) {
            let known = tuning
                .profiles
                .keys()
                .cloned()
                .chain(presets(&tuning.ragdoll).iter().map(|it| it.name.to_owned()))
                .collect::<BTreeSet<_>>();
            return Err(tonus_lab::model::error::unknown("profile or preset", wanted, known));
        }
    }
    if args.profile.is_some() {
        assign(tuning, &names, profile);
    }
    if let Some(speed) = args.speed {
        document.edit_clips(&names, |settings| settings.speed = Some(speed).filter(|speed| *speed != 1.0));
        document.rebuild_library();
    }
    Ok(names)
}

/// A clip's name wins over a group's.
fn named(
    Document { project, library }: &Document,
    wanted: &[String],
) -> Result<BTreeSet<String>, tonus_core::Error> {
    let mut names = BTreeSet::from_iter(
        library.motions.iter().filter(|_| wanted.is_empty()).map(|it| it.name().to_owned()),
    );
    for name in wanted {
        let mut members =
            library.motions.iter().filter(|motion| project.group_of(motion) == Some(name)).peekable();
        if members.peek().is_some() && library.motions.iter().all(|motion| motion.name() != name) {
            names.extend(members.map(|motion| motion.name().to_owned()));
        } else {
            names.insert(library.motion(Some(name))?.name().to_owned());
        }
    }
    Ok(names)
}

fn rows<'a>(document: &'a Document, names: &BTreeSet<String>) -> Result<Vec<Row<'a>>, tonus_lab::Error> {
    let Document { project, library } = document;
    let (binding, assigned) =
        (Binding::new(&document.tuning()?, &library.rig.skeleton)?, assigned(&project.tuning));
    let (motions, mut problems) =
        (library.motions.iter().filter(|motion| names.contains(motion.name())), Vec::new());
    check_clips(
        document,
        motions.clone().map(|motion| motion.name()).collect(),
        &Default::default(),
        |_, found| problems.push(found),
    )?;
    let rows = motions.zip(problems).map(|(motion, problems)| Row {
        name: motion.name(),
        group: project.group_of(motion),
        profile: assigned.get(motion.name()).copied(),
        speed: motion.speed(),
        stride_mps: Stride::of(&binding, motion).velocity.length(),
        reviewed: project.clip_settings(motion).is_some_and(|it| it.reviewed),
        problems,
    });
    Ok(rows.collect())
}

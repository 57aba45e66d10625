//! `tonus roles`: what each bone is.

use super::writing::{Force, Revision};
use super::{Reading, in_file, print, print_json, tell, tell_written};
use anyhow::{Result, ensure};
use serde::Serialize;
use std::path::PathBuf;
use tonus_lab::Project;
use tonus_lab::edit::roles::{self, Subject};
use tonus_lab::model::anatomy::Role;
use tonus_lab::model::role_map::parse_role;

#[derive(Debug, clap::Args)]
pub struct RolesArgs {
    /// A project, or a rig that is only looked at
    file: PathBuf,
    /// One of the project's clip files, in place of its rig
    #[arg(long, value_name = "FILE")]
    clip_file: Option<PathBuf>,
    /// Drop every correction first
    #[arg(long)]
    guess: bool,
    /// Take the roles of a saved mapping
    #[arg(long, value_name = "X.roles.json")]
    load: Option<PathBuf>,
    /// Give a bone a role, such as pelvis=hips, or take it away with BONE=none
    #[arg(long, value_name = "BONE=ROLE", num_args = 1.., value_parser = parse)]
    set: Vec<(String, Option<Role>)>,
    /// Save the mapping, to use it on other files
    #[arg(short, long, value_name = "X.roles.json")]
    output: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    force: Force,
}

fn parse(text: &str) -> Result<(String, Option<Role>), String> {
    let (bone, role) = text.rsplit_once('=').ok_or("give a bone and its role, as in pelvis=hips")?;
    Ok((bone.to_owned(), parse_role(role).map_err(|error| error.to_string())?))
}

#[derive(Serialize)]
struct Row<'a> {
    role: &'a str,
    bone: Option<&'a str>,
    corrected: bool,
    doubt: Option<&'a str>,
}

pub fn run(args: &RolesArgs) -> Result<()> {
    let (file, clip_file) = (&args.file, args.clip_file.as_deref());
    let is_edit = args.guess || args.load.is_some() || !args.set.is_empty();
    ensure!(
        !is_edit || Project::is_project(file),
        "{}: roles are saved in a project. Make one with `tonus new`",
        file.display()
    );
    let (revision, mut document) = Revision::quietly(file, &args.reading)?;
    let mut reports = Vec::new();
    if args.guess {
        reports.push(roles::forget(&mut document, clip_file).map_err(in_file(file))?);
    }
    if let Some(map) = &args.load {
        reports.push(roles::apply(&mut document, clip_file, map)?);
    }
    if !args.set.is_empty() {
        reports.push(roles::correct(&mut document, clip_file, &args.set).map_err(in_file(file))?);
    }
    let subject = Subject::of(&document, clip_file).map_err(in_file(file))?;
    if let Some(output) = &args.output {
        document.save_roles(clip_file, output, &args.force.consent())?;
        tell_written(output);
    }
    if is_edit {
        revision.save(&document)?;
        reports.iter().flat_map(|report| report.sentences()).for_each(tell);
        tell_written(file);
    }
    list(&subject, args.json)
}

fn list(Subject { rig, anatomy, corrections, .. }: &Subject, is_json: bool) -> Result<()> {
    let mut rows = Vec::new();
    for role in Role::all() {
        let doubt = anatomy.doubts.iter().find(|doubt| doubt.role == role).map(|doubt| doubt.reason.as_str());
        let bones = rig.skeleton.names().iter().zip(&anatomy.roles).filter(|(_, it)| **it == Some(role));
        let mut bones: Vec<Option<&str>> = bones.map(|(bone, _)| Some(bone.as_str())).collect();
        bones.extend((bones.is_empty() && doubt.is_some()).then_some(None));
        let corrected = |bone: Option<&str>| bone.is_some_and(|bone| corrections.contains_key(bone));
        rows.extend(bones.into_iter().map(|bone| Row {
            role: role.name(),
            bone,
            corrected: corrected(bone),
            doubt,
        }));
    }
    if is_json {
        return print_json(&serde_json::json!({"roles": rows}));
    }
    rows.iter().try_for_each(|Row { role, bone, corrected, doubt }| {
        let (mark, doubt) =
            (if *corrected { "  (corrected)" } else { "" }, doubt.map(|it| format!("  unsure: {it}")));
        print(format_args!("{role:<24} {}{mark}{}", bone.unwrap_or("-"), doubt.unwrap_or_default()))
    })
}

//! Keeps a tuning through a re-exported rig, corrected roles, a new placement, or a move to another rig.
//!
//! A [`FitRecord`] remembers what the automatic fit made. Whatever differs from it was edited by hand, and is
//! carried over instead of being fitted again.

mod copy;
mod matching;
mod merge;
mod placement;
mod record;
mod report;

pub use copy::copy_tuning;
pub use report::Report;
pub(super) use {copy::counterpart, record::UNMOVED, report::list_sentences};

use crate::model::anatomy::{find_roles, guess_placement, role_of};
use crate::model::document::library::Library;
use crate::model::source::Source;
use crate::{Document, Error};
use matching::match_bones;
use merge::{Cause, HandEdits, merge};
use record::{choices_print, rig_print};
use std::sync::Arc;

/// Reads the document's source files again, and carries its tuning over to what they hold now.
pub fn reload(document: &Document) -> Result<(Document, Report), Error> {
    let project = &document.project;
    let again = |source: &Source| match source.unsaved {
        Some(_) => Ok(source.clone()),
        None => Source::load(&source.path, project.encodings.of(&source.path)),
    };
    let clip_sources = document.library.clip_sources.iter().map(again).collect::<Result<_, _>>()?;
    let source = match &document.library.source {
        Source { unsaved: None, path, .. } => {
            Source::load_character(path, project.encodings.of(path), project.casting())?
        }
        sample => sample.clone(),
    };
    let (mut next, report) = reimport(document, source, clip_sources)?;
    Arc::make_mut(&mut next.library).models = document.library.models.refreshed();
    super::equipment::follow_files(&mut next, document);
    next.load_guests();
    Ok((next, report))
}

/// Carries the tuning over to another character of the rig's file, or with none to all of it as one.
pub fn choose_character(document: &mut Document, character: Option<String>) -> Result<Report, Error> {
    let mut next = document.clone();
    next.project.character = character;
    let (mut next, report) = reload(&next)?;
    // It is another body, and not the old one exported anew: its own size and roles count.
    let source = &next.library.source.rig;
    next.project.roles = document.project.roles.clone();
    next.project.roles.retain(|bone, _| source.skeleton.find(bone).is_some());
    next.project.placement = guess_placement(source, &find_roles(source, &next.project.roles)).placement;
    next.project.fitted.guess = next.project.placement;
    refit(&mut next)?;
    *document = next;
    Ok(report)
}

/// The document with other source files in place of its own: new exports, or the same files in a new place.
pub fn reimport(
    document: &Document,
    source: Source,
    clip_sources: Vec<Source>,
) -> Result<(Document, Report), Error> {
    let mut next = document.clone();
    (next.project.rig, next.project.character) = (source.path.clone(), source.character.clone());
    next.project.clip_files = clip_sources.iter().map(|source| source.path.clone()).collect();
    next.library = Arc::new(Library { source, clip_sources, ..(*document.library).clone() });
    next.rebuild_library();
    super::clips::follow_names(&mut next, &document.library);
    let report = catch_up(&mut next)?;
    Ok((next, report))
}

/// Brings the ragdoll up to date with the rig, the roles and the placement, if any has changed since it was
/// fitted. The library must match the project. On an error the document is as it was.
/// The behaviours and the hits do without clips that are gone.
pub fn catch_up(document: &mut Document) -> Result<Report, Error> {
    let (library, mut next) = (&document.library, document.clone());
    let is_here = |clip: &String| library.motions.iter().any(|motion| motion.name() == clip);
    let gone: Vec<String> =
        next.project.tuning.acted_clips().filter(|clip| !is_here(clip)).cloned().collect();
    crate::model::behaviours::follow_clips(&mut next.project.tuning, |clip| is_here(clip));
    let mut report = catch_up_ragdoll(&mut next)?;
    report.notes.extend(list_sentences(&[("The behaviours and the hits now do without these clips", &gone)]));
    *document = next;
    Ok(report)
}

fn catch_up_ragdoll(document: &mut Document) -> Result<Report, Error> {
    let (project, rig) = (&document.project, &document.library.source.rig);
    let has_every_bone = || {
        let bones = project.tuning.ragdoll.bodies.iter().map(|it| &it.bone);
        bones
            .chain(project.tuning.equipment.iter().map(|it| &it.bone))
            .all(|bone| rig.skeleton.find(bone).is_some())
    };
    if project.fitted.is_empty() && has_every_bone() {
        Ok(Report::default())
    } else if project.fitted.rig != rig_print(rig) {
        let mut next = document.clone();
        let report = follow_rig(&mut next)?;
        *document = next;
        Ok(report)
    } else if project.fitted.choices != choices_print(project) {
        refit(document)
    } else {
        Ok(Report::default())
    }
}

/// Fits the ragdoll again after the project's roles or placement were changed, and rebuilds the library.
/// Painted values and hand edits are kept. On an error the document is as it was.
pub fn refit(document: &mut Document) -> Result<Report, Error> {
    let mut next = document.clone();
    next.rebuild_library();
    let mut edits = HandEdits::of(&next.project);
    edits.place(next.library.rig.skeleton.placement());
    let mut report = Report::default();
    merge(&mut next, &edits, Cause::Choices, &mut report)?;
    *document = next;
    Ok(report)
}

/// Carries the project over to a rig that has changed.
fn follow_rig(document: &mut Document) -> Result<Report, Error> {
    let rig = Arc::clone(&document.library.source.rig);
    let project = &mut document.project;
    let mut report = Report::default();
    let guess = guess_placement(&rig, &document.library.roles).placement;
    let placement = placement::follow(project, &rig, &document.library.roles, guess, &mut report.notes);
    let mut edits = HandEdits::of(project);
    let skeleton = rig.skeleton.clone().with_placement(placement.apply(rig.skeleton.placement()));
    let renames = match_bones(project, &skeleton, &document.library.roles, &mut report);
    edits.rename(&renames);
    renames.apply(project);

    let before = (project.placement, document.library.roles.clone());
    (project.placement, project.fitted.guess) = (placement, guess);
    // A body keeps its role even if its bone's new name no longer says it.
    let mut roles = find_roles(&rig, &project.roles);
    for body in &edits.ragdoll.bodies {
        let role = role_of(body);
        let bone = rig.skeleton.find(&body.bone).filter(|_| !project.roles.contains_key(&body.bone));
        if let Some((role, bone)) = role.zip(bone).filter(|&(role, bone)| roles[bone] != Some(role)) {
            project.roles.insert(body.bone.clone(), role.name().to_owned());
            roles[bone] = Some(role);
        }
    }
    if before != (placement, roles) {
        document.rebuild_library();
    }
    let same_build = document.project.fitted.has_build_of(&document.library.rig, &edits.ragdoll);
    merge(document, &edits, if same_build { Cause::SameBuild } else { Cause::NewBuild }, &mut report)?;
    Ok(report)
}

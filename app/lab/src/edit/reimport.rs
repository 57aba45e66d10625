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

use crate::model::anatomy::{NO_ROLE, Role, find_roles, guess_placement, role_of};
use crate::model::document::library::Library;
use crate::model::source::Source;
use crate::{Document, Error};
use matching::match_bones;
use merge::{HandEdits, merge};
use record::{choices_print, rig_print};
use std::sync::Arc;

/// Reads the document's source files again, and carries its tuning over to what they hold now.
pub fn reload(document: &Document) -> Result<(Document, Report), Error> {
    let again = |source: &Source| {
        if source.unsaved.is_some() {
            Ok(source.clone())
        } else {
            Source::load(&source.path, document.project.encodings.of(&source.path))
        }
    };
    let clip_sources = document.library.clip_sources.iter().map(again).collect::<Result<_, _>>()?;
    reimport(document, again(&document.library.source)?, clip_sources)
}

/// The document with other source files in place of its own: new exports, or the same files in a new place.
pub fn reimport(
    document: &Document,
    source: Source,
    clip_sources: Vec<Source>,
) -> Result<(Document, Report), Error> {
    let mut next = document.clone();
    next.project.rig.clone_from(&source.path);
    next.project.clip_files = clip_sources.iter().map(|source| source.path.clone()).collect();
    next.library = Arc::new(Library { source, clip_sources, ..(*document.library).clone() });
    next.rebuild_library();
    let report = catch_up(&mut next)?;
    Ok((next, report))
}

/// Brings the ragdoll up to date with the rig, the roles and the placement, if any has changed since it was
/// fitted. The library must match the project. On an error the document is as it was.
pub fn catch_up(document: &mut Document) -> Result<Report, Error> {
    let (project, rig) = (&document.project, &document.library.source.rig);
    let has_every_bone =
        || project.tuning.ragdoll.bodies.iter().all(|body| rig.skeleton.find(&body.bone).is_some());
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
    merge(&mut next, &edits, false, &mut report)?;
    *document = next;
    Ok(report)
}

/// Gives a bone a role, or none, takes that role from any bone that it was given to before, and refits.
pub fn correct_role(document: &mut Document, bone: &str, role: Option<Role>) -> Result<Report, Error> {
    let mut next = document.clone();
    let roles = &mut next.project.roles;
    roles.retain(|_, name| role.is_none_or(|role| !role.is_unique() || Role::from_name(name) != Some(role)));
    roles.insert(bone.to_owned(), role.map_or(NO_ROLE, Role::name).to_owned());
    let report = refit(&mut next)?;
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
    merge(document, &edits, same_build, &mut report)?;
    Ok(report)
}

//! Seeing and correcting the roles of the rig, or of a clip file. `file` is that clip file, and `None` is the rig.

use super::reimport::{Report, refit};
use crate::model::anatomy::{Anatomy, Corrections, NO_ROLE, Placement, Role, guess_placement};
use crate::model::error::{ensure, unknown};
use crate::model::paths::absolute;
use crate::model::role_map::{RoleMap, entry_for, parse_role};
use crate::{Document, Error};
use itertools::Itertools;
use std::path::Path;
use std::sync::Arc;
use tonus_core::Skeleton;
use tonus_formats::Rig;

/// A skeleton whose roles are looked at.
pub struct Subject {
    /// As its file declares it.
    pub rig: Arc<Rig>,
    pub placement: Placement,
    pub anatomy: Anatomy,
    pub corrections: Corrections,
    /// For a clip file, the name under which the project keeps them.
    entry: Option<String>,
}

impl Subject {
    pub fn of(Document { project, library }: &Document, file: Option<&Path>) -> Result<Self, Error> {
        let Some(file) = file else {
            let anatomy = Anatomy { roles: library.roles.clone(), doubts: library.doubts.clone() };
            let (rig, corrections) = (library.source.rig.clone(), project.roles.clone());
            return Ok(Self { rig, placement: project.placement, anatomy, corrections, entry: None });
        };
        let (path, sources) = (absolute(file), &library.clip_sources);
        let source =
            sources.iter().find(|it| it.path == path || it.path.file_name() == Some(file.as_os_str()));
        let known = sources.iter().map(|it| it.path.file_name().unwrap_or_default().display());
        let source = source.ok_or_else(|| unknown("clip file", &file.to_string_lossy(), known))?;
        let entry = entry_for(&project.clip_roles, source, sources);
        let corrections = entry.map(|(_, roles)| roles.clone()).unwrap_or_default();
        let anatomy = Anatomy::of(&source.rig, &corrections);
        let placement = guess_placement(&source.rig, &anatomy.roles).placement;
        let own_name = || source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let entry = Some(entry.map_or_else(own_name, |(name, _)| name.clone()));
        Ok(Self { rig: source.rig.clone(), placement, anatomy, corrections, entry })
    }

    pub fn map(&self) -> RoleMap {
        RoleMap::of(&self.rig.skeleton, &self.anatomy.roles, &self.corrections)
    }
}

/// Gives a bone of the rig a role, or none.
pub fn correct_role(document: &mut Document, bone: &str, role: Option<Role>) -> Result<Report, Error> {
    correct(document, None, &[(bone.to_owned(), role)])
}

/// Gives each bone its role, or none, and takes that role from any bone that had it. The ragdoll is fitted again,
/// or the clips are retargeted. On an error the document is as it was.
pub fn correct(
    document: &mut Document,
    file: Option<&Path>,
    changes: &[(String, Option<Role>)],
) -> Result<Report, Error> {
    let subject = Subject::of(document, file)?;
    let twice = changes
        .iter()
        .filter_map(|(_, role)| role.filter(|role| role.is_unique()))
        .map(Role::name)
        .duplicates()
        .next();
    ensure(twice.is_none(), twice.unwrap_or_default(), "only one bone can have this role. Give it once")?;
    let mut roles = subject.corrections.clone();
    let skeleton = &subject.rig.skeleton;
    for (bone, role) in changes {
        skeleton.find(bone).ok_or_else(|| unknown("bone", bone, skeleton.names()))?;
        roles.retain(|_, name| {
            role.is_none_or(|role| !role.is_unique() || Role::from_name(name) != Some(role))
        });
        roles.insert(bone.clone(), role.map_or(NO_ROLE, Role::name).to_owned());
    }
    replace(document, subject.entry, roles)
}

/// Drops every correction, so that the roles are guessed again.
pub fn forget(document: &mut Document, file: Option<&Path>) -> Result<Report, Error> {
    let subject = Subject::of(document, file)?;
    replace(document, subject.entry, Corrections::new())
}

/// Takes the roles of a saved mapping.
pub fn apply(document: &mut Document, file: Option<&Path>, map_file: &Path) -> Result<Report, Error> {
    let subject = Subject::of(document, file)?;
    let skeleton = &subject.rig.skeleton;
    let (roles, missing) = read_for(map_file, skeleton)?;
    let changes = roles.into_iter().map(|(bone, role)| Ok((bone, parse_role(&role)?)));
    let mut report = correct(document, file, &changes.collect::<Result<Vec<_>, Error>>()?)?;
    report.notes.extend(missing);
    Ok(report)
}

/// A mapping's roles for the bones that a skeleton has, under any namespace, and a sentence on those that it lacks.
pub fn read_for(map_file: &Path, skeleton: &Skeleton) -> Result<(Corrections, Option<String>), Error> {
    fn bare(name: &str) -> &str {
        name.rsplit([':', '|']).next().unwrap_or(name)
    }
    let (mut roles, mut missing) = (Corrections::new(), Vec::new());
    for (bone, role) in RoleMap::read(map_file)?.roles {
        let own =
            skeleton.find(&bone).or_else(|| skeleton.names().iter().position(|it| bare(it) == bare(&bone)));
        match own {
            Some(own) => drop(roles.insert(skeleton.names()[own].clone(), role)),
            None => missing.push(bone),
        }
    }
    let reason =
        "it names none of this skeleton's bones. Choose a mapping that was saved from the same skeleton";
    ensure(!roles.is_empty(), &map_file.display().to_string(), reason)?;
    let listed = || crate::model::names::listed(&missing, 6);
    Ok((
        roles,
        (!missing.is_empty()).then(|| format!("The mapping names bones that are not here: {}.", listed())),
    ))
}

fn replace(document: &mut Document, entry: Option<String>, roles: Corrections) -> Result<Report, Error> {
    let mut next = document.clone();
    let report = if let Some(name) = entry {
        let all = &mut next.project.clip_roles;
        all.insert(name, roles);
        all.retain(|_, roles| !roles.is_empty());
        next.rebuild_library();
        super::clips::follow_names(&mut next, &document.library);
        Report::default()
    } else {
        // A size and axes that were guessed from wrong roles are guessed again, unless the user has set them.
        let (project, rig) = (&mut next.project, &document.library.source.rig);
        if project.placement == project.fitted.guess {
            project.placement = guess_placement(rig, &Anatomy::of(rig, &roles).roles).placement;
            project.fitted.guess = project.placement;
        }
        project.roles = roles;
        refit(&mut next)?
    };
    *document = next;
    Ok(report)
}

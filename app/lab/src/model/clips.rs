//! The clips of a project, ready to play on its rig.
//!
//! [`gather`] names the takes of the rig's file and of each clip file, carries the latter over to the rig, and
//! applies the user's [`ClipSettings`].

mod faces;
mod keys;
mod motion;
mod naming;
mod retarget;
mod settings;
mod travel;

#[cfg(test)]
mod tests;

pub use motion::{Motion, Origin};
pub(crate) use retarget::rest_from_t_pose;
pub use settings::{ClipSettings, RootMotion};
pub(crate) use travel::{Travel, turn_about};

use super::anatomy::{Anatomy, Placement, Role};
use super::cast::Cast;
use super::role_map::{ClipRoles, entry_for};
use super::source::Source;
use itertools::{Itertools, izip};
use retarget::{Actor, Retargeter};
use std::collections::BTreeMap;
use std::path::Path;
use tonus_core::Clip;
use tonus_formats::Rig;

/// The rig's own clips, then those of the clip files, and what to tell the user about them.
///
/// `rig` is as its file declares it, and `placement` is what stands it up.
pub fn gather(
    rig: &Rig,
    placement: Placement,
    roles: &[Option<Role>],
    files: &[Source],
    clip_roles: &ClipRoles,
    settings: &BTreeMap<String, ClipSettings>,
) -> (Vec<Motion>, Vec<String>) {
    let actor = Actor::new(rig, roles, placement);
    let own_file = rig.files.first().map_or(Path::new("clip"), |path| path);
    let mut takes: Vec<(Clip, Origin, &Rig)> =
        shown(rig, true).map(|clip| (clip.clone(), Origin::of(own_file, rig, clip), rig)).collect();
    let own = takes.len();
    let mut report = Vec::new();
    let casts = files.iter().map(|file| performers(&file.rig)).collect_vec();
    let retargeter = Retargeter::new(&actor);
    for (file, cast) in files.iter().zip(&casts) {
        let name = file.path.file_name().unwrap_or_default().display();
        if file.rig.meshes.is_empty() {
            report.extend(file.rig.warnings.iter().map(|warning| format!("{name}: {warning}")));
        }
        if shown(&file.rig, false).next().is_none() {
            report.push(format!("{name} has no clips. Export it with its animation."));
        }
        let first = takes.len();
        for source in cast.iter().chain(cast.is_empty().then_some(&*file.rig)) {
            let clips: Vec<&Clip> = shown(source, false).collect();
            if clips.is_empty() {
                continue;
            }
            let corrections = entry_for(clip_roles, file, files).map(|entry| entry.1.clone());
            let anatomy = Anatomy::of(source, &corrections.unwrap_or_default());
            let Some(retarget) = retargeter.plan(source, &anatomy.roles) else {
                report.push(format!(
                    "{name} is left out: its bones match the rig's neither by name nor by role. Correct its roles or \
                     the rig's, or export the clip from the same skeleton."
                ));
                continue;
            };
            let doubts = anatomy.warning().filter(|_| retarget.is_by_role());
            report.extend(
                retarget.report().into_iter().chain(doubts).map(|report| format!("{name}: {report}")),
            );
            takes.extend(
                clips.iter().map(|clip| (retarget.apply(clip), Origin::of(&file.path, source, clip), source)),
            );
        }
        takes[first..].sort_by_key(|(_, origin, _)| origin.index);
    }
    let listed = takes.iter().map(|(clip, origin, _)| (clip.name(), origin.file.as_path())).collect();
    let names = naming::names(listed, own, settings);
    let shown_names = naming::renamed(&names, settings);
    let motions = izip!(takes, names, shown_names).map(|((clip, origin, source), key, name)| {
        let settings = settings.get(&key).cloned().unwrap_or_default();
        let faces = faces::Faces::new(source, origin.index, rig);
        Motion::new(name, clip, Origin { name: key, ..origin }, faces, &settings, &actor)
    });
    (motions.collect(), report)
}

/// A rig for each character of a clip file that has several. A take stays only with the one that it keys most.
fn performers(rig: &Rig) -> Vec<Rig> {
    let cast = Cast::of(rig);
    let mut parts: Vec<Rig> = (0..cast.0.len()).filter_map(|character| cast.rig_of(rig, character)).collect();
    for take in 0..rig.clips.len() {
        let keys = |part: &Rig| {
            part.clips[take].tracks().iter().map(|it| keys::times(&it.keys).0.len()).sum::<usize>()
        };
        let lead = parts.iter().position_min_by_key(|part| usize::MAX - keys(part));
        for (_, part) in parts.iter_mut().enumerate().filter(|(index, _)| Some(*index) != lead) {
            part.clips[take] = Clip::new(rig.clips[take].name(), 0.0, Vec::new());
        }
    }
    parts
}

/// A file's takes without the empty ones: those that key nothing, and the still, nameless take of the rest pose that
/// exporters add. A clip file's only take is a pose that the user wants, even if it is that file's rest pose.
fn shown(rig: &Rig, is_own: bool) -> impl Iterator<Item = &Clip> {
    let keyed = rig.clips.iter().filter(|clip| !clip.tracks().is_empty());
    let is_only_take = !is_own && keyed.clone().count() == 1;
    keyed.filter(move |clip| {
        is_only_take || !naming::is_generic(clip.name()) || !keys::holds_rest(clip, &rig.skeleton)
    })
}

//! The clips of a project, ready to play on its rig.
//!
//! [`gather`] names the takes of the rig's file and of each clip file, carries the latter over to the rig, and
//! applies the user's [`ClipSettings`].

mod keys;
mod motion;
mod naming;
mod retarget;
mod settings;
mod travel;

#[cfg(test)]
mod tests;

pub use motion::{Motion, Origin};
pub(crate) use retarget::{bend_knee, rest_from_t_pose};
pub use settings::{ClipSettings, RootMotion};
pub(crate) use travel::Travel;

use super::anatomy::{Placement, Role};
use super::source::Source;
use itertools::izip;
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
    settings: &BTreeMap<String, ClipSettings>,
) -> (Vec<Motion>, Vec<String>) {
    let actor = Actor::new(rig, roles, placement);
    let own_file = rig.files.first().map_or(Path::new("clip"), |path| path);
    let mut takes: Vec<(Clip, Origin)> =
        shown(rig, true).map(|clip| (clip.clone(), Origin::of(own_file, rig, clip))).collect();
    let own = takes.len();
    let mut report = Vec::new();
    let retargeter = Retargeter::new(&actor);
    for file in files {
        let name = file.path.file_name().unwrap_or_default().display();
        let clips: Vec<&Clip> = shown(&file.rig, false).collect();
        if file.rig.meshes.is_empty() {
            report.extend(file.rig.warnings.iter().map(|warning| format!("{name}: {warning}")));
        }
        if clips.is_empty() {
            report.push(format!("{name} has no clips. Export it with its animation."));
        } else if let Some(retarget) = retargeter.plan(&file.rig) {
            report.extend(retarget.report().map(|report| format!("{name}: {report}")));
            let origin = |clip| Origin::of(&file.path, &file.rig, clip);
            takes.extend(clips.iter().map(|clip| (retarget.apply(clip), origin(clip))));
        } else {
            report.push(format!(
                "{name} is left out: its bones match the rig's neither by name nor by role. Correct the rig's roles, \
                 or export the clip from the same skeleton."
            ));
        }
    }
    let names =
        naming::names(takes.iter().map(|(clip, origin)| (clip.name(), origin.file.as_path())).collect(), own);
    let shown_names = naming::renamed(&names, settings);
    let motions = izip!(takes, names, shown_names).map(|((clip, origin), key, name)| {
        let settings = settings.get(&key).cloned().unwrap_or_default();
        Motion::new(name, clip, Origin { name: key, ..origin }, &settings, &actor)
    });
    (motions.collect(), report)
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

//! Tuning files, and the rigs that are made of them and Godot's skeletons. Characters share both.

mod rest;

use crate::convert::{is_same_scale, to_tonus};
use crate::playing::Mixers;
use godot::classes::{FileAccess, Os, ProjectSettings, ResourceUid, Skeleton3D};
use godot::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;
use tonus_core::{Bone, Tuning, Watcher};
use tonus_play::Rig;

struct File {
    /// The last that could be read, or why none could.
    tuning: Result<Tuning, String>,
    /// While the game runs from the project's own folder.
    watcher: Option<Watcher>,
    /// It counts the tunings that the file has held.
    version: u32,
    rigs: Vec<(Vec<Bone>, Arc<Rig>)>,
}

#[derive(Default)]
pub struct Rigs(HashMap<GString, File>);

pub fn path_of(tuning: &GString) -> GString {
    ResourceUid::ensure_path(tuning)
}

impl File {
    fn open(path: &GString) -> Self {
        let on_disk = ProjectSettings::singleton().globalize_path(path).to_string();
        let watcher = Os::singleton().has_feature("editor").then(|| Watcher::open(on_disk).ok()).flatten();
        let tuning = watcher.as_ref().map_or_else(|| read(path), |(_, tuning)| Ok(tuning.clone()));
        Self { tuning, watcher: watcher.map(|it| it.0), version: 0, rigs: Vec::new() }
    }
}

fn read(path: &GString) -> Result<Tuning, String> {
    if path.is_empty() {
        return Err(
            "it has no tuning. Export one from Tonus into this project, and choose it as Tuning".into()
        );
    }
    if !FileAccess::file_exists(path) {
        return Err(format!("{path} does not exist. Export the tuning to that path"));
    }
    let bytes = FileAccess::get_file_as_bytes(path);
    let text = str::from_utf8(bytes.as_slice());
    let text = text.map_err(|_| format!("{path}: it is not UTF-8 text. Export the tuning again"))?;
    Tuning::from_json(text).map_err(|error| format!("{path}: {error}"))
}

impl Rigs {
    fn file(&mut self, path: &GString) -> &mut File {
        self.0.entry(path.clone()).or_insert_with(|| File::open(&path_of(path)))
    }

    /// Notices the files that have changed.
    pub fn poll(&mut self) {
        for file in self.0.values_mut() {
            match file.watcher.as_mut().and_then(Watcher::poll) {
                Some(Ok(tuning)) => {
                    (file.tuning, file.version, file.rigs) = (Ok(tuning), file.version + 1, Vec::new())
                }
                Some(Err(error)) => godot_warn!("Tonus: the last good tuning stays in force. {error}"),
                None => {}
            }
        }
    }

    pub fn version(&mut self, path: &GString) -> u32 {
        self.file(path).version
    }

    pub fn rig(&mut self, path: &GString, skeleton: &Gd<Skeleton3D>) -> Result<Arc<Rig>, String> {
        let File { tuning, rigs, .. } = self.file(path);
        let (tuning, scale) = (tuning.clone()?, to_tonus(skeleton.get_global_transform()).scale);
        let own = rest::in_godot(skeleton);
        if let Some((_, rig)) =
            rigs.iter().find(|(known, rig)| *known == own && is_same_scale(rig.scale(), scale))
        {
            return Ok(Arc::clone(rig));
        }
        let (bones, mixers) = (rest::nearest_to(&tuning, skeleton, scale), Mixers::of(skeleton, &tuning));
        let clips =
            Vec::from_iter(tuning.layer_clips().filter_map(|name| mixers.sample(name, skeleton, &bones)));
        let rig = Rig::new(&tuning, &bones, scale, &clips)
            .map_err(|error| format!("{}: {error}", path_of(path)))?;
        Ok(Arc::clone(&rigs.push_mut((own, Arc::new(rig))).1))
    }
}

/// All that will not play as it did in the editor.
pub fn warnings(rig: &Rig, skeleton: &Gd<Skeleton3D>) -> Vec<String> {
    let mixers = Mixers::of(skeleton, rig.tuning());
    let absent = Vec::from_iter(rig.tuning().clips().filter(|name| mixers.find(name).is_none()));
    let clips = (!absent.is_empty()).then(|| {
        format!(
            "the tuning has rules or keys for clips that no AnimationPlayer here has: {}",
            absent.join(", ")
        )
    });
    let meshes = rig.cloths().iter().filter_map(|cloth| cloth.mesh());
    let meshes = meshes
        .map(|mesh| format!("the add-on cannot move a modelled mesh as cloth, so \"{mesh}\" stays skinned"));
    rig.notes().iter().cloned().chain(clips).chain(meshes).collect()
}

//! A project together with its loaded source files: what the editor and every command work on.

pub mod library;

use super::source::Source;
use crate::{Error, Project};
use library::{Choices, Library};
use std::path::PathBuf;
use std::sync::Arc;
use tonus_core::Tuning;

/// Cheap to clone: the source files are shared.
#[derive(Debug, Clone)]
pub struct Document {
    pub project: Project,
    /// Call [`rebuild_library`](Self::rebuild_library) after changing the project's placement, roles or clips.
    pub library: Arc<Library>,
}

impl Document {
    /// Applies the project's placement, roles and clip settings to the files that are already loaded.
    pub fn rebuild_library(&mut self) {
        let Library { source, clip_sources, carriers, .. } = &*self.library;
        let library = Library::new(source.clone(), clip_sources.clone(), &Choices::of(&self.project));
        self.library = Arc::new(Library { carriers: carriers.clone(), ..library });
    }

    /// The rig, the clip files and the carriers' rigs.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        let carriers = self.library.carriers.values().map(|carrier| &carrier.library.source);
        std::iter::once(&self.library.source).chain(&self.library.clip_sources).chain(carriers)
    }

    /// Every file that the project, its rigs and its carriers name, whether or not Tonus reads it.
    pub(crate) fn referred_files(&self) -> Vec<PathBuf> {
        let on_disk = self.sources().filter(|source| source.unsaved.is_none());
        let of_rigs = on_disk.flat_map(|it| it.rig.files.iter().chain(&it.rig.links));
        let mut files: Vec<PathBuf> = of_rigs.cloned().collect();
        // A built-in sample's rig has only a name.
        files.extend(self.project.clone().paths_mut().filter(|it| it.is_absolute()).map(|it| it.clone()));
        files.extend(self.library.carriers.values().flat_map(Self::referred_files));
        files
    }

    /// The tuning as a game gets it.
    pub fn tuning(&self) -> Result<Tuning, Error> {
        Ok(self.library.complete(self.project.tuning.clone())?)
    }
}

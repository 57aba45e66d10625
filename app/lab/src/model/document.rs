//! A project together with its loaded source files: what the editor and every command work on.

pub mod library;

use super::error::invalid;
use super::models::Model;
use super::source::Source;
use crate::{Error, Project};
use library::{Choices, Library};
use std::path::{Path, PathBuf};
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
        let Library { source, clip_sources, others, unread, models, .. } = &*self.library;
        let library = Library::new(source.clone(), clip_sources.clone(), &Choices::of(&self.project));
        self.library = Arc::new(Library {
            others: others.clone(),
            unread: unread.clone(),
            models: models.clone(),
            ..library
        });
    }

    /// The rig, the clip files and the other characters' rigs.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        let others = self.library.others.values().map(|other| &other.library.source);
        std::iter::once(&self.library.source).chain(&self.library.clip_sources).chain(others)
    }

    /// Every file that the project, its rigs and its other characters name, whether or not Tonus reads it.
    pub(crate) fn referred_files(&self) -> Vec<PathBuf> {
        let on_disk = self.sources().filter(|source| source.unsaved.is_none());
        let of_rigs = on_disk.flat_map(|it| it.rig.files.iter().chain(&it.rig.links));
        let mut files: Vec<PathBuf> = of_rigs.cloned().collect();
        // A built-in sample's rig has only a name.
        files.extend(self.project.clone().paths_mut().filter(|it| it.is_absolute()).map(|it| it.clone()));
        files.extend(self.library.others.values().flat_map(Self::referred_files));
        for model in self.project.model_files().filter_map(|file| self.model(file).ok()) {
            files.extend(model.rig.files.iter().chain(&model.rig.links).cloned());
        }
        files
    }

    /// The files whose change calls for a reload.
    pub fn watched_files(&self) -> Vec<PathBuf> {
        let on_disk = self.sources().filter(|source| source.unsaved.is_none());
        let mut files: Vec<PathBuf> = on_disk
            .flat_map(|source| &source.rig.files)
            .chain(self.project.character_files())
            .cloned()
            .collect();
        for file in self.project.model_files() {
            files.extend(
                self.library
                    .models
                    .known(file)
                    .map_or_else(|| vec![file.clone()], |model| model.rig.files.clone()),
            );
        }
        files
    }

    /// A level's, a prop's or a weapon's file. The first call reads it, which can take seconds.
    pub fn model(&self, file: &Path) -> Result<Arc<Model>, Error> {
        Ok(self.library.models.get(file, self.project.encodings.of(file))?)
    }

    /// The project of one of a scenario's other characters. With no file, that is this one.
    pub fn other(&self, file: Option<&Path>) -> Result<&Self, tonus_core::Error> {
        let Some(file) = file else { return Ok(self) };
        self.library.others.get(file).ok_or_else(|| match self.library.unread.get(file) {
            Some(reason) => invalid("another character", reason.clone()),
            None => invalid(
                file.display().to_string(),
                "this character is not loaded. Save the project and open it again",
            ),
        })
    }

    /// The tuning as a game gets it.
    pub fn tuning(&self) -> Result<Tuning, Error> {
        Ok(self.library.complete(self.project.tuning.clone())?)
    }
}

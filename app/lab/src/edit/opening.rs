//! Opens a project with its source files, or makes a new one from a rig.

use super::fitting::fit_library;
use super::reimport;
use crate::model::anatomy::{Corrections, find_roles, guess_placement};
use crate::model::document::library::Choices;
use crate::model::fit_record::FitRecord;
use crate::model::project::Encodings;
use crate::model::source::{Casting, Source};
use crate::model::{behaviours, profiles};
use crate::{Document, Error, Library, Project};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonus_core::authoring::TuningFile;

impl Document {
    /// Opens a project, or makes a new one from a rig.
    pub fn open(file: &Path) -> Result<Self, Error> {
        Self::open_as(file, &Encodings::default())
    }

    /// The same, with encodings that the user has `named` for its files. The project keeps them.
    pub fn open_as(file: &Path, named: &Encodings) -> Result<Self, Error> {
        if Project::is_project(file) {
            Self::from_project(Project::read_as(file, named)?, file)
        } else {
            Self::from_files(file, &[], named)
        }
    }

    /// Loads the source files of the project that was read from `file`.
    pub fn from_project(project: Project, file: &Path) -> Result<Self, Error> {
        let mut document = Self::without_carriers(project, file)?;
        let carriers = document.project.scenarios.iter().filter_map(|scenario| scenario.carrier.as_ref());
        for carrier in carriers.map(|carrier| carrier.file.clone()).collect::<Vec<_>>() {
            document.load_carrier(&carrier).map_err(|error| match error {
                Error::File(source) => Error::Source { project: file.to_owned(), source },
                other => other,
            })?;
        }
        Ok(document)
    }

    /// Loads a project or rig for a scenario to name as its carrier. That one's own carriers are left out, so
    /// projects may ride each other.
    pub fn load_carrier(&mut self, file: &Path) -> Result<(), Error> {
        if !self.library.carriers.contains_key(file) {
            let carrier = if Project::is_project(file) {
                Self::without_carriers(Project::read_as(file, &self.project.encodings)?, file)?
            } else {
                Self::from_files(file, &[], &self.project.encodings)?
            };
            Arc::make_mut(&mut self.library).carriers.insert(file.to_owned(), carrier);
        }
        Ok(())
    }

    fn without_carriers(project: Project, file: &Path) -> Result<Self, Error> {
        let unread = |source| Error::Source { project: file.to_owned(), source };
        let load = |path: &PathBuf| Source::load(path, project.encodings.of(path)).map_err(unread);
        let clip_sources = project.clip_files.iter().map(load).collect::<Result<_, _>>()?;
        let source =
            Source::load_character(&project.rig, project.encodings.of(&project.rig), project.casting());
        let library = Arc::new(Library::new(source.map_err(unread)?, clip_sources, &Choices::of(&project)));
        let mut document = Self { project, library };
        let changes = reimport::catch_up(&mut document)?.sentences();
        if !changes.is_empty() {
            let lead = "The rig or its roles have changed since the project was saved.".to_owned();
            Arc::make_mut(&mut document.library).warnings.extend([lead].into_iter().chain(changes));
        }
        Ok(document)
    }

    /// A new project with a fitted ragdoll and the stock profiles.
    pub fn from_files(rig: &Path, clip_files: &[PathBuf], named: &Encodings) -> Result<Self, Error> {
        Self::from_character(rig, Casting::Lead, Corrections::new(), clip_files, named)
    }

    /// The same, of a chosen character whose roles are known.
    pub fn from_character(
        rig: &Path,
        casting: Casting,
        roles: Corrections,
        clip_files: &[PathBuf],
        named: &Encodings,
    ) -> Result<Self, Error> {
        let source = Source::load_character(rig, named.of(rig), casting)?;
        if let Casting::Named(name) = casting
            && source.character.as_deref() != Some(name)
        {
            let place = rig.display().to_string();
            crate::model::error::ensure(
                !source.characters.is_empty(),
                &place,
                "it has only one character. Leave out --character",
            )?;
            let source = crate::model::error::unknown("character", name, &source.characters);
            return Err(Error::Project { file: rig.to_owned(), source });
        }
        // A project that has the file already still opens, with a warning.
        if let Some(extension) = source.rig.unhonoured.first() {
            return Err(tonus_formats::Fault::Extension(extension.clone()).of(rig).into());
        }
        let clip_files = crate::edit::clips::clip_files(clip_files)?;
        let clip_sources =
            clip_files.iter().map(|path| Source::load(path, named.of(path))).collect::<Result<_, _>>()?;
        let mut document = Self::with_roles(source, clip_sources, roles)?;
        document.project.encodings = named.clone();
        Ok(document)
    }

    /// A new project from files that are already loaded.
    pub fn from_sources(source: Source, clip_sources: Vec<Source>) -> Result<Self, Error> {
        Self::with_roles(source, clip_sources, Corrections::new())
    }

    fn with_roles(source: Source, clip_sources: Vec<Source>, roles: Corrections) -> Result<Self, Error> {
        let guess = guess_placement(&source.rig, &find_roles(&source.rig, &roles));
        let (rig, character, placement) = (source.path.clone(), source.character.clone(), guess.placement);
        let clip_files = clip_sources.iter().map(|source| source.path.clone()).collect();
        let choices = Choices { placement, roles: roles.clone(), ..Choices::default() };
        let mut library = Library::new(source, clip_sources, &choices);
        library.warnings.extend(guess.notes);
        let mut tuning = TuningFile::new(fit_library(&library, &library.roles)?);
        profiles::add_stock(&mut tuning);
        behaviours::add_stock(&mut tuning, &library);
        let mut project = Project {
            rig,
            character,
            placement,
            roles,
            clip_files,
            encodings: Encodings::default(),
            clip_roles: BTreeMap::new(),
            clips: BTreeMap::new(),
            scenarios: Vec::new(),
            groups: BTreeMap::new(),
            locks: Default::default(),
            dismissed: Vec::new(),
            tuning,
            fitted: FitRecord::default(),
        };
        project.fitted = FitRecord::new(&project, &library);
        // After the record, so that a later fit keeps these bodies as it keeps those added by hand.
        let springs = crate::edit::chain::add_springs(&mut project.tuning, &library);
        library.warnings.extend(springs);
        Ok(Self { project, library: Arc::new(library) })
    }
}

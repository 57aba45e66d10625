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
        let mut document = Self::without_others(project, file)?;
        let carriers = document.project.scenarios.iter().filter_map(|scenario| scenario.carrier.as_ref());
        for carrier in carriers.map(|carrier| carrier.file.clone()).collect::<Vec<_>>() {
            document.load_other(&carrier).map_err(|error| match error {
                Error::File(source) => Error::Source { project: file.to_owned(), source },
                other => other,
            })?;
        }
        document.load_guests();
        Ok(document)
    }

    /// Loads a project or rig for a scenario to name as its carrier or as another character. That one's own others are
    /// left out, so projects may name each other.
    pub fn load_other(&mut self, file: &Path) -> Result<(), Error> {
        if !self.library.others.contains_key(file) {
            let other = if Project::is_project(file) {
                Self::without_others(Project::read_as(file, &self.project.encodings)?, file)?
            } else {
                Self::from_files(file, &[], &self.project.encodings)?
            };
            Arc::make_mut(&mut self.library).others.insert(file.to_owned(), other);
        }
        Ok(())
    }

    /// Reads the scenarios' other characters afresh. A file of theirs, or of a model, that is missing or broken only
    /// stops the scenarios that need it, and is a warning here.
    pub(super) fn load_guests(&mut self) {
        let files: Vec<PathBuf> = self.project.character_files().cloned().collect();
        let mut unread = BTreeMap::new();
        for file in files {
            Arc::make_mut(&mut self.library).others.remove(&file);
            unread.extend(self.load_other(&file).err().map(|error| (file, error.to_string())));
        }
        let needs_reading =
            |file: &&PathBuf| !file.is_file() || self.project.equipment_files.values().any(|it| it == *file);
        let lost = self.project.model_files().filter(needs_reading).filter_map(|file| self.model(file).err());
        let warnings: Vec<String> = unread
            .values()
            .cloned()
            .chain(lost.map(|error| error.to_string()))
            .map(|it| format!("{it}."))
            .collect();
        if !warnings.is_empty() || !self.library.unread.is_empty() {
            let library = Arc::make_mut(&mut self.library);
            library.warnings.extend(warnings);
            library.unread = unread;
        }
    }

    fn without_others(project: Project, file: &Path) -> Result<Self, Error> {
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
        tuning.equipment = super::equipment::find(&library, &tuning.ragdoll)?;
        let mut project = Project {
            rig,
            character,
            placement,
            roles,
            clip_files,
            encodings: Encodings::default(),
            clip_roles: BTreeMap::new(),
            clips: BTreeMap::new(),
            meshes: BTreeMap::new(),
            equipment_files: BTreeMap::new(),
            scenarios: Vec::new(),
            groups: BTreeMap::new(),
            locks: Default::default(),
            dismissed: Vec::new(),
            engine: None,
            tuning,
            fitted: FitRecord::default(),
        };
        project.fitted = FitRecord::new(&project, &library);
        // After the record, so that a later fit keeps these bodies as it keeps those added by hand.
        let strands = crate::edit::chain::add_strands(&mut project.tuning, &library);
        library.warnings.extend(strands);
        Ok(Self { project, library: Arc::new(library) })
    }
}

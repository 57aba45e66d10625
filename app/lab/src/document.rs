//! A project together with its loaded source files: what the editor and every command work on.

use crate::anatomy::{find_roles, fit_ragdoll, guess_placement};
use crate::library::{Choices, Library, Source};
use crate::project::{Project, absolute};
use crate::reimport::{self, FitRecord};
use crate::{Error, profiles, save};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonus_core::Tuning;
use tonus_core::authoring::TuningFile;

/// Cheap to clone: the source files are shared.
#[derive(Debug, Clone)]
pub struct Document {
    pub project: Project,
    /// Call [`rebuild_library`](Self::rebuild_library) after changing the project's placement, roles or clips.
    pub library: Arc<Library>,
}

impl Document {
    /// Opens a project, or makes a new one from a rig.
    pub fn open(file: &Path) -> Result<Self, Error> {
        if Project::is_project(file) {
            Self::from_project(Project::read(file)?, file)
        } else {
            Self::from_files(file, &[])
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
                Self::without_carriers(Project::read(file)?, file)?
            } else {
                Self::from_files(file, &[])?
            };
            Arc::make_mut(&mut self.library).carriers.insert(file.to_owned(), carrier);
        }
        Ok(())
    }

    fn without_carriers(project: Project, file: &Path) -> Result<Self, Error> {
        let load = |path: &PathBuf| {
            Source::load(path).map_err(|source| Error::Source { project: file.to_owned(), source })
        };
        let clip_sources = project.clip_files.iter().map(load).collect::<Result<_, _>>()?;
        let library = Arc::new(Library::new(load(&project.rig)?, clip_sources, choices(&project)));
        let mut document = Self { project, library };
        let changes = reimport::catch_up(&mut document)?.sentences();
        if !changes.is_empty() {
            let lead = "The rig or its roles have changed since the project was saved.".to_owned();
            Arc::make_mut(&mut document.library).warnings.extend([lead].into_iter().chain(changes));
        }
        Ok(document)
    }

    /// A new project with a fitted ragdoll and the stock profiles.
    pub fn from_files(rig: &Path, clip_files: &[PathBuf]) -> Result<Self, Error> {
        let source = Source::load(rig)?;
        Self::from_sources(
            source,
            crate::clips::clip_files(clip_files)?
                .iter()
                .map(|path| Source::load(path))
                .collect::<Result<_, _>>()?,
        )
    }

    /// The same, from files that are already loaded.
    pub fn from_sources(source: Source, clip_sources: Vec<Source>) -> Result<Self, Error> {
        let (roles, clips) = (BTreeMap::new(), BTreeMap::new());
        let guess = guess_placement(&source.rig, &find_roles(&source.rig, &roles));
        let (rig, placement) = (source.path.clone(), guess.placement);
        let clip_files = clip_sources.iter().map(|source| source.path.clone()).collect();
        let mut library =
            Library::new(source, clip_sources, Choices { placement, roles: &roles, clips: &clips });
        library.warnings.extend(guess.notes);
        let ragdoll = fit_ragdoll(&library.rig, &library.roles)
            .map_err(|source| Error::Fit { file: rig.clone(), source })?;
        let mut tuning = TuningFile::new(ragdoll);
        profiles::add_stock(&mut tuning);
        let (scenarios, groups, fitted) = (Vec::new(), BTreeMap::new(), FitRecord::default());
        let locks = crate::tune::Locks::default();
        let mut project =
            Project { rig, placement, roles, clip_files, clips, scenarios, groups, locks, tuning, fitted };
        project.fitted = FitRecord::new(&project, &library);
        // After the record, so that a later fit keeps these bodies as it keeps those added by hand.
        let springs = crate::chain::add_springs(&mut project.tuning, &library);
        library.warnings.extend(springs);
        Ok(Self { project, library: Arc::new(library) })
    }

    /// Applies the project's placement, roles and clip settings to the files that are already loaded.
    pub fn rebuild_library(&mut self) {
        let Library { source, clip_sources, carriers, .. } = &*self.library;
        let library = Library::new(source.clone(), clip_sources.clone(), choices(&self.project));
        self.library = Arc::new(Library { carriers: carriers.clone(), ..library });
    }

    /// The rig, the clip files and the carriers' rigs.
    fn sources(&self) -> impl Iterator<Item = &Source> {
        let carriers = self.library.carriers.values().map(|carrier| &carrier.library.source);
        std::iter::once(&self.library.source).chain(&self.library.clip_sources).chain(carriers)
    }

    /// Saves the project. A built-in sample's rig is written beside it, and never over a different file.
    pub fn save(&self, file: &Path) -> Result<(), Error> {
        let mut project = self.project.clone();
        for path in project.paths_mut() {
            if let Some(Source { unsaved: Some(bytes), .. }) =
                self.sources().find(|source| source.path == *path)
            {
                *path = write_beside(file, path, bytes)?;
            }
        }
        self.refuse_source(file)?;
        project.write(file)
    }

    /// The tuning as a game gets it.
    pub fn tuning(&self) -> Result<Tuning, Error> {
        Ok(self.project.tuning.clone().checked()?)
    }

    /// Writes `X.tuning.json`.
    pub fn export(&self, file: &Path) -> Result<(), Error> {
        self.refuse_overwriting(file)?;
        save::write_bytes(file, self.tuning()?.to_json().as_bytes())
    }

    /// Guards an output against a slip of the hand: it may replace no project, none of this one's source files,
    /// and no model or clip that Tonus cannot make again.
    pub fn refuse_overwriting(&self, output: &Path) -> Result<(), Error> {
        if Project::is_project(output) || output.canonicalize().is_ok_and(|file| Project::is_project(&file)) {
            return Err(refusal(output, "a name that ends in .tonus is only for a project"));
        }
        self.refuse_source(output)?;
        if tonus_formats::is_source_model(output) {
            let reason = "it holds a model or a clip that Tonus did not bake, and replacing it would lose that. \
                          Choose another name, or move that file away first";
            return Err(crate::error::invalid(output.display().to_string(), reason).into());
        }
        Ok(())
    }

    fn refuse_source(&self, output: &Path) -> Result<(), Error> {
        let Ok(target) = output.canonicalize() else { return Ok(()) };
        let files = self.sources().flat_map(|source| source.rig.files.iter().chain([&source.path]));
        let stages = self.project.scenarios.iter().filter_map(|scenario| scenario.stage.as_ref());
        let heightmaps = stages.filter_map(|stage| Some(&stage.recipe.heightmap.as_ref()?.path));
        if files.chain(heightmaps).any(|file| file.canonicalize().is_ok_and(|file| file == target)) {
            return Err(refusal(output, "it is one of the project's source files"));
        }
        Ok(())
    }
}

fn refusal(file: &Path, reason: &str) -> Error {
    crate::error::invalid(file.display().to_string(), format!("{reason}. Choose another name")).into()
}

fn choices(project: &Project) -> Choices<'_> {
    Choices { placement: project.placement, roles: &project.roles, clips: &project.clips }
}

/// Writes `bytes` into the project's folder as `name`, or as `name-2` and so on if that is another file.
pub(crate) fn write_beside(project: &Path, name: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let mut path = absolute(project).with_file_name(name);
    for copy in 2.. {
        if !path.exists() {
            save::write_bytes(&path, bytes)?;
        } else if tonus_formats::read_file(&path).ok().as_deref() != Some(bytes) {
            path.set_file_name(format!("{stem}-{copy}.glb"));
            continue;
        }
        break;
    }
    Ok(path)
}

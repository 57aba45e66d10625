//! A project together with its loaded source files: what the editor and every command work on.

use crate::anatomy::{find_roles, fit_ragdoll, guess_placement};
use crate::library::{Choices, Library, Source};
use crate::output::{Consent, Protected, Sources};
use crate::project::{Encodings, Project, resolved};
use crate::reimport::{self, FitRecord};
use crate::save::{self, Batch, OldFile};
use crate::{Error, profiles};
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
        let load = |path: &PathBuf| {
            Source::load(path, project.encodings.of(path))
                .map_err(|source| Error::Source { project: file.to_owned(), source })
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
    pub fn from_files(rig: &Path, clip_files: &[PathBuf], named: &Encodings) -> Result<Self, Error> {
        let load = |path: &Path| Source::load(path, named.of(path));
        let (source, clip_files) = (load(rig)?, crate::clips::clip_files(clip_files)?);
        let clip_sources = clip_files.iter().map(|path| load(path)).collect::<Result<_, _>>()?;
        let mut document = Self::from_sources(source, clip_sources)?;
        document.project.encodings = named.clone();
        Ok(document)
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
        let mut project = Project {
            rig,
            placement,
            roles,
            clip_files,
            encodings: Encodings::default(),
            clips,
            scenarios,
            groups,
            locks,
            dismissed: Vec::new(),
            tuning,
            fitted,
        };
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

    /// Saves the project over whatever project is there.
    pub fn save(&self, file: &Path) -> Result<(), Error> {
        self.save_over(file, OldFile::Replace, &Consent::Nothing).map(drop)
    }

    /// Saves the project, and gives its file's new [fingerprint](save::fingerprint).
    pub fn save_over(&self, file: &Path, old: OldFile, consent: &Consent) -> Result<u64, Error> {
        let mut batch = Batch::default();
        let fingerprint = self.draft(&mut batch, file, old, consent)?;
        batch.commit().map(|_| fingerprint)
    }

    /// The same, as part of a batch. A built-in sample's rig is written beside it, and never over a different file.
    pub fn draft(
        &self,
        batch: &mut Batch,
        file: &Path,
        old: OldFile,
        consent: &Consent,
    ) -> Result<u64, Error> {
        // A project may ride itself, or one that rides it, and is still saved to the file that it came from.
        let is_own_file = matches!(old, OldFile::ReplaceIfStill(_));
        if !is_own_file
            && file.exists()
            && Sources::of(self).include(&resolved(file))
            && !consent.covers(file)
        {
            return Err(Error::Protected(vec![Protected::source(file)]));
        }
        let mut project = self.project.clone();
        for path in project.paths_mut() {
            if let Some(Source { unsaved: Some(bytes), .. }) =
                self.sources().find(|source| source.path == *path)
            {
                *path = draft_beside(batch, file, path, bytes)?;
            }
        }
        let text = project.to_checked_json(file)?;
        batch.add(file, old, |out| out.write_all(text.as_bytes()))?;
        Ok(save::fingerprint_of(text.as_bytes()))
    }

    /// The tuning as a game gets it.
    pub fn tuning(&self) -> Result<Tuning, Error> {
        Ok(self.project.tuning.clone().checked()?)
    }
}

fn choices(project: &Project) -> Choices<'_> {
    Choices { placement: project.placement, roles: &project.roles, clips: &project.clips }
}

/// Drafts `bytes` in the project's folder as `name`, or as `name-2` and so on if that is another file.
fn draft_beside(batch: &mut Batch, project: &Path, name: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let mut path = resolved(project).with_file_name(name);
    for copy in 2.. {
        match batch.content_of(&path) {
            None => batch.add(&path, OldFile::Replace, |out| out.write_all(bytes))?,
            Some(content) if tonus_formats::read_file(&content).is_ok_and(|it| it == bytes) => {}
            Some(_) => {
                path.set_file_name(format!("{stem}-{copy}.glb"));
                continue;
            }
        }
        break;
    }
    Ok(path)
}

//! Loading a project, or making one from a rig. It runs off the window's thread.

use super::draft::{Draft, Orphan};
use super::encoding::Undecoded;
use super::file_name;
use crate::editor::shared::OpenProject;
use std::path::{Path, PathBuf};
use tonus_formats::{Encoding, Fault};
use tonus_lab::deliver::save::fingerprint;
use tonus_lab::model::paths::absolute;
use tonus_lab::model::project::Encodings;
use tonus_lab::{Document, Error, Project};

/// Opens again, with a file read in an encoding.
pub type Reopen = dyn FnOnce(&Path, Encoding) -> Opening + Send;

pub enum Opening {
    Done(Box<OpenProject>),
    /// To take the open project's place with no further question.
    Reloaded(Box<OpenProject>),
    Recovered(Box<OpenProject>, Draft),
    Lost(Box<Lost>),
    /// A file that could be a new rig, more clips or another character.
    Dropped(PathBuf),
    /// A file with meshes and no skeleton.
    Model(PathBuf),
    Undecoded(Undecoded, Box<Reopen>),
    Failed(String),
}

/// A project one of whose source files is not where it says.
pub struct Lost {
    project: Project,
    /// The project's own file.
    pub file: PathBuf,
    fingerprint: Option<u64>,
    pub missing: PathBuf,
}

impl From<Result<OpenProject, Error>> for Opening {
    fn from(result: Result<OpenProject, Error>) -> Self {
        result.map_or_else(|error| Self::Failed(error.to_string()), |project| Self::Done(project.into()))
    }
}

impl Opening {
    /// Opens a project or a rig. Any further paths are clips.
    pub fn of(paths: Vec<PathBuf>) -> Self {
        Self::read_as(paths, Encodings::default())
    }

    pub fn dropped(file: PathBuf) -> Self {
        let error = tonus_formats::load(&file).err();
        if is_model(&file, error.as_ref()) { Self::Model(file) } else { Self::Dropped(file) }
    }

    fn read_as(paths: Vec<PathBuf>, mut named: Encodings) -> Self {
        let opened = match &paths[..] {
            [file] if Project::is_project(file) => {
                match (fingerprint(file), Project::read_as(file, &named)) {
                    (fingerprint, Ok(project)) => return Self::of_project(project, file, fingerprint),
                    (_, Err(error)) => Err(error),
                }
            }
            [file, ..] if Project::is_project(file) => {
                return Self::Failed("Open a project by itself, and then use Add clips.".into());
            }
            [rig, clips @ ..] => Document::from_files(rig, clips, &named).and_then(OpenProject::new),
            [] => return Self::Failed("No file was given.".into()),
        };
        if is_model(&paths[0], opened.as_ref().err().and_then(Error::unread)) {
            return Self::Model(paths[0].clone());
        }
        Self::or_ask(opened, move |file, encoding| {
            named.set(file, encoding);
            Self::read_as(paths, named)
        })
    }

    /// Where a file's encoding is what failed, the question whose answer goes to `retry`. The answer is a change to
    /// the project.
    fn or_ask(
        opened: Result<OpenProject, Error>,
        retry: impl FnOnce(&Path, Encoding) -> Self + Send + 'static,
    ) -> Self {
        match Undecoded::among(opened.as_ref().err().and_then(Error::unread)) {
            Some(undecoded) => {
                Self::Undecoded(undecoded, Box::new(|file, encoding| retry(file, encoding).unsaved()))
            }
            None => opened.into(),
        }
    }

    fn unsaved(mut self) -> Self {
        if let Self::Done(project) = &mut self
            && project.file().is_some()
        {
            project.mark_unsaved();
        }
        self
    }

    pub fn reload(file: PathBuf) -> Self {
        match Self::of(vec![file]) {
            Self::Done(project) => Self::Reloaded(project),
            trouble => trouble,
        }
    }

    pub fn recover(orphan: Orphan) -> Self {
        match orphan.open() {
            Ok(project) => Self::Recovered(project.into(), orphan.draft),
            Err(error) => {
                Self::Failed(format!("{error}. The unsaved work stays in {}", orphan.draft.file().display()))
            }
        }
    }

    fn of_project(mut project: Project, file: &Path, fingerprint: Option<u64>) -> Self {
        let opened = Document::from_project(project.clone(), file)
            .and_then(|document| OpenProject::of_file(document, file, fingerprint));
        let missing = project.paths_mut().find(|path| !path.exists()).map(|path| path.clone());
        match (opened, missing) {
            (Err(_), Some(missing)) => {
                Self::Lost(Lost { project, file: file.to_owned(), fingerprint, missing }.into())
            }
            (opened, _) => {
                let own_file = file.to_owned();
                Self::or_ask(opened, move |file, encoding| {
                    project.encodings.set(file, encoding);
                    Self::of_project(project, &own_file, fingerprint)
                })
            }
        }
    }
}

impl Lost {
    pub fn question(&self) -> String {
        format!("Where is {}?", file_name(&self.missing))
    }

    /// Tries again with the missing file at `found`, and any that were lost with it in the same folder.
    pub fn found_at(mut self, found: &Path) -> Opening {
        let found = absolute(found);
        for path in self.project.paths_mut().filter(|path| !path.exists()) {
            let beside = found.with_file_name(path.file_name().unwrap_or_default());
            if *path == self.missing {
                path.clone_from(&found);
            } else if beside.exists() {
                *path = beside;
            }
        }
        Opening::of_project(self.project, &self.file, self.fingerprint).unsaved()
    }
}

/// Whether a file's format is one for motion alone.
pub fn holds_only_clips(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| ["bvh", "vrma"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether a file that gave this error as a rig can be a level.
fn is_model(file: &Path, error: Option<&tonus_formats::Error>) -> bool {
    error.is_some_and(|it| it.file == file && matches!(it.fault, Fault::NoSkeleton))
        && tonus_formats::load_model(file, Encoding::default()).is_ok()
}

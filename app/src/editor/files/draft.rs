//! Unsaved work on disk: a folder that holds a project, what it is a draft of, and a lock.
//!
//! The system frees a lock when its process ends in any way. So a draft that can be locked has lost its editor.

use crate::editor::shared::{OpenProject, Origin};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tonus_lab::deliver::save;
use tonus_lab::model::source::Source;
use tonus_lab::{Document, Error};

const LOCK: &str = "lock";
const PROJECT: &str = "draft.tonus";
/// Written last and removed first, so that a draft that has it is whole.
const ORIGIN: &str = "origin.json";

pub struct Draft {
    folder: PathBuf,
    lock: File,
}

/// A draft whose editor has ended.
pub struct Orphan {
    pub draft: Draft,
    pub origin: Origin,
    /// Since it was last written.
    pub age: Duration,
}

impl Draft {
    pub fn create(recovery: &Path) -> Result<Self, Error> {
        let create = || {
            std::fs::create_dir_all(recovery)?;
            let folder = tempfile::Builder::new().prefix("draft-").tempdir_in(recovery)?.keep();
            let lock = File::create(folder.join(LOCK))?;
            // Where files cannot be locked the work is still kept, and can be opened by hand.
            lock.try_lock().ok();
            Ok(Self { folder, lock })
        };
        create().map_err(|source| Error::Write { file: recovery.to_owned(), source })
    }

    pub fn write(&self, document: &Document, origin: &Origin) -> Result<(), Error> {
        document.save(&self.file())?;
        // A path that is not Unicode cannot be written; the draft then comes back as a project with no file.
        let text = serde_json::to_vec(origin)
            .or_else(|_| serde_json::to_vec(&Origin { file: None, ..origin.clone() }));
        save::write_bytes(&self.folder.join(ORIGIN), &text.unwrap_or_default())
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(PROJECT)
    }

    /// What cannot be removed does no harm.
    pub fn remove(self) {
        std::fs::remove_file(self.folder.join(ORIGIN)).ok();
        drop(self.lock);
        std::fs::remove_dir_all(self.folder).ok();
    }
}

impl Orphan {
    /// Oldest first. Each stays locked while it is kept, so no two editors offer the same one.
    pub fn all_in(recovery: &Path) -> Vec<Self> {
        let folders = recovery.read_dir().into_iter().flatten().flatten();
        let mut orphans: Vec<Self> = folders.filter_map(|entry| Self::claim(entry.path())).collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.age));
        orphans
    }

    fn claim(folder: PathBuf) -> Option<Self> {
        let written = folder.join(ORIGIN).metadata().and_then(|file| file.modified()).ok()?;
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK)).ok()?;
        lock.try_lock().ok()?;
        let origin = serde_json::from_slice(&tonus_formats::read_file(&folder.join(ORIGIN)).ok()?);
        let origin = origin.unwrap_or(Origin { name: "a project".into(), file: None, fingerprint: None });
        let age = SystemTime::now().duration_since(written).unwrap_or_default();
        Some(Self { draft: Draft { folder, lock }, origin, age })
    }

    pub fn open(&self) -> Result<OpenProject, Error> {
        let mut document = Document::open(&self.draft.file())?;
        self.take_samples_back(&mut document)?;
        OpenProject::recovered(document, self.origin.clone())
    }

    /// A sample's rig was written into the draft, which will be removed. It goes back into memory, from where
    /// a save writes it beside the project.
    fn take_samples_back(&self, document: &mut Document) -> Result<(), Error> {
        let name_of = |path: &Path| path.strip_prefix(&self.draft.folder).unwrap_or(path).to_owned();
        let take_back = |source: &mut Source| {
            if source.path.starts_with(&self.draft.folder) {
                source.unsaved = Some(tonus_formats::read_file(&source.path)?.into());
                source.path = name_of(&source.path);
            }
            Ok::<_, Error>(())
        };
        document.project.paths_mut().for_each(|path| *path = name_of(path));
        let library = Arc::make_mut(&mut document.library);
        std::iter::once(&mut library.source).chain(&mut library.clip_sources).try_for_each(take_back)?;
        for (file, mut carrier) in std::mem::take(&mut library.others) {
            self.take_samples_back(&mut carrier)?;
            library.others.insert(name_of(&file), carrier);
        }
        Ok(())
    }

    /// How long ago it was written, in words.
    pub fn when(&self) -> String {
        let units = [(86_400, "day", "days"), (3600, "hour", "hours"), (60, "minute", "minutes")];
        let seconds = self.age.as_secs() as usize;
        let unit = units.into_iter().find(|unit| seconds >= unit.0);
        let span = unit.map(|(length, one, many)| crate::editor::widgets::count(seconds / length, one, many));
        format!("{} ago", span.as_deref().unwrap_or("a moment"))
    }
}

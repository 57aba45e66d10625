//! Saves a project.

use super::output::{Consent, Sources};
use super::save::{self, Batch, OldFile};
use crate::model::error::Protected;
use crate::model::paths::resolved;
use crate::model::source::Source;
use crate::{Document, Error};
use std::path::{Path, PathBuf};

impl Document {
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
        let is_source = || file.exists() && Sources::of(self).include(&resolved(file));
        if !is_own_file && is_source() && !consent.covers(file) {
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
        let text = project.to_valid_json(file)?;
        batch.add(file, old, |out| out.write_all(text.as_bytes()))?;
        Ok(save::fingerprint_of(text.as_bytes()))
    }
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

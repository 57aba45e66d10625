//! Which files' bytes may go into an output.
//!
//! A rig names its buffers and textures by any path, so a stranger's could have a private file embedded in a bake.

use crate::error::{Fault, Parsed};
use crate::paths::real_path;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The folders that an output may take data from, and a record of what it took from elsewhere.
/// Every path in it has its links resolved.
#[derive(Debug, Clone, Default)]
pub struct Fence {
    home: Vec<PathBuf>,
    allowed: Vec<PathBuf>,
    embedded: BTreeSet<PathBuf>,
}

impl Fence {
    /// Around the folder trees of a project's own `files`, and open to those that the user has `allowed`.
    pub fn around<'a>(files: impl IntoIterator<Item = &'a Path>, allowed: &[PathBuf]) -> Self {
        Self {
            home: files.into_iter().flat_map(folders_of).collect(),
            allowed: allowed.iter().filter_map(|folder| real_path(folder).ok()).collect(),
            embedded: BTreeSet::new(),
        }
    }

    /// The files outside the project's own folders whose bytes were let in.
    pub fn embedded(&self) -> Vec<PathBuf> {
        self.embedded.iter().cloned().collect()
    }

    /// Lets in a file that `owner` refers to, if it is at home, in an allowed folder, or `is_harmless`.
    pub(crate) fn admit(
        &mut self,
        file: &Path,
        owner: &Path,
        is_harmless: impl FnOnce() -> bool,
    ) -> Parsed<()> {
        let file = real_path(file).map_err(|_| Fault::Neighbour(Box::new(Fault::Missing.of(file))))?;
        if self.home.iter().cloned().chain(folders_of(owner)).any(|folder| file.starts_with(folder)) {
            return Ok(());
        }
        if !self.allowed.iter().any(|folder| file.starts_with(folder)) && !is_harmless() {
            return Err(Fault::Outside(file));
        }
        self.embedded.insert(file);
        Ok(())
    }
}

/// The folder that a file is named in and, if it is a link, the one that it is really in.
fn folders_of(file: &Path) -> impl Iterator<Item = PathBuf> {
    let named = file.parent().and_then(|folder| real_path(folder).ok());
    let real = named.as_ref().and_then(|_| Some(real_path(file).ok()?.parent()?.to_owned()));
    named.into_iter().chain(real)
}

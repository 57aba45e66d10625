//! The encodings that the user has named for files that are not UTF-8.

use super::Project;
use crate::model::paths::{absolute, resolved};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tonus_formats::Encoding;

/// By file, or by a folder for all the files in it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Encodings(Vec<(PathBuf, Encoding)>);

impl Encodings {
    /// The one named for the file or else for its nearest folder, and UTF-8 if there is none.
    pub fn of(&self, file: &Path) -> Encoding {
        self.named(file).unwrap_or_default()
    }

    /// A folder's is not for the projects in it, which Tonus saves as UTF-8.
    pub(super) fn named(&self, file: &Path) -> Option<Encoding> {
        let file = resolved(file);
        let holders = self.0.iter().map(|(path, encoding)| (resolved(path), *encoding));
        let holders = holders
            .filter(|(path, _)| file == *path || (file.starts_with(path) && !Project::is_project(&file)));
        holders.max_by_key(|(path, _)| path.components().count()).map(|(_, encoding)| encoding)
    }

    /// No entry is kept that only repeats what the file would get anyway.
    pub fn set(&mut self, file: &Path, encoding: Encoding) {
        self.forget(file);
        if self.of(file) != encoding {
            self.0.push((absolute(file), encoding));
        }
    }

    pub fn forget(&mut self, file: &Path) {
        self.0.retain(|(path, _)| resolved(path) != resolved(file));
    }

    pub(super) fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(file, encoding)| self.set(file, *encoding));
    }

    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0.iter_mut().map(|(path, _)| path)
    }
}

impl FromIterator<(PathBuf, Encoding)> for Encodings {
    fn from_iter<Pairs: IntoIterator<Item = (PathBuf, Encoding)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl Serialize for Encodings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.iter().cloned().collect::<BTreeMap<_, _>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Encodings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::deserialize(deserializer)?.into_iter().collect())
    }
}

//! The one rule for every file that Tonus writes.

#[cfg(unix)]
mod access;
mod batches;
#[cfg(unix)]
mod links;
mod moving;
mod names;
mod replacing;
mod together;
#[cfg(windows)]
mod windows;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A folder with copies of these files from `tests/fixtures`.
fn folder_with(fixtures: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for fixture in fixtures {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(fixture);
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    folder
}

fn folder_with_arm() -> TempDir {
    folder_with(&["version_1/arm.tonus", "version_1/arm.bvh"])
}

/// Every file and folder below this one, hidden ones too.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(contents(&path));
        }
        found.insert(path.clone(), fs::read(&path).unwrap_or_default());
    }
    found
}

/// Runs a command that must be refused and change nothing, and returns its message.
#[track_caller]
fn harmless_refusal(folder: &Path, line: &str) -> String {
    let before = contents(folder);
    let message = crate::harness::refusal(folder, line);
    assert!(contents(folder) == before, "{line} changed a file");
    message
}

fn replace_in(file: &Path, old: &str, new: &str) {
    let mut bytes = fs::read(file).unwrap();
    let at = bytes.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
    bytes.splice(at..at + old.len(), new.bytes());
    fs::write(file, bytes).unwrap();
}

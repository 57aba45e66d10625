//! A rig or clip file that has been read.

use super::paths::absolute;
use crate::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonus_formats::{Encoding, Rig};

/// A rig or clip file, as it declares itself.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    pub rig: Arc<Rig>,
    /// The GLB of a built-in sample, until the project is saved and it is written beside it.
    pub unsaved: Option<Arc<[u8]>>,
}

impl Source {
    pub fn load(path: &Path, encoding: Encoding) -> Result<Self, tonus_formats::Error> {
        let whole = absolute(path);
        // Messages name it as the user did, but a nameless clip is called after the file, in the file's own case.
        let named = path.file_name().and(whole.file_name()).map(|name| path.with_file_name(name));
        let rig = Arc::new(tonus_formats::load_as(named.as_deref().unwrap_or(path), encoding)?);
        Ok(Self { path: whole, rig, unsaved: None })
    }

    /// A generated rig. It goes through GLB, so that it is the same to the bit once it is saved and reopened.
    pub fn generated(name: &str, rig: &Rig) -> Result<Self, Error> {
        let (path, bytes) = (PathBuf::from(format!("{name}.glb")), tonus_formats::write_glb(rig));
        let rig = Arc::new(tonus_formats::load_bytes(&path, &bytes)?);
        Ok(Self { path, rig, unsaved: Some(bytes.into()) })
    }
}

//! The only door to the disk: ordinary local files of a bounded size.

use crate::error::{Error, Fault, Parsed};
use crate::in_use::{is_in_use, patiently};
use crate::limits;
use crate::paths::{in_any_case, is_device, is_on_foreign_drive};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use tonus_core::authoring::validate_bytes;

/// Reads an ordinary file. Folders, devices, pipes and files over [`limits::BYTES`] are refused unread.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    read_ordinary(path).map_err(|fault| fault.of(path))
}

fn read_ordinary(path: &Path) -> Parsed<Vec<u8>> {
    let fault = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound if is_on_foreign_drive(path) => Fault::OnForeignDrive,
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => Fault::Missing,
        _ if is_in_use(&error) => Fault::InUse,
        _ => Fault::Unreadable(error.to_string()),
    };
    if is_device(path) {
        return Err(Fault::NotAFile("a name that Windows keeps for a device"));
    }
    // Before opening, because opening a pipe waits for a writer.
    let metadata = std::fs::metadata(path).map_err(fault)?;
    if !metadata.is_file() {
        return Err(Fault::NotAFile(if metadata.is_dir() { "a folder" } else { "a device, pipe or socket" }));
    }
    let file = patiently(|| std::fs::File::open(path)).map_err(fault)?;
    // Asked again, because whoever kept the file until now may have been writing it.
    let stated = file.metadata().map_err(fault)?.len();
    let length = usize::try_from(stated).unwrap_or(usize::MAX);
    limits::BYTES.validate(length)?;
    let mut bytes = Vec::with_capacity(length);
    // The kernel's endless pseudo-files call themselves ordinary and empty, so read only the stated length.
    file.take(stated).read_to_end(&mut bytes).map_err(fault)?;
    Ok(bytes)
}

/// Bytes that a rig refers to, and their file unless they are in the rig's own.
pub(crate) struct Linked {
    pub bytes: Vec<u8>,
    pub file: Option<PathBuf>,
}

/// The files that a rig refers to, and the record of which were read.
pub(crate) struct Neighbours {
    folder: PathBuf,
    pub(crate) read: Vec<PathBuf>,
    bytes: usize,
}

impl Neighbours {
    pub(crate) fn of(file: &Path) -> Self {
        Self { folder: file.parent().unwrap_or(Path::new("")).to_owned(), read: Vec::new(), bytes: 0 }
    }

    /// Reads the first of one or more spellings of a path that exists. Letter case is ignored as a last resort.
    pub(crate) fn read(&mut self, spellings: &[String]) -> Parsed<Linked> {
        let local: Vec<String> =
            spellings.iter().map(|path| path.replace('\\', "/")).filter(|path| is_local(path)).collect();
        let Some(first) = local.first() else {
            return Err(Fault::NotLocal(spellings[0].chars().take(200).collect()));
        };
        let exact = local.iter().map(|path| self.folder.join(path)).find(|path| path.exists());
        let found = exact.or_else(|| local.iter().find_map(|path| in_any_case(&self.folder.join(path))));
        let path = found.unwrap_or_else(|| self.folder.join(first));
        let bytes = read_file(&path).map_err(|error| Fault::Neighbour(Box::new(error)))?;
        limits::BYTES.spend(&mut self.bytes, bytes.len())?;
        if !self.read.contains(&path) {
            self.read.push(path.clone());
        }
        validate_bytes(&bytes).map_err(|left| Fault::Neighbour(Box::new(Fault::from(left).of(&path))))?;
        Ok(Linked { bytes, file: Some(path) })
    }

    /// The paths that these spellings stand for, whether or not they exist.
    pub(crate) fn paths(&self, spellings: &[String]) -> Vec<PathBuf> {
        let paths = spellings.iter().map(|path| path.replace('\\', "/"));
        paths.filter(|path| !path.is_empty() && is_local(path)).map(|path| self.folder.join(path)).collect()
    }
}

/// False for a URL and for a network share. One letter before a colon is a Windows drive.
fn is_local(path: &str) -> bool {
    let has_scheme = path.split_once(':').is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    });
    !has_scheme && !path.starts_with("//") && !path.starts_with("/??/")
}

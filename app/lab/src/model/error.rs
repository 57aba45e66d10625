//! Why the lab refused something.

use std::path::{Path, PathBuf};

/// Each displays as one message with the file or value, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file that the user named.
    #[error(transparent)]
    File(#[from] tonus_formats::Error),
    /// A rig or clip file that a project refers to.
    #[error("{}: it needs {source}", project.display())]
    Source { project: PathBuf, source: tonus_formats::Error },
    #[error("{}: {source}", file.display())]
    Project { file: PathBuf, source: tonus_core::Error },
    #[error("{}: {source}", file.display())]
    Fit { file: PathBuf, source: FitError },
    #[error("{}: it cannot be written: {source}. Check the folder, its permissions and the free space", file.display())]
    Write { file: PathBuf, source: std::io::Error },
    #[error("{}: another program has it open, so nothing was written. Close it there, or choose another name", file.display())]
    InUse { file: PathBuf },
    #[error("{}. Choose another name, or give --force to write over it", Protected::describe(.0))]
    Protected(Vec<Protected>),
    #[error("{}: something else has changed it since it was read, so nothing was saved. Run the command again", file.display())]
    Changed { file: PathBuf },
    #[error("it was cancelled")]
    Cancelled,
    #[error(transparent)]
    Stage(#[from] crate::stage::Error),
    #[error(transparent)]
    Runtime(#[from] tonus_core::Error),
}

impl Error {
    /// The file that could not be read and why, if that is what went wrong.
    pub fn unread(&self) -> Option<&tonus_formats::Error> {
        match self {
            Self::File(source) | Self::Source { source, .. } => Some(source),
            _ => None,
        }
    }
}

/// A value that is out of range or contradicts another.
pub(crate) fn invalid(place: impl Into<String>, reason: impl Into<String>) -> tonus_core::Error {
    tonus_core::Error::Invalid { place: place.into(), reason: reason.into() }
}

/// Refuses a value as [`invalid`] unless it `is_valid`.
pub(crate) fn ensure(is_valid: bool, place: &str, reason: &str) -> Result<(), tonus_core::Error> {
    if is_valid { Ok(()) } else { Err(invalid(place, reason)) }
}

/// A name that is none of `known`.
pub fn unknown<Name: ToString>(
    kind: &'static str,
    name: &str,
    known: impl IntoIterator<Item = Name>,
) -> tonus_core::Error {
    let known = known.into_iter().map(|name| name.to_string()).collect();
    tonus_core::Error::UnknownName { kind, name: name.to_owned(), known }
}

/// Why a rig got no ragdoll.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum FitError {
    #[error("it has no bones. Export it with its skeleton")]
    NoBones,
    #[error("no ragdoll fits it at this size ({0}). Correct the rig's scale")]
    OutOfRange(tonus_core::Error),
}

/// A file that an output may not replace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Protected {
    pub file: PathBuf,
    pub reason: &'static str,
}

impl Protected {
    pub(crate) fn source(file: &Path) -> Self {
        Self { file: file.to_owned(), reason: "it is one of the project's source files" }
    }

    /// The first file with its reason, and how many more there are.
    pub fn describe(files: &[Self]) -> String {
        let Some((Self { file, reason }, rest)) = files.split_first() else { return String::new() };
        let more = match rest {
            [] => String::new(),
            [other] => format!(". {} is in the way too", other.file.display()),
            _ => format!(". {} more files are in the way too", rest.len()),
        };
        format!("{}: {reason}{more}", file.display())
    }
}

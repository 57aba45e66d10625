//! Why a file was refused.

use crate::Undecodable;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A refused file. It displays as one message: the file, the place, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}: {fault}{}", file.display(), fault.remedy_for(file))]
pub struct Error {
    pub file: PathBuf,
    pub fault: Fault,
}

/// What is wrong with a file.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("there is no such file. Check the path, or put the missing file back")]
    Missing,
    #[error(
        "it is on a Windows drive, which this system lacks. Locate it in the editor, or correct the path"
    )]
    OnForeignDrive,
    #[error("another program has it open. Close it there, and try again")]
    InUse,
    #[error("it cannot be read: {0}. Check its permissions and its drive")]
    Unreadable(String),
    #[error("it is {0}, not an ordinary file. Choose a file")]
    NotAFile(&'static str),
    #[error("it is a folder with no glTF, VRM, FBX or BVH file in it. Choose another")]
    EmptyFolder,
    #[error("it is empty. Export or copy it again")]
    Empty,
    #[error(
        "line {}, column {} is not {} text, so the file has another encoding",
        .0.line, .0.column, .0.encoding
    )]
    Undecodable(Box<Undecodable>),
    #[error("its format is unknown. Export it as glTF, GLB, VRM, VRMA, FBX or BVH")]
    UnknownFormat,
    #[error("it is truncated: {0}. Export or copy it again")]
    Truncated(String),
    #[error(
        "it has no skeleton: no joints and no animated nodes. Export it with its armature and skin, or use it as a level or equipment"
    )]
    NoSkeleton,
    #[error("it has no mesh. Export it with its geometry")]
    NoMesh,
    #[error(
        "it is {format} version {found}, and Tonus reads {supported}. Export that version, or update Tonus"
    )]
    Version { format: &'static str, found: String, supported: &'static str },
    #[error("it has {found} {what}, and the limit is {limit}. Split or simplify it")]
    OverLimit { what: &'static str, found: u64, limit: u64 },
    #[error("it requires the extension {0}, which Tonus cannot read. Export it without")]
    Extension(String),
    #[error("\"{0}\" is not a local file, and Tonus reads no others. Embed it, or give it a relative path")]
    NotLocal(String),
    #[error("it has changed since it was opened. Open the project again")]
    Changed,
    /// With its links resolved.
    #[error(
        "it takes data from {}, which is outside its folder and the project's. Move that file beside it or, if it is \
         meant to be shared, allow its folder with `--allow-folder`",
        .0.display()
    )]
    Outside(PathBuf),
    /// A file that this one refers to.
    #[error("it needs {0}")]
    Neighbour(Box<Error>),
    #[error("{place}: {reason}. Correct it there, or export the file again")]
    Invalid { place: String, reason: String },
    /// A bad skeleton, a Git LFS pointer or a merge marker.
    #[error("{0}")]
    Runtime(#[from] tonus_core::Error),
}

pub(crate) type Parsed<T> = Result<T, Fault>;

impl Fault {
    pub(crate) fn invalid(place: impl Display, reason: impl Display) -> Self {
        Self::Invalid { place: place.to_string(), reason: reason.to_string() }
    }

    /// Refuses a file unless it `is_valid`. The message is made only then, so pass `format_args!`.
    pub(crate) fn unless(is_valid: bool, place: impl Display, reason: impl Display) -> Parsed<()> {
        if is_valid { Ok(()) } else { Err(Self::invalid(place, reason)) }
    }

    /// The end of a message whose remedy names the file.
    fn remedy_for(&self, file: &Path) -> String {
        let Self::Undecodable(_) = self else { return String::new() };
        let file = file.display().to_string();
        let quote = if file.contains(' ') { "\"" } else { "" };
        format!(
            ". Name it with `--encoding {quote}{file}=NAME{quote}`, or under \"encodings\" in the project. \
             NAME is Shift_JIS, windows-1252 or UTF-16LE, for example"
        )
    }

    pub fn of(self, file: &Path) -> Error {
        Error { file: file.to_owned(), fault: self }
    }
}

/// The `kind` numbered `index`, which `place` refers to.
pub(crate) fn item<'a, T>(list: &'a [T], index: usize, kind: &str, place: impl Display) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| {
        Fault::invalid(place, format!("{kind} index {index} is out of range, as there are {}", list.len()))
    })
}

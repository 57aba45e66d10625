//! Everything that the runtime refuses, each with its remedy.

use std::fmt::Display;

/// Why a tuning, skeleton, clip or call was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not JSON of the expected shape.
    #[error("{reason}. Correct it there, or restore the file from a backup or version control")]
    Syntax {
        /// What was found, with its line and column.
        reason: String,
    },
    /// The file is only Git LFS's note of where its content is.
    #[error("it is a Git LFS pointer, not the file itself. Run `git lfs pull`")]
    LfsPointer,
    /// The file holds a merge that was not finished.
    #[error("line {line} is a merge conflict marker. Finish the merge, or check out one side of it")]
    MergeMarker {
        /// The first marker's, from 1.
        line: usize,
    },
    /// The text is JSON, but another kind of file.
    #[error("its \"format\" is {found}, not \"{expected}\". Choose a file that Tonus wrote as {expected}")]
    WrongFormat {
        /// The format that was asked for.
        expected: &'static str,
        /// What the file calls itself.
        found: String,
    },
    /// A later release wrote the file.
    #[error("it has format version {found}, and this release reads up to {supported}. Update Tonus")]
    NewerVersion {
        /// The file's version.
        found: u64,
        /// The newest version that this release reads.
        supported: u32,
    },
    /// A value is out of range or contradicts another.
    #[error("{place}: {reason}")]
    Invalid {
        /// Where the value is.
        place: String,
        /// What is wrong, and what is allowed.
        reason: String,
    },
    /// The tuning has bodies on bones that the skeleton lacks: all of these.
    /// [`Tuning::misfits`](crate::Tuning::misfits) tells how the others differ.
    #[error("the skeleton has no bone named {}. Use the rig that was tuned, or export the tuning again", .0.join(", "))]
    MissingBones(Vec<String>),
    /// The skeleton is not the size at which it was tuned.
    #[error(
        "the skeleton is {ratio:.3} times the size at which it was tuned. Give it `Skeleton::with_placement(tuning.placement())`"
    )]
    WrongSize {
        /// The skeleton's size over the tuning's.
        ratio: f32,
    },
    /// The tuning has nothing of that name.
    #[error("there is no {kind} named \"{name}\". {}", choices(.known))]
    UnknownName {
        /// What was looked for: `profile`, `bone` and so on.
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// A pose does not have one transform per bone.
    #[error(
        "the pose has {found} transforms, and the skeleton {expected} bones. Pass one transform per bone"
    )]
    PoseLength {
        /// The skeleton's bone count.
        expected: usize,
        /// The pose's length.
        found: usize,
    },
    /// A file that a [`Watcher`](crate::Watcher) watches cannot be read, or is not a valid tuning.
    #[error("{}: {reason}", .path.display())]
    File {
        /// As it was given.
        path: std::path::PathBuf,
        /// What is wrong, where in the file, and the remedy.
        reason: String,
    },
}

impl Error {
    pub(crate) fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a String>,
    ) -> Self {
        Self::UnknownName { kind, name: name.to_owned(), known: known.cloned().collect() }
    }

    pub(crate) fn unless_pose_fits<T>(pose: &[T], bone_count: usize) -> Result<(), Self> {
        let (expected, found) = (bone_count, pose.len());
        if found == expected { Ok(()) } else { Err(Self::PoseLength { expected, found }) }
    }

    /// Refuses a value unless it `is_valid`. The message is made only then, so pass `format_args!`.
    pub(crate) fn unless(is_valid: bool, place: impl Display, reason: impl Display) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self::invalid(place, reason)) }
    }

    pub(crate) fn invalid(place: impl Display, reason: impl Display) -> Self {
        Self::Invalid { place: place.to_string(), reason: reason.to_string() }
    }
}

fn choices(known: &[String]) -> String {
    if known.is_empty() {
        "There is none yet, so add one first".into()
    } else {
        format!("Choose one of: {}", known.join(", "))
    }
}

//! Why a stage could not be made.

use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// `place` is a path into the recipe, such as `rivers[0].width`.
    #[error("the stage's {place} {problem}")]
    Recipe { place: String, problem: String },
    #[error("the heightmap {} {problem}", path.display())]
    Heightmap { path: PathBuf, problem: String },
    #[error("generating the stage was cancelled")]
    Cancelled,
}

//! The editor's window.

use crate::cli::Failure;
use std::path::PathBuf;

/// Opens the window on a project, or a rig and clips; with no files, on a sample.
pub fn run(_files: Vec<PathBuf>) -> Result<(), Failure> {
    Err(Failure::new("the editor is not built yet"))
}

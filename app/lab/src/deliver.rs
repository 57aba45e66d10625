//! What leaves Tonus: the saved project, the export, bakes and traces, and the one writer of files.

pub mod add_on;
pub mod bake;
pub mod export;
pub(crate) mod handoff;
pub mod output;
mod project_file;
pub mod roles;
pub mod save;
mod trace;

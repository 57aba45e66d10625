//! The command line and the editor. This is a library only so that tests can drive it; it promises no API.

pub mod cli;
pub mod drawing;
pub mod editor;
mod film;
pub mod samples;
mod stage_files;
mod terminal;

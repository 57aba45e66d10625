//! The plug-in in a headless app, on files that the `tonus` program writes.

mod editor;
mod following;
mod game;
mod playing;
mod sharing;
mod troubles;

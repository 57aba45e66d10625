//! The lab, through its public API.

mod anatomy;
mod editing;
mod lint;
mod reimport;
mod sketch;
mod terrain;

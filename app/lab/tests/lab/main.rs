//! The lab, through its public API.

mod anatomy;
mod editing;
mod reimport;
mod sketch;

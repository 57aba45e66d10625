//! The lab, through its public API.

mod anatomy;
mod reimport;
mod sketch;

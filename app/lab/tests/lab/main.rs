//! The lab, through its public API.

mod anatomy;
mod sketch;

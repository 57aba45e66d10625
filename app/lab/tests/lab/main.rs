//! The lab, through its public API.

mod anatomy;
mod editing;
mod flying;
mod keyed;
mod lint;
mod pops;
mod random;
mod reimport;
mod rigs;
mod sketch;
mod terrain;

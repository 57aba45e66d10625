//! The lab, through its public API.

mod anatomy;
mod behaviours;
mod check;
mod editing;
mod flying;
mod keyed;
mod pops;
mod random;
mod reimport;
mod retakes;
mod rigs;
mod sketch;
mod terrain;

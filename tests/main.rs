//! End to end: the binary, the real window and real rigs.

mod balance;
mod check;
mod command_line;
mod documents;
mod following;
mod harness;
mod layers;
mod limp;
mod panels;
mod reactions;
mod real_rigs;
mod rendering;
mod runtime;
mod samples;
mod stress;
mod tune;
mod walls;
mod window;

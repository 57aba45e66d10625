//! End to end: the binary, the real window and real rigs.

mod baking;
mod balance;
mod breakables;
mod check;
mod clip_library;
mod cloth;
mod command_line;
mod crowd;
mod documents;
#[cfg(target_os = "linux")]
mod engines;
mod exported;
mod following;
mod handing_over;
mod harness;
mod installing;
mod layers;
mod limp;
mod manual;
mod panels;
mod reactions;
mod reading;
mod real_rigs;
mod rendering;
mod runtime;
mod samples;
mod stage_files;
mod stress;
mod sweeping;
mod things;
mod tune;
mod walls;
mod window;
mod writing;

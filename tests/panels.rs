//! The editor's panels, driven with no window and no GL.

mod baking;
mod balance;
mod bench;
mod breakables;
mod cloth;
mod crowd;
mod editing;
mod encodings;
mod files;
mod handling;
mod hits;
mod importing;
mod keying;
mod layers;
mod live_export;
mod painting;
mod playing;
mod preferences;
mod problems;
mod reacting;
mod recording;
mod reviewing;
mod roles;
mod safety;
mod stages;
mod tune;

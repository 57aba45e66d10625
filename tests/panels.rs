//! The editor's panels, driven with no window and no GL.

mod balance;
mod bench;
mod editing;
mod files;
mod habits;
mod handling;
mod importing;
mod keying;
mod layers;
mod painting;
mod playing;
mod problems;
mod recording;
mod safety;
mod reacting;
mod reviewing;
mod tune;

//! The runtime through its public API alone, as a game uses it.

mod adopting;
mod allocation;
mod behaving;
mod compact;
mod company;
mod equipment;
mod falls;
mod files;
mod fitting;
mod game;
mod gripping;
mod hosts;
mod motion;
mod profiles;
mod retuning;
mod rollback;
mod scenes;
mod shortcuts;
mod snapshots;
mod yard;

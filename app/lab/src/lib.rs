//! Projects, automatic ragdolls, scenarios, takes and metrics. No interface and no GPU.

pub mod anatomy;
pub mod bake;
pub mod balance;
pub mod block;
pub mod bodies;
pub mod chain;
pub mod clipboard;
pub mod clips;
mod document;
mod error;
mod groups;
mod handoff;
mod history;
pub mod keying;
pub mod lands;
pub mod layers;
pub mod library;
pub mod lint;
pub mod paint;
pub mod profiles;
pub mod project;
pub mod references;
pub mod reimport;
pub mod save;
pub mod scenario;
pub mod sliders;
pub mod sweep;
pub mod take;
pub mod tune;

pub use document::Document;
pub use error::Error;
pub use history::History;
pub use library::Library;
pub use project::Project;
pub use tonus_land as land;

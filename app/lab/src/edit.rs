//! Changes to a document: opening it, fitting, painting, chains, reimport, clips and history.

pub mod bodies;
pub mod chain;
pub mod clipboard;
pub mod clips;
pub mod cloth;
pub mod copying;
pub mod equipment;
pub mod fitting;
pub(crate) mod history;
pub mod keying;
pub mod layers;
pub mod library;
mod opening;
pub mod paint;
pub mod references;
pub mod reimport;
pub mod roles;
mod scenarios;
pub mod sliders;

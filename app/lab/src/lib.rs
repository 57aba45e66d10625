//! Projects, automatic ragdolls, scenarios, takes and metrics. No interface and no GPU.
//!
//! There are five layers, and each imports only from those before it: [`model`], [`edit`], [`take`], [`analyse`]
//! and [`deliver`].

pub mod analyse;
pub mod deliver;
pub mod edit;
pub mod model;
pub mod take;

pub use deliver::handoff::steers_display;
pub use edit::history::History;
pub use model::document::Document;
pub use model::document::library::Library;
pub use model::error::Error;
pub use model::project::Project;
pub use tonus_shatter as shatter;
pub use tonus_stage as stage;

//! A project and what its files hold: data, and the validation of it.

pub mod anatomy;
pub mod behaviours;
pub mod block;
mod cast;
pub mod clips;
pub mod cloth;
pub mod document;
pub mod engine;
pub mod error;
pub mod fit_record;
pub mod hierarchy;
pub mod hull;
pub mod meshes;
pub mod models;
pub mod names;
pub mod paths;
pub mod profiles;
pub mod project;
pub mod role_map;
pub mod rule;
pub mod scenario;
pub mod source;

/// Tells serde which fields to leave out of a file.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

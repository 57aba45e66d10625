//! The sample characters of Tonus. Each is modelled, skinned and animated by code when it is asked for.

mod armature;
pub mod mannequin;
mod motion;
mod sculpt;
mod spline;

pub use mannequin::mannequin;

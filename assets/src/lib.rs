//! The sample characters of Tonus. Each is modelled, skinned and animated by code when it is asked for.

mod armature;
pub mod chain;
mod droid;
pub mod mannequin;
mod motion;
pub mod quadruped;
mod sculpt;
mod spline;

pub use droid::droid;
pub use mannequin::mannequin;
pub use quadruped::quadruped;

//! The Tonus runtime.

mod clip;
mod error;
mod skeleton;
mod transform;
mod tuning;

pub use clip::{Clip, Curve, Interpolation, Keys, Track};
pub use error::Error;
pub use skeleton::{Bone, Skeleton};
pub use transform::Transform;
pub use tuning::Tuning;

#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod authoring;

//! The Tonus runtime.
#![warn(missing_docs)]
#![cfg_attr(not(feature = "authoring"), allow(dead_code))]

mod balance;
mod binding;
mod character;
mod clip;
mod clock;
mod constants;
mod drive;
mod error;
mod layers;
mod pose;
pub mod private_world;
pub mod rapier_0_36;
mod skeleton;
mod solid;
mod transform;
mod tuning;

pub use balance::intent::{Intent, Limb, Stance, Wield};
pub use character::Character;
pub use character::event::{Contact, Event};
pub use character::step::Step;
pub use clip::{Clip, Curve, Interpolation, Keys, Track};
pub use clock::Clock;
pub use error::Error;
pub use layers::Layers;
pub use layers::acting::{Acting, Hand};
pub use pose::draw::Drawn;
pub use skeleton::{Bone, Skeleton};
pub use solid::Solid;
pub use transform::Transform;
pub use tuning::Tuning;

#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod authoring;

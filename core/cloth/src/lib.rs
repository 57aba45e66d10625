//! Capes and flags for [`tonus_core`] characters, as an animator made them in the Tonus editor.
//!
//! A [`Cloth`] hangs from a bone. It is kept out of the character's drawn bodies, the ground and any [`Obstacle`],
//! feels wind and water, and pushes nothing back. [`step`](Cloth::step) it after its character, and
//! [`draw`](Cloth::draw) it each frame.
//!
//! ```
//! use tonus_cloth::{Cloth, ClothStep};
//! use tonus_core::{Drawn, Step, Transform, Tuning, private_world::Character};
//!
//! let tuning = Tuning::from_json(include_str!("../tests/fixtures/version_1.tuning.json"))?;
//! let skeleton = tuning.skeleton();
//! let (pose, root) = (skeleton.rest_pose(), Transform::IDENTITY);
//! let mut character = Character::new(&tuning, &skeleton, Step::new(pose, root))?;
//! let mut cape = Cloth::all(&tuning, &skeleton)?.remove(0);
//! let (mut drawn, mut points) = (Drawn::default(), Vec::new());
//!
//! character.step(Step::new(pose, root))?;
//! character.draw(1.0, pose, root, &mut drawn)?;
//! cape.step(ClothStep::new(&drawn).in_wind([0.0, 0.0, -5.0]))?;
//! cape.draw(1.0, &drawn, &mut points)?;
//! assert_eq!(points.len(), cape.uvs().len());
//! # Ok::<(), tonus_cloth::Error>(())
//! ```
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod air;
mod cloth;
mod collider;
mod contact;
mod file;
mod frame;
mod host;
mod obstacle;
mod pattern;
mod seam;
mod solver;
mod step;
mod validate;
mod water;
mod wrap;

pub use cloth::{Cloth, Pole};
pub use file::EXTENSION;
pub use obstacle::Obstacle;
pub use step::ClothStep;
pub use tonus_core::Error;
pub use wrap::Wrap;

/// Compiles the README's code.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod authoring;

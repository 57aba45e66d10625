//! The Tonus runtime: it plays physics over a game's keyframed animation, as an animator tuned it in the editor.
//!
//! Load a [`Tuning`], bind it to a [`Skeleton`] as a [`Character`], give it a [`Step`] before each physics step,
//! and [`draw`](Character::draw) it each frame. Units are metres, kilograms and seconds, with Y up and the
//! character facing +Z.
//!
//! ```
//! use tonus_core::{Drawn, Step, Transform, Tuning, private_world::Character};
//!
//! let tuning = Tuning::from_json(include_str!("../examples/mannequin.tuning.json"))?;
//! let skeleton = tuning.skeleton();
//! let (pose, root) = (skeleton.rest_pose(), Transform::IDENTITY);
//! let mut character = Character::new(&tuning, &skeleton, Step::new(pose, root))?;
//! character.add_floor(Transform::IDENTITY)?;
//!
//! let mut drawn = Drawn::default();
//! character.step(Step::new(pose, root))?;
//! character.draw(1.0, pose, root, &mut drawn)?;
//! assert_eq!(drawn.local().len(), skeleton.bone_count());
//! # Ok::<(), tonus_core::Error>(())
//! ```
//!
//! That character has a [`private_world`]. Those of a [`scene`] share a level, meet each other and push the game's
//! props. One of [`rapier_0_36`] lives in the game's own rapier world.
//!
//! | To | See |
//! |---|---|
//! | Bind the game's bones | [`Skeleton::new`], [`Skeleton::in_any_order`], [`Tuning::misfits`] |
//! | Learn what a tuning expects | [`Tuning::profiles`], [`Tuning::reactions`], [`Tuning::events`], [`Tuning::parameters`] |
//! | Hit, and follow a stagger | [`Character::hit`], [`Character::take_displacement`], [`Character::behaviour`] |
//! | Kill and revive | [`Character::react`], [`Character::go_limp`], [`Character::stand_up`], [`Character::get_up`] |
//! | Switch and drop weapons | [`Character::equip`], [`Character::equipment`], [`Event::Dropped`] |
//! | Hang, drag and carry | [`Character::grip`], [`scene::Scene::grip`], [`Character::let_go`] |
//! | Follow the editor while the game runs | [`Watcher`], and each host's `retune` |
//! | Roll back | A clone of the [`Character`], or [`scene::Scene`], and [`rapier_0_36::copy_world`] |
//! | Save, and load | [`scene::Scene::to_bytes`], and each host's `to_bytes` |
//! | Keep another machine's copy near | [`Character::compact_pose`], [`Character::ease_toward`] |
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod behaviours;
mod binding;
mod buffers;
mod character;
mod clip;
mod clock;
mod collision;
mod constants;
mod detail;
mod draw;
mod envelope;
mod error;
mod event;
mod grip;
mod input;
mod layers;
mod math;
pub mod private_world;
pub mod rapier_0_36;
pub mod scene;
mod secondary;
mod skeleton;
mod snapshot;
mod solid;
mod solver;
mod step;
mod targets;
mod tuning;
mod values;
mod version_control;
mod watcher;
mod world;

pub use behaviours::balance::intent::{Intent, Limb, Stance, Wield};
pub use behaviours::director::Behaviour;
pub use behaviours::displacement::Displacement;
pub use binding::misfit::{Misfit, MisfitKind};
pub use character::Character;
pub use character::equipment::Equipment;
pub use character::reading::BodyMotion;
pub use clip::{Clip, Curve, Interpolation, Keys, Track};
pub use clock::Clock;
pub use detail::Detail;
pub use draw::Drawn;
pub use error::Error;
pub use event::{Contact, Dropped, Event};
pub use grip::Grip;
pub use input::Step;
pub use layers::Layers;
pub use layers::acting::Acting;
pub use math::Transform;
pub use skeleton::order::BoneOrder;
pub use skeleton::{Bone, Skeleton};
pub use solid::Solid;
pub use tuning::Tuning;
pub use tuning::aim::Hand;
pub use watcher::Watcher;

/// Compiles the README's code.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "authoring")]
#[doc(hidden)]
pub mod authoring;

//! What the Tonus plug-ins for game engines share. Its API is no part of any promise: a game uses a plug-in, or
//! `tonus-core` itself.
//!
//! An engine animates once a frame, and lists its bones in its own way. A [`Rig`] fits those bones to a tuning. A
//! [`World`] keeps each frame's keyframes with their time, takes the steps that those reach, and shows an instant between
//! its last steps. Units are metres, kilograms and seconds, and a bone's index is the engine's.

#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod actor;
mod cloth;
mod history;
mod path;
mod place;
mod playhead;
mod rig;
mod world;

pub use actor::{Actor, Playing};
pub use path::Path;
pub use rig::{Rig, SampledClip};
pub use world::things::{Push, ThingId};
pub use world::{ActorId, Happening, Hit, Jobs, Other, World, on_this_thread};

use tonus_core::Error;

fn invalid(place: impl Into<String>, reason: impl Into<String>) -> Error {
    Error::Invalid { place: place.into(), reason: reason.into() }
}

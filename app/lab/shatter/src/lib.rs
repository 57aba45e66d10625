//! Things that break: convex solids cut into Voronoi pieces beforehand, and what blows do to them.
//!
//! A [`Fracture`] is the tree of pieces. [`Wreckage`] breaks things in a rapier world, and records it in a [`Wreck`].

mod convex;
mod fracture;
mod grain;
mod piece;
mod settings;
mod tumble;
mod wreck;
mod wreckage;

pub use fracture::Fracture;
pub use piece::{Face, Piece, Tier};
pub use settings::{Breakable, Error, MAX_CHUNKS, Material, STRENGTHS};
pub use wreck::{Break, Placed, Wreck};
pub use wreckage::Wreckage;

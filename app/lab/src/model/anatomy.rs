//! What each bone of a rig is, and how the rig stands.
//!
//! [`find_roles`] reads names and the skeleton's shape, and [`guess_placement`] stands the rig up.

mod chains;
pub(crate) mod geometry;
pub(crate) mod groups;
mod joints;
pub(crate) mod names;
mod outline;
pub(crate) mod placement;
pub(crate) mod role;
mod roles;
mod stance;
mod trunk;

pub(crate) use groups::role_of;
pub use groups::{GROUPS, group, mirror_bodies};
pub use placement::{Axis, Placement, PlacementGuess, declared_height, guess_placement};
pub use role::{Finger, Part, Role, Side};
pub use roles::{NO_ROLE, find_roles};

//! What each bone of a rig is, and how the rig stands.
//!
//! [`find_roles`] reads names and the skeleton's shape, and [`guess_placement`] stands the rig up.

mod assign;
mod chains;
mod geometry;
mod groups;
mod joints;
mod names;
mod outline;
mod placement;
mod role;
mod stance;
mod trunk;

pub use assign::{NO_ROLE, find_roles};
pub(crate) use geometry::{Bounds, Geometry, best, distance_to_segment, mean, quantile, rounded};
pub use groups::{GROUPS, group, mirror_bodies};
pub(crate) use groups::{opposites, role_of};
pub(crate) use names::{Label, Word};
pub(crate) use placement::Landmarks;
pub use placement::{Axis, Placement, PlacementGuess, declared_height, guess_placement};
pub use role::{Finger, Part, Role, Side};

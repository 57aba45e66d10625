//! What each bone of a rig is, and how the rig stands.
//!
//! [`Anatomy::of`] reads names, the skin and the skeleton's shape, and [`guess_placement`] stands the rig up.

mod arborescence;
mod assign;
mod chains;
mod doubts;
mod figure_pose;
mod geometry;
mod groups;
mod joints;
mod names;
mod outline;
mod placement;
mod reading;
mod rehang;
mod relink;
mod role;
mod stance;
mod trunk;

pub use doubts::Doubt;
pub use figure_pose::figure_pose;
pub(crate) use geometry::{Bounds, Geometry, best, distance_to_segment, mean, quantile, rounded};
pub use groups::{GROUPS, group, mirror_bodies};
pub(crate) use groups::{opposites, role_of};
pub(crate) use names::{Label, Word};
pub(crate) use placement::Landmarks;
pub use placement::{Axis, Placement, PlacementGuess, declared_height, guess_placement};
pub(crate) use reading::figure;
pub use reading::{Anatomy, Corrections, NO_ROLE, find_roles};
pub use role::{Finger, Part, Role, Side};

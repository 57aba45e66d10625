//! The automatic ragdoll: what each bone is, how the rig stands, and the bodies that fit it.
//!
//! [`find_roles`] reads names and the skeleton's shape, [`guess_placement`] stands the rig up, and
//! [`fit_ragdoll`] turns the roles of a placed rig into bodies.

mod chains;
mod feet;
mod figure;
mod fit;
mod groups;
mod joints;
mod limits;
mod mass;
mod names;
mod outline;
mod placement;
mod plan;
mod proportions;
mod refit;
mod role;
mod roles;
mod shapes;
mod skin;
mod solids;
mod stance;
mod toes;
mod trunk;

pub use fit::{FitError, fit_ragdoll, touching_pairs};
pub(crate) use groups::role_of;
pub use groups::{GROUPS, group, mirror_bodies};
pub use placement::{Axis, Placement, PlacementGuess, declared_height, guess_placement};
pub use refit::{ShapeKind, refit_shapes};
pub use role::{Finger, Part, Role, Side};
pub use roles::{NO_ROLE, find_roles};
pub(crate) use shapes::mirrored;
pub use solids::Convex;

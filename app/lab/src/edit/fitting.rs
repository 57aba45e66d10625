//! The automatic ragdoll: [`fit_ragdoll`] turns the roles of a placed rig into bodies.

mod feet;
mod fit;
mod limits;
mod mass;
mod plan;
mod proportions;
mod refit;
mod shapes;
mod skin;
mod solids;
mod toes;

pub use fit::{fit_ragdoll, touching_pairs};
pub use refit::{ShapeKind, refit_shapes};
pub(crate) use shapes::mirrored;
pub use solids::Convex;

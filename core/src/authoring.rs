//! What the Tonus editor needs beyond a game's API. It changes with the editor and promises nothing.

pub use crate::transform::math::{Rigid, affine, from_affine};
pub use crate::tuning::channel::{Channel, ChannelSpec};
pub use crate::tuning::file::{SelfCollision, Solver, TUNING_VERSION, TuningFile, World};
pub use crate::tuning::json::{parse_versioned, to_diffable_json};
pub use crate::tuning::profile::{ChannelValues, Profile, Values};
pub use crate::tuning::ragdoll::{Body, Limit, Ragdoll, Shape};

use crate::{Skeleton, Transform};
use glam::Affine3A;

/// Every bone's exact matrix, shear and mirroring included, for a pose placed at `root`.
pub fn world_from_bones(skeleton: &Skeleton, pose: &[Transform], root: &Transform) -> Vec<Affine3A> {
    let mut world_from_bones = Vec::new();
    skeleton.world_from_bones(pose, affine(root), &mut world_from_bones);
    world_from_bones
}

/// Every bone's matrix in rest space: the rest pose, with the skeleton's placement applied.
pub fn rest_from_bones(skeleton: &Skeleton) -> Vec<Affine3A> {
    world_from_bones(skeleton, skeleton.rest_pose(), &Transform::IDENTITY)
}

//! The mannequin, and the figures that a scenario needs to carry its clips through a stage.

mod bones;
mod clips;
mod pose;
mod skin;

use crate::sculpt::Sculpture;
use tonus_formats::Rig;

/// The root's speed along +Z, in m/s, at which the planted foot stands still in `walk`.
pub const WALK_SPEED: f32 = 1.3;
/// The same for `run`.
pub const RUN_SPEED: f32 = 4.0;

/// A 1.8 m humanoid in a T pose, whose bones have VRM names.
pub fn mannequin() -> Rig {
    let armature = bones::armature();
    let mut sculpture = Sculpture::new(&armature);
    skin::sculpt(&mut sculpture);
    let humanoid = armature.skeleton.names().iter().cloned().enumerate().skip(1).collect();
    Rig { humanoid, ..sculpture.into_rig(clips::bake_all(&armature)) }
}

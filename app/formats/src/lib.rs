//! Reads rigs and clips, and writes glTF.

mod rig;

pub use rig::{BoneKind, Image, MAX_INFLUENCES, Material, Mesh, Rig, SkinJoint};

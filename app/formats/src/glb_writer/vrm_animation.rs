//! A skeleton as a VRM animation, which any VRM avatar can play.

use super::Glb;
use super::tree::member;
use crate::error::Error;
use crate::gltf::unsimulated::VRM_ANIMATION;
use crate::{Fence, Rig};
use serde_json::{Map, Value, json};
use std::path::Path;

impl Glb {
    /// `rig` has no meshes, its bones are named for their VRM 1.0 roles, and it rests in a T-pose that faces +Z.
    /// `file` is for messages.
    pub fn vrm_animation(rig: &Rig, file: &Path) -> Result<Self, Error> {
        let mut glb = Self::converted(rig, file, &mut Fence::default())?;
        let bone = |(bone, role): (usize, &String)| (role.clone(), json!({"node": glb.node_of(bone)}));
        let bones: Map<String, Value> = rig.skeleton.names().iter().enumerate().map(bone).collect();
        glb.declare(VRM_ANIMATION);
        *member(member(&mut glb.parts.json, "extensions"), VRM_ANIMATION) =
            json!({"specVersion": "1.0", "humanoid": {"humanBones": bones}});
        Ok(glb)
    }
}

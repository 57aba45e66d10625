//! Meshes and skins. Meshes share a skin wherever they agree, so that other tools see one armature.

use super::binary::{Binary, VERTICES};
use crate::surface::{Influences, share};
use crate::{BoneKind, MAX_INFLUENCES, Mesh, Rig, SkinJoint};
use glam::{Affine3A, Mat4, Vec3};
use serde_json::{Value, json};
use std::collections::HashMap;
use tonus_core::authoring::rest_from_bones;

#[derive(Default)]
pub(super) struct Geometry {
    pub nodes: Vec<Value>,
    pub meshes: Vec<Value>,
    pub skins: Vec<Value>,
}

/// Joints in which no bone repeats, as glTF demands.
#[derive(Default)]
struct Skin {
    joints: Vec<SkinJoint>,
    slot_by_bone: HashMap<usize, usize>,
}

impl Skin {
    fn agrees_with(&self, joints: &[SkinJoint]) -> bool {
        joints
            .iter()
            .all(|joint| self.slot_by_bone.get(&joint.bone).is_none_or(|&slot| self.joints[slot] == *joint))
    }

    fn slot(&mut self, joint: SkinJoint) -> u16 {
        *self.slot_by_bone.entry(joint.bone).or_insert_with(|| {
            self.joints.push(joint);
            self.joints.len() - 1
        }) as u16
    }
}

pub(super) fn write(rig: &Rig, binary: &mut Binary) -> Geometry {
    let mut geometry = Geometry::default();
    let mut skins = vec![Skin::default()];
    for mesh in rig.meshes.iter().filter(|mesh| !mesh.indices.is_empty()) {
        let skin = skins.iter().position(|skin| skin.agrees_with(&mesh.skin)).unwrap_or_else(|| {
            skins.push(Skin::default());
            skins.len() - 1
        });
        let slots: Vec<u16> = mesh.skin.iter().map(|&joint| skins[skin].slot(joint)).collect();
        let is_textured =
            mesh.material.and_then(|index| rig.materials.get(index)?.base_color_image).is_some();
        geometry.nodes.push(json!({"name": mesh.name, "mesh": geometry.meshes.len(), "skin": skin}));
        geometry
            .meshes
            .push(json!({"name": mesh.name, "primitives": [primitive(mesh, &slots, is_textured, binary)]}));
    }
    // Only a skin says that a node is a joint, so the first takes those that move no vertex too.
    for (bone, (rest_from_bone, kind)) in
        rest_from_bones(&rig.skeleton).iter().zip(&rig.bone_kinds).enumerate()
    {
        if *kind == BoneKind::Joint {
            let inverse = Some(rest_from_bone.inverse()).filter(Affine3A::is_finite);
            skins[0].slot(SkinJoint { bone, bone_from_mesh: inverse.unwrap_or_default() });
        }
    }
    for skin in skins.iter().filter(|skin| !skin.joints.is_empty()) {
        let (bones, matrices): (Vec<usize>, Vec<[f32; 16]>) = skin
            .joints
            .iter()
            .map(|joint| (joint.bone, Mat4::from(joint.bone_from_mesh).to_cols_array()))
            .unzip();
        geometry.skins.push(json!({"joints": bones, "inverseBindMatrices": binary.floats(&matrices, None)}));
    }
    geometry
}

fn primitive(mesh: &Mesh, slots: &[u16], is_textured: bool, binary: &mut Binary) -> Value {
    let mut attributes = json!({"POSITION": binary.bounded(&mesh.positions, VERTICES)});
    if !mesh.normals.is_empty() {
        let normals: Vec<[f32; 3]> =
            mesh.normals.iter().map(|&normal| Vec3::from(normal).normalize_or(Vec3::Y).into()).collect();
        attributes["NORMAL"] = binary.floats(&normals, VERTICES).into();
    }
    if is_textured || !mesh.uvs.is_empty() {
        let mut uvs = mesh.uvs.clone();
        uvs.resize(mesh.positions.len(), [0.0; 2]);
        attributes["TEXCOORD_0"] = binary.floats(&uvs, VERTICES).into();
    }
    if !mesh.colors.is_empty() {
        let colors: Vec<[f32; 4]> = mesh.colors.iter().map(|color| color.map(share)).collect();
        attributes["COLOR_0"] = binary.floats(&colors, VERTICES).into();
    }
    let in_slots = |(joints, weights): (&[u16; MAX_INFLUENCES], &[f32; MAX_INFLUENCES])| {
        let mut vertex = Influences::default();
        for (&joint, &weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
            vertex.add(slots[usize::from(joint)], weight);
        }
        vertex.normalised()
    };
    let influences: Vec<Influences> = mesh.joints.iter().zip(&mesh.weights).map(in_slots).collect();
    for set in
        (0..MAX_INFLUENCES / 4).filter(|set| influences.iter().any(|vertex| vertex.weights[4 * set] > 0.0))
    {
        let (joints, weights): (Vec<[u16; 4]>, Vec<[f32; 4]>) = influences
            .iter()
            .map(|vertex| (vertex.joints.as_chunks().0[set], vertex.weights.as_chunks().0[set]))
            .unzip();
        attributes[format!("JOINTS_{set}")] = binary.shorts(&joints).into();
        attributes[format!("WEIGHTS_{set}")] = binary.floats(&weights, VERTICES).into();
    }
    let mut primitive = json!({"attributes": attributes, "indices": binary.indices(&mesh.indices)});
    if let Some(material) = mesh.material {
        primitive["material"] = material.into();
    }
    primitive
}

//! The animator's own things: equipment, levels, other characters, skirts and cloth from a mesh.

mod company;
mod equipment;
mod levels;
mod secondary;

use crate::harness::*;
use glam::{Affine3A, Vec3};
use serde_json::Value;
use std::path::Path;
use tonus_core::authoring::rest_from_bones;
use tonus_core::{Bone, Skeleton, Transform};
use tonus_formats::{BoneKind, Mesh, Rig, SceneryPart, SkinJoint};
use tonus_lab::Document;
use tonus_lab::model::source::Source;
use tonus_lab::take::{Frame, Take, TakeRequest};

/// Vertices, and three indices for each triangle.
pub type Triangles = (Vec<[f32; 3]>, Vec<u32>);

pub fn cuboid(low: [f32; 3], high: [f32; 3]) -> Triangles {
    let corner = |index: usize| std::array::from_fn(|axis| [low, high][index >> axis & 1][axis]);
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    ((0..8).map(corner).collect(), faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect())
}

/// A file with no skeleton.
pub fn write_model(file: &Path, meshes: &[(&str, Triangles)]) {
    let parts = meshes.iter().map(|(name, (positions, indices))| SceneryPart {
        name: (*name).to_owned(),
        positions,
        normals: &[],
        colors: &[],
        indices,
        is_water: false,
        copies: Vec::new(),
    });
    std::fs::write(file, tonus_formats::write_scenery(&parts.collect::<Vec<_>>())).unwrap();
}

/// Adds a bone at a place in the rest pose.
fn add_bone(rig: &mut Rig, name: &str, parent: &str, at: Vec3) {
    let old = &rig.skeleton;
    let bone = |it: usize| Bone {
        name: old.names()[it].clone(),
        parent: old.parents()[it],
        rest: old.rest_pose()[it],
    };
    let parent = old.find(parent).unwrap();
    let rest =
        Transform::from_translation(rest_from_bones(old)[parent].inverse().transform_point3(at).to_array());
    rig.skeleton = Skeleton::new((0..old.bone_count()).map(bone).chain([Bone {
        name: name.into(),
        parent: Some(parent),
        rest,
    }]))
    .unwrap();
    rig.bone_kinds.push(BoneKind::Joint);
}

/// Adds a box, given in the rest pose, that one bone moves.
fn add_box(rig: &mut Rig, name: &str, bone: &str, low: [f32; 3], high: [f32; 3]) {
    let (bone, (positions, indices)) = (rig.skeleton.find(bone).unwrap(), cuboid(low, high));
    let bone_from_mesh: Affine3A = rest_from_bones(&rig.skeleton)[bone].inverse();
    rig.meshes.push(Mesh {
        name: name.into(),
        normals: tonus_formats::smooth_normals(&positions, &indices),
        joints: vec![[0; 8]; 8],
        weights: vec![[1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]; 8],
        skin: vec![SkinJoint { bone, bone_from_mesh }],
        positions,
        indices,
        ..Mesh::default()
    });
}

/// The mannequin with a sword in a socket, a shield and a cape.
pub fn soldier_rig() -> Rig {
    let mut rig = tonus_assets::mannequin();
    add_bone(&mut rig, "socket", "rightHand", Vec3::new(-0.82, 1.42, 0.0));
    add_box(&mut rig, "Blade", "socket", [-0.84, 1.41, -0.12], [-0.8, 1.43, 0.9]);
    add_box(&mut rig, "Buckler", "leftLowerArm", [0.4, 1.5, -0.25], [0.85, 1.53, 0.25]);
    add_box(&mut rig, "Cape", "upperChest", [-0.25, 0.6, -0.2], [0.25, 1.45, -0.19]);
    rig
}

fn project_of(rig: &Rig) -> Document {
    Document::from_sources(Source::generated("hero", rig).unwrap(), Vec::new()).unwrap()
}

fn soldier() -> Document {
    static DOCUMENT: std::sync::LazyLock<Document> = std::sync::LazyLock::new(|| project_of(&soldier_rig()));
    DOCUMENT.clone()
}

fn add_scenario(document: &mut Document, scenario: Value) -> TakeRequest {
    let name = document.project.add_scenario(serde_json::from_value(scenario).unwrap()).unwrap();
    TakeRequest { scenario: Some(name), ..TakeRequest::default() }
}

fn play(document: &Document, scenario: Value) -> Take {
    let mut document = document.clone();
    let request = add_scenario(&mut document, scenario);
    simulate(&document, &request)
}

fn bone_at(take: &Take, frame: &Frame, bone: &str) -> Vec3 {
    frame.detail().bones[take.binding.skeleton.find(bone).unwrap()].translation.into()
}

fn path_of(take: &Take, bone: &str) -> Vec<Vec3> {
    per_frame(take, |frame| bone_at(take, frame, bone))
}

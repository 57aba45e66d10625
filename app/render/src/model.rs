//! A rig made ready to draw. This is the slow part, and needs no GL, so it can run on any thread.

use crate::Color;
use crate::bounds::{self, Aabb};
use crate::ghost_color;
use crate::tessellation::flat;
use glam::{Affine3A, Vec3};
use image::RgbaImage;
use std::collections::BTreeMap;
use tonus_core::authoring::rest_from_bones;
use tonus_formats::{BoneKind, Image, MAX_INFLUENCES, Material, Mesh, Rig, SkinJoint};

/// Pixels a side. Every OpenGL 3.3 driver in use takes it, and a viewport shows no more.
const MAX_TEXTURE_SIDE: u32 = 2048;
/// A weaker influence moves a vertex too little to count toward that bone's box.
const BOX_WEIGHT: f32 = 0.1;
/// A drawn bone's half-width, as a share of its length and at most of the skeleton's size.
const STICK_WIDTH: f32 = 0.12;
const MAX_STICK_WIDTH: f32 = 0.016;

/// A rig's meshes and decoded textures. A rig with no mesh gets one that shows its bones.
#[derive(Debug)]
pub struct Model {
    pub(crate) meshes: Vec<Mesh>,
    /// Per mesh, its place among the rig's.
    pub(crate) places: Vec<usize>,
    pub(crate) materials: Vec<Material>,
    pub(crate) images: Vec<Option<RgbaImage>>,
    /// Per mesh and bone that moves it, the box around that skin in the bone's frame.
    pub(crate) bone_boxes: Vec<Vec<(usize, Aabb)>>,
    /// One that stands out against its materials.
    pub ghost_color: Color,
    /// Textures that could not be decoded, a sentence each. Their materials are drawn plain.
    pub warnings: Vec<String>,
}

impl Model {
    pub fn new(rig: &Rig) -> Self {
        let drawn = rig.meshes.iter().cloned().enumerate().filter(|(_, mesh)| !mesh.indices.is_empty());
        let (mut places, mut meshes): (Vec<usize>, Vec<Mesh>) = drawn.unzip();
        if meshes.is_empty() {
            meshes.extend(Some(bone_sticks(rig)).filter(|mesh| !mesh.indices.is_empty()));
            places.push(rig.meshes.len());
        }
        let mut warnings = Vec::new();
        let decode_if_used = |(index, image): (usize, &Image)| {
            rig.materials.iter().find(|material| material.base_color_image == Some(index))?;
            let warn =
                |error| warnings.push(format!("The texture \"{}\" cannot be read: {error}", image.name));
            decode(image).map_err(warn).ok()
        };
        let images: Vec<_> = rig.images.iter().enumerate().map(decode_if_used).collect();
        Self {
            bone_boxes: meshes.iter().map(bone_boxes).collect(),
            ghost_color: ghost_color::against(&meshes, &rig.materials, &images),
            meshes,
            places,
            materials: rig.materials.clone(),
            images,
            warnings,
        }
    }
}

fn decode(image: &Image) -> image::ImageResult<RgbaImage> {
    let decoded = image::load_from_memory(&image.encoded)?;
    let too_large = decoded.width().max(decoded.height()) > MAX_TEXTURE_SIDE;
    Ok(if too_large { decoded.thumbnail(MAX_TEXTURE_SIDE, MAX_TEXTURE_SIDE) } else { decoded }.into_rgba8())
}

fn bone_boxes(mesh: &Mesh) -> Vec<(usize, Aabb)> {
    let mut ranges: BTreeMap<usize, Aabb> = BTreeMap::new();
    for ((position, joints), weights) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights) {
        for (&joint, _) in joints.iter().zip(weights).take_while(|(_, weight)| **weight >= BOX_WEIGHT) {
            let joint = mesh.skin[usize::from(joint)];
            let point = joint.bone_from_mesh.transform_point3(Vec3::from(*position));
            ranges.entry(joint.bone).or_insert_with(Aabb::new_invalid).take_point(point);
        }
    }
    ranges.into_iter().collect()
}

/// An octahedron from each joint to each of its children, as animation tools draw bones.
fn bone_sticks(rig: &Rig) -> Mesh {
    let rest_from_bones = rest_from_bones(&rig.skeleton);
    let origin = |bone: usize| Vec3::from(rest_from_bones[bone].translation);
    let size = bounds::around((0..rest_from_bones.len()).map(origin)).extents().length();
    let mut mesh = Mesh::default();
    for (child, parent) in rig.skeleton.parents().iter().enumerate() {
        let Some(bone) = parent.filter(|&bone| rig.bone_kinds.get(bone) == Some(&BoneKind::Joint)) else {
            continue;
        };
        let bone_from_mesh = rest_from_bones[bone].inverse();
        add_stick(&mut mesh, bone, bone_from_mesh, [origin(bone), origin(child)], size * MAX_STICK_WIDTH);
    }
    mesh
}

fn add_stick(mesh: &mut Mesh, bone: usize, bone_from_mesh: Affine3A, [head, tail]: [Vec3; 2], widest: f32) {
    let (Some(along), Ok(joint)) = ((tail - head).try_normalize(), u16::try_from(mesh.skin.len())) else {
        return;
    };
    if !bone_from_mesh.is_finite() {
        return;
    }
    mesh.skin.push(SkinJoint { bone, bone_from_mesh });
    let across = along.any_orthonormal_vector();
    let width = (head.distance(tail) * STICK_WIDTH).min(widest);
    let waist = [across, along.cross(across), -across, across.cross(along)]
        .map(|side| head.lerp(tail, 0.18) + side * width);
    for side in 0..4 {
        let (from, to) = (waist[side], waist[(side + 1) % 4]);
        for (corner, normal) in [[head, to, from], [tail, from, to]].into_iter().flat_map(flat) {
            mesh.indices.push(mesh.positions.len() as u32);
            mesh.positions.push(corner.into());
            mesh.normals.push(normal.into());
            mesh.joints.push([joint; MAX_INFLUENCES]);
            mesh.weights.push(std::array::from_fn(|slot| if slot == 0 { 1.0 } else { 0.0 }));
        }
    }
}

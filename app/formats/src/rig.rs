//! A rig as every format delivers it.

use crate::{Constraint, Encoding, FbxNode, Morph, MorphTarget, MorphTrack};
use glam::{Affine3A, Vec3};
use smart_default::SmartDefault;
use std::path::PathBuf;
use tonus_core::{Clip, Skeleton};

/// Bones that can move one vertex. Further, weaker ones are dropped and the rest renormalised.
pub const MAX_INFLUENCES: usize = 8;

pub(crate) const OTHER_TEXTURES: &str = "its textures other than the base colour's";

/// A skeleton, its meshes and the clips of one file, as the file declares them.
///
/// The skeleton's placement turns the file's own units and axes to metres and Y up.
#[derive(Debug, Clone, Default)]
pub struct Rig {
    pub skeleton: Skeleton,
    /// One per bone.
    pub bone_kinds: Vec<BoneKind>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// In the file's order, with the file's names, empty ones included.
    pub clips: Vec<Clip>,
    pub morphs: Vec<Morph>,
    pub morph_tracks: Vec<MorphTrack>,
    /// A VRM's, each after those that it depends on.
    pub constraints: Vec<Constraint>,
    /// A glTF's, if it has several.
    pub scenes: Vec<Scene>,
    /// The one whose meshes it has, if that is not the one that its file opens on.
    pub other_scene: Option<usize>,
    /// If it is [a part of its file](Self::without), each bone's index among the whole file's. Otherwise empty.
    pub file_bones: Vec<usize>,
    /// The extensions that its file requires for its looks, and that Tonus cannot draw.
    pub unhonoured: Vec<String>,
    /// The file's own humanoid map: bone index and VRM 1.0 role name.
    pub humanoid: Vec<(usize, String)>,
    /// A VRM's, in the order of their bones.
    pub springs: Vec<SpringBone>,
    /// Which kind of VRM its file is, if it is one.
    pub vrm: Option<Vrm>,
    /// Frames a second, if its file states them, as an FBX does.
    pub fps: Option<f64>,
    /// One per bone if its file is an FBX, and otherwise none.
    pub fbx_nodes: Vec<FbxNode>,
    /// What an FBX file has that no bake of it can keep, a noun each.
    pub unread: Vec<String>,
    /// What else its model has that is not in `meshes` and `materials`, a noun each.
    pub undrawn: Vec<&'static str>,
    /// The one that was named for its file. A byte order mark outranks it.
    pub encoding: Encoding,
    /// What was skipped or repaired, a sentence each.
    pub warnings: Vec<String>,
    /// Every file that was read: the rig's own first, then its buffers and textures.
    pub files: Vec<PathBuf>,
    /// Every path at which the file may mean a buffer or a texture, also those that Tonus has no use for.
    pub links: Vec<PathBuf>,
    /// Whether Tonus baked it from takes, so that it stands and starts as it should, and nothing needs guessing.
    pub is_baked: bool,
}

impl Rig {
    /// A rig of joints alone.
    pub fn new(skeleton: Skeleton) -> Self {
        Self { bone_kinds: vec![BoneKind::Joint; skeleton.bone_count()], skeleton, ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scene {
    /// Empty if it has none.
    pub name: String,
    /// The topmost of its bones.
    pub roots: Vec<usize>,
    /// Whether the rig has its meshes.
    pub is_shown: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vrm {
    /// An avatar that faces −Z.
    Version0,
    /// An avatar that faces +Z.
    Version1,
    Animation,
}

/// A bone that swings by itself, with VRM's settings.
#[derive(Debug, Clone, PartialEq)]
pub struct SpringBone {
    pub bone: usize,
    /// m/s at which its tip is pulled toward its keys, and downward.
    pub stiffness: f32,
    pub gravity: f32,
    /// The share of its tip's speed that it loses in a frame.
    pub drag: f32,
    /// In the file's units.
    pub radius: f32,
    /// Whether it has a centre that moves with the character.
    pub ignores_travel: bool,
    pub colliders: Vec<SpringCollider>,
}

/// A capsule that a spring bone stays out of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SpringCollider {
    pub bone: usize,
    /// In that bone's frame. They are the same for a sphere.
    pub ends: [Vec3; 2],
    /// In the file's units.
    pub radius: f32,
}

/// Why a node of the file is in the skeleton.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoneKind {
    /// The file calls it a joint or bone; or, where it has none, it is animated.
    Joint,
    /// It only carries joints or meshes, as an armature object does.
    Carrier,
    /// It only marks where its parent ends, as a BVH End Site does.
    Tip,
}

/// Triangles of one material. A rigid mesh is skinned wholly to one bone.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub name: String,
    /// With each morph at its usual weight.
    pub positions: Vec<[f32; 3]>,
    /// One per vertex, of unit length.
    pub normals: Vec<[f32; 3]>,
    /// One per vertex with the origin at the top left, or empty.
    pub uvs: Vec<[f32; 2]>,
    /// Linear RGBA per vertex, or empty.
    pub colors: Vec<[f32; 4]>,
    /// Three per triangle, all in range.
    pub indices: Vec<u32>,
    /// Per vertex, indices into `skin`, strongest first, all in range.
    pub joints: Vec<[u16; MAX_INFLUENCES]>,
    /// Per vertex, summing to 1.
    pub weights: Vec<[f32; MAX_INFLUENCES]>,
    pub skin: Vec<SkinJoint>,
    /// An index into the rig's materials.
    pub material: Option<usize>,
    pub targets: Vec<MorphTarget>,
}

/// A bone that moves a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SkinJoint {
    pub bone: usize,
    /// The inverse bind matrix.
    pub bone_from_mesh: Affine3A,
}

impl Mesh {
    /// The bones that move a vertex, strongest first, with their weights.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.joints[vertex].into_iter().zip(self.weights[vertex]);
        pairs
            .filter(|&(_, weight)| weight > 0.0)
            .map(|(joint, weight)| (self.skin[usize::from(joint)].bone, weight))
    }

    /// Every vertex, skinned to a pose.
    pub fn skinned_positions(&self, world_from_bones: &[Affine3A]) -> Vec<Vec3> {
        let world_from_mesh: Vec<Affine3A> =
            self.skin.iter().map(|joint| world_from_bones[joint.bone] * joint.bone_from_mesh).collect();
        let skin_vertex = |vertex: usize| {
            let position = Vec3::from(self.positions[vertex]);
            let pairs = self.joints[vertex].into_iter().zip(self.weights[vertex]);
            pairs
                .take_while(|&(_, weight)| weight > 0.0)
                .map(|(joint, weight)| {
                    world_from_mesh[usize::from(joint)].transform_point3(position) * weight
                })
                .sum()
        };
        (0..self.positions.len()).map(skin_vertex).collect()
    }
}

/// A metallic-roughness material.
#[derive(Debug, Clone, PartialEq, SmartDefault)]
pub struct Material {
    pub name: String,
    /// Linear RGBA, multiplied by the texture and the vertex colours.
    #[default([0.6, 0.6, 0.6, 1.0])]
    pub base_color: [f32; 4],
    /// An index into the rig's images, holding sRGB colour.
    pub base_color_image: Option<usize>,
    /// Across and down the image.
    pub wrap: [Wrap; 2],
    pub metallic: f32,
    #[default(0.7)]
    pub roughness: f32,
    /// Linear RGB.
    pub emissive: [f32; 3],
    /// Where alpha is below this, nothing is drawn; `None` is opaque.
    pub alpha_cutoff: Option<f32>,
    /// Whether what lies behind shows through it, as far as its alpha says.
    pub is_blended: bool,
    /// Whether it shows its colour as it is, in any light.
    pub is_unlit: bool,
}

impl Material {
    /// Where it is not blended, as in a shadow or a heat map, it is cut out where it is nearly clear.
    pub(crate) fn blended(self) -> Self {
        Self { alpha_cutoff: Some(0.1), is_blended: true, ..self }
    }
}

/// What a texture shows beyond its edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// Each with its number in glTF.
    pub(crate) const CODES: [(Self, u64); 3] =
        [(Self::Repeat, 10497), (Self::Clamp, 33071), (Self::Mirror, 33648)];
}

/// A PNG, JPEG or WebP whose header has been validated. Only the renderer pays for decoding it.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub name: String,
    pub encoded: Vec<u8>,
    /// Unless it is inside the rig's own file or one of its buffers.
    pub file: Option<PathBuf>,
}

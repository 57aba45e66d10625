//! A model in a pose, with those of its meshes that are seen.

use crate::Model;
use crate::bounds::{self, Aabb};
use glam::{Affine3A, Mat4, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tonus_formats::{Mesh, smooth_normals};

/// Meshes are known by their places among the rig's.
#[derive(Debug, Clone)]
pub struct PosedModel {
    pub model: Arc<Model>,
    /// One per bone of the model's rig.
    pub world_from_bones: Vec<Affine3A>,
    /// Per morph of the rig, how far its weight is from the usual one. May be empty.
    pub morphs: Vec<f32>,
    pub hidden: BTreeSet<usize>,
    /// Per bone, whether its skin is left out. May be empty.
    pub hidden_bones: Vec<bool>,
    /// Meshes that are not where their bones put them, with each vertex's place in the world.
    pub moved: BTreeMap<usize, Vec<[f32; 3]>>,
}

impl PosedModel {
    /// All of it, with every morph at its usual weight.
    pub fn new(model: Arc<Model>, world_from_bones: Vec<Affine3A>) -> Self {
        Self {
            model,
            world_from_bones,
            morphs: Vec::new(),
            hidden: BTreeSet::new(),
            hidden_bones: Vec::new(),
            moved: BTreeMap::new(),
        }
    }

    /// Points whose hull holds the whole skin; far fewer than its vertices.
    pub fn outline(&self) -> impl Iterator<Item = Vec3> {
        self.bone_boxes().flat_map(|(bone, bounds)| {
            let world_from_bone = self.world_from_bone(*bone);
            bounds.vertices().map(|corner| world_from_bone.transform_point3(corner))
        })
    }

    /// Those of a box around the skin, along the world's axes.
    pub fn box_corners(&self) -> [Vec3; 8] {
        self.bounds().vertices()
    }

    /// Whether the model's own mesh of this index is drawn.
    pub(crate) fn shows(&self, mesh: usize) -> bool {
        !self.hidden.contains(&self.model.places[mesh])
    }

    fn bone_boxes(&self) -> impl Iterator<Item = &(usize, Aabb)> {
        let meshes = self.model.bone_boxes.iter().enumerate();
        meshes
            .filter(|(mesh, _)| self.shows(*mesh))
            .flat_map(|(_, boxes)| boxes)
            .filter(|(bone, _)| self.shows_bone(*bone))
    }

    pub(crate) fn shows_bone(&self, bone: usize) -> bool {
        self.hidden_bones.get(bone) != Some(&true)
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let skinned =
            self.bone_boxes().map(|(bone, bounds)| bounds::moved(bounds, &self.world_from_bone(*bone)));
        let moved = self.moved.values().map(|points| bounds::around(points.iter().copied().map(Vec3::from)));
        bounds::union(skinned.chain(moved))
    }

    pub(crate) fn world_from_bone(&self, bone: usize) -> Affine3A {
        self.world_from_bones.get(bone).copied().unwrap_or_default()
    }

    fn moved(&self, mesh: usize) -> Option<&Vec<[f32; 3]>> {
        let moved = self.moved.get(&self.model.places[mesh]);
        moved.filter(|points| points.len() == self.model.meshes[mesh].positions.len())
    }

    /// A mesh's vertices in the world.
    pub(crate) fn vertices(&self, mesh: usize) -> Vec<Vec3> {
        let skinned = || self.model.meshes[mesh].skinned_positions(&self.world_from_bones);
        self.moved(mesh).map_or_else(skinned, |points| points.iter().copied().map(Vec3::from).collect())
    }

    /// A mesh's positions and normals before skinning, if they are not the model's own.
    pub(crate) fn reshaped(&self, index: usize) -> Option<[Vec<[f32; 3]>; 2]> {
        let mesh = &self.model.meshes[index];
        let Some(points) = self.moved(index) else {
            return mesh.morphed(|morph| self.morphs.get(morph).copied().unwrap_or_default());
        };
        let positions = self.unskinned(mesh, points);
        let normals = smooth_normals(&positions, &mesh.indices);
        Some([positions, normals])
    }

    /// The positions that skinning carries to `points`.
    fn unskinned(&self, mesh: &Mesh, points: &[[f32; 3]]) -> Vec<[f32; 3]> {
        let joints = mesh.skin.iter().map(|it| Mat4::from(self.world_from_bone(it.bone) * it.bone_from_mesh));
        let joints: Vec<Mat4> = joints.collect();
        let unskin = |((point, of), weights): ((&[f32; 3], &[u16; 8]), &[f32; 8])| {
            let blend: Mat4 =
                of.iter().zip(weights).map(|(&joint, &weight)| joints[usize::from(joint)] * weight).sum();
            Affine3A::from_mat4(blend).inverse().transform_point3((*point).into()).into()
        };
        points.iter().zip(&mesh.joints).zip(&mesh.weights).map(unskin).collect()
    }

    /// Whether only the bones tell the two apart, so that they can be drawn together.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && (&self.morphs, &self.hidden, &self.moved) == (&other.morphs, &other.hidden, &other.moved)
            && self.hidden_bones == other.hidden_bones
    }
}

impl PartialEq for PosedModel {
    fn eq(&self, other: &Self) -> bool {
        self.is_like(other) && self.world_from_bones == other.world_from_bones
    }
}

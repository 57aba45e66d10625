//! Modelling: lofted parts, bound to bones and gathered into one mesh per finish.

mod grid;
mod loft;

pub(crate) use loft::{Loft, Panel, ring};

use crate::armature::{Armature, Side};
use crate::spline::ease;
use glam::{Affine3A, Vec3};
use grid::Grid;
use tonus_core::Clip;
use tonus_formats::{Influences, Material, Mesh, Rig, SkinJoint, smooth_normals};

/// The materials that all the characters share. None is orange, which is the ghost's colour.
#[derive(Clone, Copy)]
pub(crate) enum Finish {
    Shell,
    Joint,
    Visor,
    Accent,
}

impl Finish {
    const ALL: [Self; 4] = [Self::Shell, Self::Joint, Self::Visor, Self::Accent];

    fn material(self) -> Material {
        let (name, base_color, roughness, emissive) = match self {
            Self::Shell => ("shell", [0.66, 0.635, 0.59, 1.0], 0.45, [0.0; 3]),
            Self::Joint => ("joint", [0.055, 0.068, 0.09, 1.0], 0.6, [0.0; 3]),
            Self::Visor => ("visor", [0.012, 0.018, 0.03, 1.0], 0.22, [0.0; 3]),
            Self::Accent => ("accent", [0.05, 0.5, 0.7, 1.0], 0.35, [0.02, 0.3, 0.45]),
        };
        Material { name: name.into(), base_color, roughness, emissive, ..Material::default() }
    }
}

/// Which bones move a part: the first, handing over to each next one along an axis.
pub(crate) struct Skinning {
    axis: Vec3,
    first: &'static str,
    handovers: Vec<(&'static str, [f32; 2])>,
}

impl Skinning {
    pub fn rigid(bone: &'static str) -> Self {
        Self::along(Vec3::ZERO, bone)
    }

    pub fn along(axis: Vec3, first: &'static str) -> Self {
        Self { axis, first, handovers: Vec::new() }
    }

    /// `bone` takes over smoothly between two places on the axis.
    pub fn then(mut self, bone: &'static str, from: f32, to: f32) -> Self {
        self.handovers.push((bone, [from, to]));
        self
    }

    /// One weight per bone, in order, summing to 1.
    fn weights(&self, point: Vec3) -> Vec<f32> {
        let mut weights = vec![1.0];
        for &(_, [from, to]) in &self.handovers {
            let share = ease(point.dot(self.axis), from, to);
            weights.iter_mut().for_each(|weight| *weight *= 1.0 - share);
            weights.push(share);
        }
        weights
    }
}

/// A character's skin while it is being modelled.
pub(crate) struct Sculpture<'a> {
    armature: &'a Armature,
    meshes: [Mesh; 4],
}

impl<'a> Sculpture<'a> {
    pub fn new(armature: &'a Armature) -> Self {
        let joint = |(bone, &place): (usize, &Vec3)| SkinJoint {
            bone,
            bone_from_mesh: Affine3A::from_translation(-place),
        };
        let meshes = Finish::ALL.map(|finish| Mesh {
            name: finish.material().name,
            skin: armature.joints.iter().enumerate().map(joint).collect(),
            material: Some(finish as usize),
            ..Mesh::default()
        });
        Self { armature, meshes }
    }

    pub fn add(&mut self, finish: Finish, skinning: &Skinning, part: &Grid) {
        self.add_on(Side::Left, finish, skinning, part);
    }

    /// Adds a left part and its mirror image.
    pub fn pair(&mut self, finish: Finish, skinning: &Skinning, part: &Grid) {
        for side in Side::BOTH {
            self.add_on(side, finish, skinning, part);
        }
    }

    fn add_on(&mut self, side: Side, finish: Finish, skinning: &Skinning, part: &Grid) {
        let names = [skinning.first].into_iter().chain(skinning.handovers.iter().map(|handover| handover.0));
        let bones: Vec<u16> = names.map(|name| self.armature.bone_on(side, name) as u16).collect();
        let mesh = &mut self.meshes[finish as usize];
        let first = mesh.positions.len() as u32;
        let normals = smooth_normals(&part.points, part.triangles.as_flattened());
        for (&point, normal) in part.points.iter().zip(normals) {
            let mut influences = Influences::default();
            for (&bone, weight) in bones.iter().zip(skinning.weights(point.into())) {
                influences.add(bone, weight);
            }
            mesh.positions.push(side.point(point.into()).into());
            mesh.normals.push(side.point(normal.into()).into());
            mesh.joints.push(influences.joints);
            mesh.weights.push(influences.weights);
        }
        for &[a, b, c] in &part.triangles {
            let corners = if side == Side::Left { [a, b, c] } else { [a, c, b] };
            mesh.indices.extend(corners.map(|corner| first + corner));
        }
    }

    /// Its meshes under one name, to join those of a rig.
    pub fn into_item(self, name: &str) -> impl Iterator<Item = Mesh> + use<'_> {
        self.meshes
            .into_iter()
            .filter(|mesh| !mesh.indices.is_empty())
            .map(|mesh| Mesh { name: name.to_owned(), ..mesh })
    }

    pub fn into_rig(self, clips: Vec<Clip>) -> Rig {
        Rig {
            meshes: self.meshes.into(),
            materials: Finish::ALL.map(Finish::material).into(),
            clips,
            ..Rig::new(self.armature.skeleton.clone())
        }
    }
}

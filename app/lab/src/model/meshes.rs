//! The rig's meshes, by name: which are seen, and the outline of their skin that a tuning carries.

use super::cloth::sheets;
use super::hull::outermost;
use super::is_default;
use glam::Vec3;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use tonus_core::authoring::{TuningFile, rest_from_bones};
use tonus_formats::{Mesh, Rig};

/// Metres at size 1 by which the skin may stand out of its outline.
const TOLERANCE: f32 = 0.0015;
/// Per bone. Each costs time beside a wall.
const MOST_POINTS: usize = 128;
/// A vertex belongs to the bone that moves it most, and to any other with this much weight.
const SHARED_WEIGHT: f32 = 0.3;
/// Points are written to a tenth of a millimetre at size 1.
const STEPS: f32 = 1e4;

/// What the user has said of a mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MeshSettings {
    /// It is not drawn, and may go into walls. Equipment is stowed instead.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The bodies' shapes are fitted without it.
    #[serde(skip_serializing_if = "is_default")]
    pub unfitted: bool,
}

pub type Meshes = BTreeMap<String, MeshSettings>;

/// What a mesh is to a tuning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Body,
    Hidden,
    /// With its place in the equipment.
    Item(usize),
    /// With its place among the cloths.
    Cloth(usize),
}

/// Each name once, in the file's order. A mesh of several materials is several of the rig's.
pub fn names(rig: &Rig) -> impl Iterator<Item = &str> {
    rig.meshes.iter().map(|mesh| mesh.name.as_str()).unique()
}

/// One for each of the rig's meshes.
pub fn uses(rig: &Rig, settings: &Meshes, tuning: &TuningFile) -> Vec<Use> {
    let cloths = sheets(tuning).unwrap_or_default();
    let use_of = |Mesh { name, .. }: &Mesh| {
        let item = tuning.equipment.iter().position(|item| item.name == *name && item.model.is_none());
        let hidden = settings.get(name).is_some_and(|it| it.hidden).then_some(Use::Hidden);
        let cloth = cloths.iter().position(|sheet| sheet.mesh.as_ref() == Some(name));
        item.map(Use::Item).or(hidden).or(cloth.map(Use::Cloth)).unwrap_or(Use::Body)
    };
    rig.meshes.iter().map(use_of).collect()
}

/// The vertices of the meshes of this name, in the rest pose.
pub fn rest_vertices(rig: &Rig, name: &str) -> Vec<Vec3> {
    let rest = rest_from_bones(&rig.skeleton);
    rig.meshes
        .iter()
        .filter(|mesh| mesh.name == name)
        .flat_map(|mesh| mesh.skinned_positions(&rest))
        .collect()
}

type Outline = BTreeMap<String, Vec<f32>>;

/// The last outline of one rig, with the meshes that it is of. Every edit asks for it again.
#[derive(Debug, Clone, Default)]
pub(crate) struct Outlines(Arc<Mutex<(Vec<Use>, Outline)>>);

impl Outlines {
    /// A tuning's `skin`. Strands that swing keep themselves out of walls, and must not push the character.
    pub fn of(&self, rig: &Rig, uses: Vec<Use>, tuning: &TuningFile) -> Outline {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != uses {
            last.1 = outline(rig, &uses, tuning.ragdoll.size());
            last.0 = uses;
        }
        let (skeleton, mut swings) = (&rig.skeleton, Vec::new());
        for (name, parent) in skeleton.names().iter().zip(skeleton.parents()) {
            let own =
                tuning.ragdoll.body_on(name).map(|body| body.strand.as_ref().is_some_and(|it| !it.stiff));
            swings.push(own.unwrap_or(parent.is_some_and(|parent| swings[parent])));
        }
        let stays = |(bone, _): &(&String, _)| skeleton.find(bone).is_some_and(|bone| !swings[bone]);
        last.1.iter().filter(stays).map(|(bone, points)| (bone.clone(), points.clone())).collect()
    }
}

fn outline(rig: &Rig, uses: &[Use], size: f32) -> Outline {
    let rest = rest_from_bones(&rig.skeleton);
    let mut points = vec![Vec::new(); rest.len()];
    for (mesh, _) in rig.meshes.iter().zip(uses).filter(|(_, it)| **it == Use::Body) {
        for (vertex, point) in mesh.skinned_positions(&rest).into_iter().enumerate() {
            let owners = mesh
                .influences(vertex)
                .enumerate()
                .take_while(|(rank, it)| *rank == 0 || it.1 >= SHARED_WEIGHT);
            owners.for_each(|(_, (bone, _))| points[bone].push(point - Vec3::from(rest[bone].translation)));
        }
    }
    let steps = STEPS / libm::powf(10.0, libm::log10f(size).round());
    let written = |(name, mut points): (&String, Vec<Vec3>)| {
        points.retain(|point| point.length() < 10.0 * size);
        let numbers =
            outermost(&points, TOLERANCE * size, MOST_POINTS).into_iter().flat_map(|point| point.to_array());
        (name.clone(), numbers.map(|number| (number * steps).round() / steps + 0.0).collect_vec())
    };
    rig.skeleton
        .names()
        .iter()
        .zip(points)
        .filter(|(_, it)| !it.is_empty())
        .map(written)
        .filter(|(_, it)| !it.is_empty())
        .collect()
}

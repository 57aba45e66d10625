//! Records a fit, and tells hand edits and a changed rig from it.

use crate::model::fit_record::{FitRecord, Parts};
use crate::{Library, Project};
use glam::{DVec3, Vec3};
use itertools::chain;
use serde::Serialize;
use tonus_core::authoring::{Body, Ragdoll, rest_from_bones};
use tonus_formats::Rig;

/// Of the rig's height: 2 mm on a human. Exporters' rounding moves joints and skin by less.
pub(crate) const UNMOVED: f32 = 0.001;

impl FitRecord {
    /// The record of a project whose ragdoll has just been fitted, on the placement that was guessed.
    pub fn new(project: &Project, library: &Library) -> Self {
        let (ragdoll, skeleton) = (&project.tuning.ragdoll, &library.rig.skeleton);
        let places = rest_from_bones(skeleton)
            .into_iter()
            .map(|bone| bone.translation.to_array().map(|metres| written(metres.into())));
        Self {
            rig: rig_print(&library.source.rig),
            choices: choices_print(project),
            guess: project.placement,
            skin: skin_summary(&library.rig),
            bones: skeleton.names().iter().cloned().zip(places).collect(),
            bodies: ragdoll.bodies.iter().map(|body| (body.bone.clone(), body_prints(body))).collect(),
            no_collision: ragdoll.no_collision.clone(),
            shelved: Vec::new(),
        }
    }

    /// Whether a body's shape, mass, limit, parent or riders differ from what was fitted.
    pub fn is_hand_edited(&self, body: &Body) -> bool {
        self.bodies.get(&body.bone) != Some(&body_prints(body))
    }

    /// Whether its shape, its mass and its limit do, each.
    pub fn hand_edited_parts(&self, body: &Body) -> [bool; 3] {
        let prints = body_prints(body);
        [0, 1, 2].map(|part| self.bodies.get(&body.bone).is_none_or(|fitted| fitted[part] != prints[part]))
    }

    /// Whether the skin, and every joint that is left, is where it was.
    pub(super) fn has_build_of(&self, rig: &Rig, ragdoll: &Ragdoll) -> bool {
        let (rest, tolerance) = (rest_from_bones(&rig.skeleton), UNMOVED * ragdoll.height);
        let in_place = |body: &Body| {
            let bone = rig.skeleton.find(&body.bone);
            bone.is_none_or(|bone| Vec3::from(rest[bone].translation).distance(body.rest.into()) < tolerance)
        };
        ragdoll.bodies.iter().all(in_place)
            && self.skin.iter().zip(skin_summary(rig)).all(|(old, new)| (old - new).abs() < tolerance)
    }
}

/// Weighted by area, so that a mesh that an exporter splits or welds differently gives the same figures.
fn skin_summary(rig: &Rig) -> [f32; 6] {
    let rest = rest_from_bones(&rig.skeleton);
    let (mut area, mut sum, mut squares) = (0.0, DVec3::ZERO, DVec3::ZERO);
    for mesh in &rig.meshes {
        let at = mesh.skinned_positions(&rest);
        for corners in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| at[corner as usize].as_dvec3());
            let (weight, middle) = ((b - a).cross(c - a).length(), (a + b + c) / 3.0);
            if weight.is_finite() {
                (area, sum, squares) =
                    (area + weight, sum + weight * middle, squares + weight * middle * middle);
            }
        }
    }
    if area == 0.0 {
        return [0.0; 6];
    }
    let middle = sum / area;
    let spread = (squares / area - middle * middle).max(DVec3::ZERO).map(f64::sqrt);
    [middle.x, middle.y, middle.z, spread.x, spread.y, spread.z].map(written)
}

/// Metres as they are saved: to a hundredth of a millimetre, and always a number.
fn written(metres: f64) -> f32 {
    Some(((metres * 1e5).round() / 1e5) as f32 + 0.0).filter(|metres| metres.is_finite()).unwrap_or_default()
}

fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> u32 {
    tonus_formats::Fnv::BITS_32.with(bytes).value() as u32
}

fn print_of(value: &impl Serialize) -> u32 {
    fingerprint(serde_json::to_vec(value).unwrap_or_default())
}

pub(super) fn body_prints(body: &Body) -> Parts<u32> {
    let Body { shape, mass, limit, parent, riders, .. } = body;
    [print_of(shape), print_of(mass), print_of(limit), print_of(parent), print_of(riders)]
}

pub(super) fn choices_print(project: &Project) -> u32 {
    let unfitted = project.meshes.iter().filter(|(_, it)| it.unfitted).map(|(name, _)| print_of(name));
    unfitted.fold(print_of(&(project.placement, &project.roles)), u32::wrapping_add)
}

/// Of what a ragdoll is fitted to. Clips and materials are left out, so that new keys change nothing.
pub(super) fn rig_print(rig: &Rig) -> u32 {
    let skeleton = &rig.skeleton;
    let bones =
        (skeleton.names(), skeleton.parents(), skeleton.rest_pose(), skeleton.placement(), &rig.humanoid);
    let skin = rig.meshes.iter().flat_map(|mesh| mesh.positions.as_flattened());
    fingerprint(chain!(print_of(&bones).to_le_bytes(), skin.flat_map(|number| number.to_le_bytes())))
}

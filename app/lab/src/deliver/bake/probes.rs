//! Where an error is measured: at the corners of a box on each bone, around the bone and every vertex that it moves.
//!
//! A skinned vertex is an average of points in those boxes, so it errs no more than their corners do.

use glam::{Affine3A, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use tonus_core::authoring::rest_from_bones;
use tonus_formats::Rig;

/// Metres at size 1: half the least box, so that a bone with no skin still keeps its rotation.
const LEAST_HALF: f32 = 0.03;

/// Per bone, in its frame.
pub(super) struct Probes(Vec<[Vec3; 8]>);

impl Probes {
    pub(super) fn of(rig: &Rig, size: f32) -> Self {
        let least_box = |rest: Affine3A| {
            let half = Vec3::from([0, 1, 2].map(|axis| LEAST_HALF * size / rest.matrix3.col(axis).length()));
            let half = if half.is_finite() { half } else { Vec3::splat(LEAST_HALF * size) };
            Aabb::new(-half, half)
        };
        let mut boxes: Vec<Aabb> = rest_from_bones(&rig.skeleton).into_iter().map(least_box).collect();
        for mesh in &rig.meshes {
            for ((position, joints), weights) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights) {
                for (&joint, _) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
                    let joint = mesh.skin[usize::from(joint)];
                    let point = joint.bone_from_mesh.transform_point3(Vec3::from(*position));
                    boxes[joint.bone].take_point(point);
                }
            }
        }
        Self(boxes.iter().map(Aabb::vertices).collect())
    }

    /// Metres: the furthest that anything on a bone is between two of its matrices.
    pub(super) fn distance(&self, bone: usize, one: &Affine3A, other: &Affine3A) -> f32 {
        let apart = Affine3A {
            matrix3: one.matrix3 - other.matrix3,
            translation: one.translation - other.translation,
        };
        self.furthest(bone, &apart)
    }

    /// Metres from a bone to the furthest thing on it.
    pub(super) fn reach(&self, bone: usize, matrix: &Affine3A) -> f32 {
        self.furthest(bone, &Affine3A { translation: glam::Vec3A::ZERO, ..*matrix })
    }

    fn furthest(&self, bone: usize, matrix: &Affine3A) -> f32 {
        let corners =
            self.0[bone].iter().map(|&corner| matrix.transform_point3a(corner.into()).length_squared());
        corners.fold(0.0, f32::max).sqrt()
    }
}

//! VRM's node constraints: a bone turns with another.

use glam::{Affine3A, Quat, Vec3};
use tonus_core::authoring::{Rigid, affine};
use tonus_core::{Skeleton, Transform};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Constraint {
    pub bone: usize,
    pub source: usize,
    pub kind: ConstraintKind,
    /// From 0 to 1.
    pub weight: f32,
}

/// The axes are the constrained bone's own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ConstraintKind {
    /// It turns from its rest as the source does from its own.
    Rotation,
    /// It takes only the source's turn about this axis.
    Roll(Vec3),
    /// This axis points at the source.
    Aim(Vec3),
}

impl Constraint {
    /// Sets the constrained bone's rotation in a pose.
    pub fn apply(&self, skeleton: &Skeleton, pose: &mut [Transform]) {
        let rotation = |pose: &[Transform], bone: usize| Quat::from_array(pose[bone].rotation);
        let [rest, source_rest] = [self.bone, self.source].map(|bone| rotation(skeleton.rest_pose(), bone));
        let source = rotation(pose, self.source);
        let wanted = match self.kind {
            ConstraintKind::Rotation => rest * source_rest.inverse() * source,
            ConstraintKind::Roll(axis) => {
                let turn = rest.inverse() * source * source_rest.inverse() * rest;
                rest * Quat::from_rotation_arc(axis, (turn * axis).normalize_or(axis)).inverse() * turn
            }
            ConstraintKind::Aim(axis) => {
                let model_from = |bone: Option<usize>| {
                    let lineage = std::iter::successors(bone, |&bone| skeleton.parents()[bone]);
                    Rigid::of(&lineage.fold(Affine3A::IDENTITY, |below, bone| affine(&pose[bone]) * below))
                };
                let parent = model_from(skeleton.parents()[self.bone]).rotation;
                let way = model_from(Some(self.source)).position - model_from(Some(self.bone)).position;
                let from = (rest * axis).normalize_or(axis);
                Quat::from_rotation_arc(from, (parent.inverse() * way).normalize_or(from)) * rest
            }
        };
        pose[self.bone].rotation = rest.slerp(wanted, self.weight).normalize().to_array();
    }
}

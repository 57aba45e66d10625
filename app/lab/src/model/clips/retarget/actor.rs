//! One side of a retarget.

use crate::model::anatomy::{Bounds, Placement, Role};
use crate::model::hierarchy::Hierarchy;
use glam::{Affine3A, Vec3};
use tonus_core::authoring::{Rigid, affine, rest_from_bones, world_from_bones};
use tonus_core::{Skeleton, Transform};
use tonus_formats::{BoneKind, Rig};

/// A rig that has been stood up, with its roles and its rest pose in world space.
pub(in crate::model::clips) struct Actor<'a> {
    /// As its file declares it.
    pub rig: &'a Rig,
    pub roles: Vec<Option<Role>>,
    pub placement: Placement,
    /// With the placement applied.
    pub skeleton: Skeleton,
    pub rest_matrices: Vec<Affine3A>,
    pub rest: Vec<Rigid>,
    /// Metres: the longest side of the box around its joints.
    pub size: f32,
}

impl<'a> Actor<'a> {
    pub fn new(rig: &'a Rig, roles: &[Option<Role>], placement: Placement) -> Self {
        let skeleton = rig.skeleton.clone().with_placement(placement.apply(rig.skeleton.placement()));
        let rest_matrices = rest_from_bones(&skeleton);
        let rest: Vec<Rigid> = rest_matrices.iter().map(Rigid::of).collect();
        let joints = rest.iter().zip(&rig.bone_kinds).filter(|(_, kind)| **kind != BoneKind::Carrier);
        let size = Bounds::of(joints.map(|(joint, _)| joint.position)).size().max_element();
        let size = if size > 0.0 { size } else { 1.0 };
        Self { rig, roles: roles.to_vec(), placement, skeleton, rest_matrices, rest, size }
    }

    pub fn placed(&self, placement: Placement) -> Self {
        Self::new(self.rig, &self.roles, placement)
    }

    /// Larger by `factor`, about the world's origin.
    pub fn scaled(&self, factor: f32) -> Self {
        let Placement { scale, lift, .. } = self.placement;
        self.placed(Placement { scale: scale * factor, lift: lift * factor, ..self.placement })
    }

    pub fn role(&self, bone: usize) -> Option<Role> {
        *self.roles.get(bone)?
    }

    pub fn find(&self, role: Role) -> Option<usize> {
        role.find(&self.roles)
    }

    /// Where the bone with a role is at rest.
    pub fn at(&self, role: Role) -> Option<Vec3> {
        Some(self.rest[self.find(role)?].position)
    }

    /// From one bone to another, at rest.
    pub fn span(&self, from: usize, to: usize) -> Vec3 {
        self.rest[to].position - self.rest[from].position
    }

    /// The same, in the axes of the first.
    pub fn local_span(&self, from: usize, to: usize) -> Vec3 {
        self.rest[from].rotation.inverse() * self.span(from, to)
    }

    pub fn parent(&self, bone: usize) -> Option<usize> {
        self.skeleton.parents()[bone]
    }

    pub fn world_from_model(&self) -> Affine3A {
        affine(&self.skeleton.placement())
    }

    /// One bone's world matrix in a pose.
    pub fn matrix(&self, bone: usize, pose: &[Transform]) -> Affine3A {
        self.world_from_model()
            * self.lineage(bone).fold(Affine3A::IDENTITY, |below, bone| affine(&pose[bone]) * below)
    }

    /// Every bone's world frame in a pose.
    pub fn frames(&self, pose: &[Transform]) -> Vec<Rigid> {
        world_from_bones(&self.skeleton, pose, &Transform::IDENTITY).iter().map(Rigid::of).collect()
    }
}

impl Hierarchy for Actor<'_> {
    fn parents(&self) -> &[Option<usize>] {
        self.skeleton.parents()
    }
}

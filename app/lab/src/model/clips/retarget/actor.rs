//! One side of a retarget.

use crate::model::anatomy::{Bounds, Placement, Role, figure, figure_pose};
use crate::model::hierarchy::{Hierarchy, Tree};
use glam::{Affine3A, Vec3};
use std::cell::OnceCell;
use std::rc::Rc;
use tonus_core::authoring::{Rigid, affine, rest_from_bones, world_from_bones};
use tonus_core::{Bone, Skeleton, Transform};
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
    /// The pose that it has in place of a rest pose that means nothing.
    stand_in: Option<Rc<[Transform]>>,
    body: Rc<OnceCell<Tree>>,
}

impl<'a> Actor<'a> {
    pub fn new(rig: &'a Rig, roles: &[Option<Role>], placement: Placement) -> Self {
        Self::resting(rig, roles, placement, None)
    }

    fn resting(
        rig: &'a Rig,
        roles: &[Option<Role>],
        placement: Placement,
        stand_in: Option<Rc<[Transform]>>,
    ) -> Self {
        let own = &rig.skeleton;
        let reposed = stand_in.as_ref().and_then(|pose| {
            let bone = |bone: usize| Bone {
                name: own.names()[bone].clone(),
                parent: own.parents()[bone],
                rest: pose[bone],
            };
            Skeleton::new((0..pose.len()).map(bone)).ok()
        });
        let skeleton =
            reposed.unwrap_or_else(|| own.clone()).with_placement(placement.apply(own.placement()));
        let rest_matrices = rest_from_bones(&skeleton);
        let rest: Vec<Rigid> = rest_matrices.iter().map(Rigid::of).collect();
        let joints = rest.iter().zip(&rig.bone_kinds).filter(|(_, kind)| **kind != BoneKind::Carrier);
        let size = Bounds::of(joints.map(|(joint, _)| joint.position)).size().max_element();
        let size = if size > 0.0 { size } else { 1.0 };
        Self {
            rig,
            roles: roles.to_vec(),
            placement,
            skeleton,
            rest_matrices,
            rest,
            size,
            stand_in,
            body: Rc::default(),
        }
    }

    pub fn placed(&self, placement: Placement) -> Self {
        Self {
            body: self.body.clone(),
            ..Self::resting(self.rig, &self.roles, placement, self.stand_in.clone())
        }
    }

    /// At rest in a pose from its motion, if its own rest pose means nothing.
    pub fn in_figure_pose(&self) -> Option<Self> {
        Some(Self::resting(self.rig, &self.roles, self.placement, Some(figure_pose(self.rig)?.into())))
    }

    /// How its bones hang together as a body.
    pub fn body(&self) -> &Tree {
        self.body.get_or_init(|| figure(self.rig, &self.roles).tree)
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

//! Reads and turns bones in the root's space, with no buffer, whatever their axes, scale and mirroring.

use crate::math::{Rigid, affine};
use crate::{Skeleton, Transform};
use glam::{Affine3A, Quat, Vec3A};

pub(super) struct Posing<'a> {
    pub skeleton: &'a Skeleton,
    pub pose: &'a mut [Transform],
}

/// A bone, seen in axes of our choosing.
#[derive(Debug, Clone, Copy)]
pub(super) struct Segment {
    pub bone: usize,
    pub bone_from_segment: Quat,
}

impl Segment {
    /// The segment that has these axes in the rest pose.
    pub fn new(rest: &Posing, bone: usize, axes: Quat) -> Self {
        Self { bone, bone_from_segment: rest.frame(bone).rotation.conjugate() * axes }
    }
}

impl Posing<'_> {
    fn root_from_parent(&self, bone: usize) -> Affine3A {
        let ancestors = self.skeleton.chain(bone).skip(1);
        let chain = ancestors.fold(Affine3A::IDENTITY, |below, above| affine(&self.pose[above]) * below);
        affine(&self.skeleton.placement()) * chain
    }

    pub fn frame(&self, bone: usize) -> Rigid {
        Rigid::of(&(self.root_from_parent(bone) * affine(&self.pose[bone])))
    }

    pub fn axes(&self, segment: Segment) -> Quat {
        self.frame(segment.bone).rotation * segment.bone_from_segment
    }

    /// Turns a bone, and all below it, about its own origin.
    pub fn turn(&mut self, bone: usize, turn: Quat) {
        let (parent, axis) = (self.root_from_parent(bone).matrix3, Vec3A::from(turn.xyz()));
        // Under a mirror, the same turn goes the other way round.
        let own_axis = parent.inverse() * axis * parent.determinant().signum();
        let Some(own_axis) = own_axis.try_normalize() else { return };
        let own = Quat::from_vec4((own_axis * axis.length()).extend(turn.w));
        let rotation = &mut self.pose[bone].rotation;
        *rotation = (own * Quat::from_array(*rotation)).normalize().to_array();
    }

    pub fn set_axes(&mut self, segment: Segment, axes: Quat) {
        self.turn(segment.bone, axes * self.axes(segment).conjugate());
    }
}

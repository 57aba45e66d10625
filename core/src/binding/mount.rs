//! Where a bone is on a body. Fingers and sockets have no bodies, and their keys move them about on the hand.

use crate::math::{Rigid, affine};
use crate::{Skeleton, Transform};
use glam::{Affine3A, Quat};

/// The way from one bone to another. Both frames are those of bodies: at the bone, with the axes of rest space.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mount {
    /// From the two bones' nearest common ancestor, down to the body's bone and down to the other.
    to_body: Vec<usize>,
    to_bone: Vec<usize>,
    body_from_own_bone: Affine3A,
    /// The mounted frame's axes in its bone's frame.
    pub bone_from_frame: Quat,
    /// Its place in the rest pose.
    pub rest: Rigid,
}

impl Mount {
    /// `rest` has every bone's matrix in rest space.
    pub fn new(skeleton: &Skeleton, rest: &[Affine3A], own_bone: usize, bone: usize) -> Self {
        let below = |from: usize, other: usize| {
            let is_apart = |above: &usize| skeleton.chain(other).all(|it| it != *above);
            let mut way: Vec<usize> = skeleton.chain(from).take_while(is_apart).collect();
            way.reverse();
            way
        };
        Self {
            to_body: below(own_bone, bone),
            to_bone: below(bone, own_bone),
            body_from_own_bone: Affine3A::from_mat3(rest[own_bone].matrix3.into()),
            bone_from_frame: Rigid::of(&rest[bone]).rotation.conjugate(),
            rest: Rigid::new((rest[bone].translation - rest[own_bone].translation).into(), Quat::IDENTITY),
        }
    }

    /// `local` gives a bone's transform in its parent.
    pub fn place(&self, local: impl Fn(usize) -> Transform) -> Rigid {
        if self.to_body.is_empty() && self.to_bone.is_empty() {
            return Rigid::IDENTITY;
        }
        let up = self
            .to_body
            .iter()
            .rev()
            .fold(self.body_from_own_bone, |so_far, &it| so_far * affine(&local(it)).inverse());
        let placed = Rigid::of(&self.to_bone.iter().fold(up, |so_far, &it| so_far * affine(&local(it))));
        // A clip may hide a bone by scaling it to zero.
        if placed.position.is_finite() {
            Rigid::new(placed.position, placed.rotation * self.bone_from_frame)
        } else {
            self.rest
        }
    }

    /// The bones whose keys move it.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        self.to_body.iter().chain(&self.to_bone).copied()
    }
}

//! A ragdoll's pose: from the bones' matrices to the bodies' frames, and between the world and joint space.

use super::Binding;
use crate::Transform;
use crate::buffers::Buffer;
use crate::math::{Rigid, affine};
use glam::Affine3A;

impl Binding {
    /// The matrices that [`place_bodies`](Self::place_bodies) needs. Those of fingers and faces are left as they were.
    pub(crate) fn place_needed_bones(&self, pose: &[Transform], root: Affine3A, bones: &mut Vec<Affine3A>) {
        let world_from_model = root * affine(&self.skeleton.placement());
        bones.resize(pose.len().max(bones.len()), Affine3A::IDENTITY);
        for &bone in &self.needed_bones {
            let parent = self.skeleton.parents()[bone].map_or(&world_from_model, |parent| &bones[parent]);
            bones[bone] = *parent * affine(&pose[bone]);
        }
    }

    /// Each body's frame, from its bone's matrix.
    pub fn place_bodies(&self, world_from_bones: &[Affine3A], out: &mut Vec<Rigid>) {
        out.refill(self.bodies.iter().map(|body| body.frame(&world_from_bones[body.bone])));
    }

    /// The same, as a new list.
    pub(crate) fn frames(&self, world_from_bones: &[Affine3A]) -> Vec<Rigid> {
        self.bodies.iter().map(|body| body.frame(&world_from_bones[body.bone])).collect()
    }

    /// Each body's frame in its parent body's; the root's is in the world.
    pub(crate) fn to_joints(&self, world: &[Rigid], joints: &mut Vec<Rigid>) {
        let bodies = self.bodies.iter().zip(world);
        joints.refill(bodies.map(|(body, frame)| body.parent.map_or(*frame, |it| world[it].seeing(frame))));
    }

    /// The inverse of [`to_joints`](Self::to_joints).
    pub(crate) fn to_world(&self, joints: &[Rigid], world: &mut Vec<Rigid>) {
        world.resize(self.bodies.len(), Rigid::IDENTITY);
        for &body in &self.by_depth {
            world[body] =
                self.bodies[body].parent.map_or(joints[body], |parent| world[parent] * joints[body]);
        }
    }
}

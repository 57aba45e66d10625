//! A ragdoll's pose, between the world and joint space.

use super::Binding;
use crate::buffers::Buffer;
use crate::math::Rigid;

/// Each body's frame in its parent body's; the root's is in the world.
pub(crate) fn to_joints(binding: &Binding, world: &[Rigid], joints: &mut Vec<Rigid>) {
    let bodies = binding.bodies.iter().zip(world);
    joints.refill(
        bodies.map(|(body, &frame)| body.parent.map_or(frame, |parent| world[parent].seeing(&frame))),
    );
}

/// The inverse of [`to_joints`].
pub(crate) fn to_world(binding: &Binding, joints: &[Rigid], world: &mut Vec<Rigid>) {
    world.clear();
    for (body, &joint) in binding.bodies.iter().zip(joints) {
        world.push(body.parent.map_or(joint, |parent| world[parent] * joint));
    }
}

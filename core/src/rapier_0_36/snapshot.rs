//! Copies of a world, for rollback.

use rapier3d::prelude::*;

/// A copy of a world that steps to the same bits. With clones of the characters in it, that is a snapshot.
///
/// A game that keeps rapier's sets apart clones each of them, and restores them with a **new** `PhysicsPipeline`:
/// an old one remembers joints of the future that was discarded.
///
/// ```
/// # use tonus_core::rapier_0_36::{Character, copy_world, rapier3d::prelude::PhysicsWorld};
/// # fn roll_back(mut world: PhysicsWorld, mut character: Character) {
/// let snapshot = (copy_world(&world), character.clone());
/// // … steps that turn out to be mispredicted …
/// (world, character) = (copy_world(&snapshot.0), snapshot.1.clone());
/// # }
/// ```
pub fn copy_world(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::new()
    }
}

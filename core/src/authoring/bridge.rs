//! For the editor, whose characters live in a scene and whose props and debris in a rapier world. They meet as they do
//! in a game's own.

use crate::rapier_0_36::{Bodies, give};
use crate::scene::{Character, LooseBody, Scene, Shape};
use rapier3d::prelude::*;

/// A scene's character as kinematic bodies in a rapier world.
#[derive(Debug, Clone)]
pub struct ShownBodies(Bodies);

impl ShownBodies {
    /// With the props that it holds now.
    pub fn new(world: &mut PhysicsWorld, character: &Character) -> Self {
        Self(Bodies::insert(&mut world.into(), &character.state, false))
    }

    /// Call it after the scene's step and before the world's.
    pub fn follow(&mut self, world: &mut PhysicsWorld, character: &Character) {
        self.0.show(&mut world.into(), &character.state, character.state.jumped, false);
    }

    /// The index of the body that has this collider.
    pub fn body_of(&self, collider: ColliderHandle) -> Option<usize> {
        self.0.body_of(collider)
    }
}

/// Gives a prop what the scene's step did to its mirror, as far as [`ShownBodies`] will not.
pub fn give_blow(world: &mut PhysicsWorld, body: RigidBodyHandle, scene: &Scene, mirror: LooseBody) {
    if let Some(dynamics) = scene.view.entry(mirror.0).and_then(|entry| entry.dynamics) {
        give(&mut world.into(), body, &dynamics.push);
    }
}

/// A collider's shape, shared with it.
pub fn shape_of(collider: &Collider) -> Shape {
    Shape::of(collider.shared_shape().clone())
}

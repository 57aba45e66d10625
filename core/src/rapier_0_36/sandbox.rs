//! The rapier world behind a private world.

use super::{Sets, collider_for, move_kinematic, to_pose};
use crate::Tuning;
use crate::transform::math::Rigid;
use crate::tuning::ragdoll::Shape as TunedShape;
use rapier3d::prelude::*;

pub(crate) struct Sandbox(Box<PhysicsWorld>);

/// Rapier's default world, with the step, gravity and unit of length that a tuning was previewed with.
pub fn preview_world(tuning: &Tuning) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = tuning.gravity().into();
    world.integration_parameters.dt = tuning.step_seconds();
    world.integration_parameters.length_unit = tuning.length_unit();
    world
}

impl Sandbox {
    pub fn new(tuning: &Tuning) -> Self {
        Self(Box::new(preview_world(tuning)))
    }

    pub fn sets(&mut self) -> Sets<'_> {
        (&mut *self.0).into()
    }

    pub fn step(&mut self) {
        self.0.step();
    }

    /// Adds a shape, or a half-space for `None`. It stays fixed until it is first moved.
    pub fn add(&mut self, shape: Option<&TunedShape>, frame: &Rigid) -> (u32, u32) {
        let collider =
            shape.map_or_else(|| ColliderBuilder::new(SharedShape::halfspace(Vector::Y)), collider_for);
        self.0
            .insert(RigidBodyBuilder::fixed().pose(to_pose(frame)), collider.friction(1.0))
            .0
            .into_raw_parts()
    }

    pub fn move_to(&mut self, (index, generation): (u32, u32), frame: &Rigid, jump: bool) {
        if let Some(body) = self.0.bodies.get_mut(RigidBodyHandle::from_raw_parts(index, generation)) {
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            if jump {
                body.set_position(to_pose(frame), true);
            }
            move_kinematic(body, frame);
        }
    }

    pub fn remove(&mut self, (index, generation): (u32, u32)) {
        self.0.remove_body(RigidBodyHandle::from_raw_parts(index, generation));
    }
}

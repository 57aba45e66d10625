//! One body of a character, as a rigid body and a collider.

use crate::binding::geometry::Geometry;
use crate::math::Velocity;
use glam::Vec3;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Part {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// What its joint hangs from: the parent body, or for the first body of a passenger chain a kinematic
    /// stand-in for it, because joints always pull both ways.
    pub holder: Option<RigidBodyHandle>,
    /// Where rapier has its joint on the parent body.
    pub anchor: Vec3,
}

pub(super) fn velocity_of(body: &RigidBody) -> Velocity {
    Velocity { linear: body.linvel(), angular: body.angvel() }
}

pub(super) fn set_velocity(body: &mut RigidBody, velocity: Velocity) {
    body.set_linvel(velocity.linear, false);
    body.set_angvel(velocity.angular, false);
}

pub(crate) fn collider_for(Geometry { shape, offset }: &Geometry) -> ColliderBuilder {
    ColliderBuilder::new(shape.clone()).position(*offset)
}

/// A collider of a character's body, whose mass is set apart.
pub(super) fn body_collider(geometry: &Geometry) -> ColliderBuilder {
    collider_for(geometry)
        .density(0.0)
        .friction_combine_rule(CoefficientCombineRule::Multiply)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

/// Rapier reuses a pair's contacts, material included, until one of its colliders is marked as changed.
pub(super) fn refresh_contacts(collider: &mut Collider) {
    collider.set_shape(collider.shared_shape().clone());
}

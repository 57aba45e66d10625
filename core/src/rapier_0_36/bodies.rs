//! A character's rigid bodies: making them, reading them and removing them.

use super::calming::Calming;
use super::colliders::body_collider;
use super::joints::Joints;
use super::parking::{Mover, PARKED_MARK};
use super::{Sets, to_pose};
use crate::Error;
use crate::collision::pairs::Pair;
use crate::math::Velocity;
use crate::step::State;
use glam::Vec3;
use rapier3d::prelude::*;

#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// What its joint hangs from: the parent body, or for the first body of a passenger chain a kinematic
    /// stand-in for it, because joints always pull both ways.
    pub holder: Option<RigidBodyHandle>,
    /// Where rapier has its joint on the parent body.
    pub anchor: Vec3,
}

/// A character's share of a rapier world. It holds only handles.
#[derive(Debug, Clone)]
pub struct Bodies {
    pub(super) parts: Vec<Part>,
    /// The bone, the body and the collider of each prop.
    pub(super) props: Vec<(usize, usize, ColliderHandle)>,
    /// The fixed body that pins hang from, and the stand-ins.
    helpers: Vec<RigidBodyHandle>,
    pub(super) joints: Joints,
    /// The pairs that pass through each other for now. They are kept up only while rapier solves the character.
    pub(super) waivers: Vec<(Pair, ImpulseJointHandle)>,
    pub(super) calming: Calming,
    pub(super) mover: Mover,
    /// Whether anything but the character can see or remove its bodies.
    pub(super) is_shared: bool,
    /// Only a private world can tell.
    pub(crate) is_world_unchanged: bool,
}

impl Bodies {
    /// The bodies start parked.
    pub(crate) fn insert(sets: &mut Sets, state: &State, is_shared: bool) -> Self {
        let world_anchor = sets.bodies.insert(RigidBodyBuilder::fixed());
        let (mut parts, mut helpers) = (Vec::<Part>::with_capacity(state.bodies.len()), vec![world_anchor]);
        for (index, bound) in state.binding.bodies.iter().enumerate() {
            let body = RigidBodyBuilder::kinematic_position_based()
                .enabled(is_shared)
                .pose(to_pose(&state.keyed[index]))
                .dominance_group(PARKED_MARK)
                // A sword swing turns more than the 45° a step that rapier otherwise allows.
                .allow_fast_rotation(true)
                .gyroscopic_forces_enabled(false);
            let body = sets.bodies.insert(body);
            let collider = body_collider(&state.binding.tuning.0.ragdoll.bodies[index].shape);
            let collider = sets.colliders.insert_with_parent(collider, body, sets.bodies);
            let holder = bound.parent.map(|parent| {
                if !state.binding.boards_at(index) {
                    return parts[parent].body;
                }
                let stand_in = sets
                    .bodies
                    .insert(RigidBodyBuilder::kinematic_position_based().pose(to_pose(&state.keyed[parent])));
                helpers.push(stand_in);
                stand_in
            });
            parts.push(Part { body, collider, holder, anchor: state.targets.end_joints[index].position });
        }
        Self {
            joints: Joints::new(world_anchor),
            waivers: Vec::new(),
            mover: if is_shared { Mover::Character } else { Mover::Nobody },
            is_shared,
            is_world_unchanged: false,
            props: Vec::new(),
            calming: Calming::default(),
            parts,
            helpers,
        }
    }

    pub(super) fn remove(self, sets: &mut Sets) {
        for body in self.parts.iter().map(|part| part.body).chain(self.helpers) {
            sets.remove_body(body);
        }
    }

    /// After this, indexing the sets with the character's handles cannot panic.
    pub(super) fn check_present(&self, sets: &Sets) -> Result<(), Error> {
        let mut bodies = self.parts.iter().map(|part| &part.body).chain(&self.helpers);
        let mut colliders = self
            .parts
            .iter()
            .map(|part| &part.collider)
            .chain(self.props.iter().map(|(.., collider)| collider));
        if !self.is_shared
            || bodies.all(|&body| sets.bodies.contains(body))
                && colliders.all(|&collider| sets.colliders.contains(collider))
        {
            return Ok(());
        }
        Err(Error::invalid(
            "the character",
            "its bodies are not in this world. Pass the world that it was spawned in",
        ))
    }
}

pub(super) fn velocity_of(body: &RigidBody) -> Velocity {
    Velocity { linear: body.linvel(), angular: body.angvel() }
}

pub(super) fn set_velocity(body: &mut RigidBody, velocity: Velocity) {
    body.set_linvel(velocity.linear, false);
    body.set_angvel(velocity.angular, false);
}

pub(super) fn mass_properties(state: &State, index: usize) -> MassProperties {
    let body = &state.binding.bodies[index];
    MassProperties::with_principal_inertia_frame(
        body.center,
        body.mass,
        state.inertias[index].own,
        body.inertia.1,
    )
}

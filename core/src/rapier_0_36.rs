//! Characters in a game's own rapier 0.36 world. Rapier's types appear in this module alone.
//!
//! It needs neither `user_data` nor hooks, and never changes the world's parameters.

mod bodies;
mod calming;
mod colliders;
mod driving;
mod joints;
mod nearby;
mod part;
mod retune;
pub(crate) mod sandbox;
mod self_collision;
mod showing;
mod snapshot;

pub use bodies::Bodies;
/// The version of rapier that this module is built on.
pub use rapier3d;
pub(crate) use sandbox::Sandbox;
pub use snapshot::copy_world;
#[cfg(feature = "authoring")]
pub(crate) use {nearby::give, part::collider_for};

use crate::binding::Binding;
use crate::math::Rigid;
use crate::step::{self, Scratch, State, Status};
use crate::{Contact, Error, Grip, Skeleton, Solid, Step, Tuning};
use rapier3d::prelude::*;

/// A character in a rapier world.
pub type Character = crate::Character<Bodies>;

/// The parts of a rapier world that a character touches. `(&mut world).into()` makes one from a [`PhysicsWorld`].
pub struct Sets<'a> {
    /// Read for the step's length and the solver's iterations.
    pub integration_parameters: &'a IntegrationParameters,
    /// Read for which way is up.
    pub gravity: Vector,
    /// Gains one body per tuned body. Under `always_full`, also a fixed one for the pins.
    pub bodies: &'a mut RigidBodySet,
    /// Gains one collider per tuned body.
    pub colliders: &'a mut ColliderSet,
    /// Read for what holds a prop. Under `always_full` it gains the motors, limits and pins.
    pub impulse_joints: &'a mut ImpulseJointSet,
    /// Needed to remove bodies.
    pub multibody_joints: &'a mut MultibodyJointSet,
    /// Needed to remove bodies.
    pub soft_bodies: &'a mut SoftBodySet,
    /// Needed to remove bodies.
    pub islands: &'a mut IslandManager,
    /// Read for nearby obstacles.
    pub broad_phase: &'a BroadPhaseBvh,
    /// Read for contacts, under `always_full`.
    pub narrow_phase: &'a NarrowPhase,
}

impl<'a> From<&'a mut PhysicsWorld> for Sets<'a> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        Self {
            integration_parameters: &world.integration_parameters,
            gravity: world.gravity,
            bodies: &mut world.bodies,
            colliders: &mut world.colliders,
            impulse_joints: &mut world.impulse_joints,
            multibody_joints: &mut world.multibody_joints,
            soft_bodies: &mut world.soft_bodies,
            islands: &mut world.islands,
            broad_phase: &world.broad_phase,
            narrow_phase: &world.narrow_phase,
        }
    }
}

impl Sets<'_> {
    fn remove_body(&mut self, body: RigidBodyHandle) {
        let Self { bodies, islands, colliders, impulse_joints, multibody_joints, soft_bodies, .. } = self;
        bodies.remove(body, islands, colliders, impulse_joints, multibody_joints, soft_bodies, true);
    }
}

impl Character {
    /// Adds a character to the world, standing on the keyframes of `start`, in the tuning's default profile.
    ///
    /// # Errors
    /// If the skeleton lacks a tuned bone or is the wrong size, or the pose is not finite or does not fit it.
    pub fn spawn<'a>(
        world: impl Into<Sets<'a>>,
        tuning: &Tuning,
        skeleton: &Skeleton,
        start: Step,
    ) -> Result<Self, Error> {
        let state = Scratch::lend(|scratch| State::new(Binding::shared(tuning, skeleton)?, &start, scratch))?;
        Ok(Self { host: Bodies::insert(&mut world.into(), &state, tuning.0.solver.always_full), state })
    }

    /// Takes the character toward the keyframes of the coming step's end. Move kinematic obstacles first.
    ///
    /// # Errors
    /// If the pose does not have one transform per bone, or the character is not in this world.
    pub fn before_step<'a>(&mut self, world: impl Into<Sets<'a>>, step: Step) -> Result<(), Error> {
        let (Self { state, host }, sets) = (self, &mut world.into());
        let is_idle = host.stays_idle(state);
        host.validate_present(sets, if is_idle { 1 } else { usize::MAX })?;
        Scratch::lend(|scratch| {
            if host.is_dynamic {
                let engine = host.report(sets, state);
                let movement = step::begin(state, &host.within(sets), Some(engine), &step, scratch)?;
                host.drive(sets, state, movement, scratch);
                scratch.survey.clear();
                return Ok(());
            }
            let world = host.within(sets);
            let jumps = step::take(state, &world, &step, scratch)?;
            let is_watched = world.is_watched.get();
            if is_idle && !host.stays_idle(state) {
                host.validate_present(sets, usize::MAX)?;
            }
            host.show(sets, state, jumps, is_watched);
            for push in state.pushes().iter().filter(|_| state.status == Status::Simulated) {
                nearby::give(sets, RigidBodyHandle::from_raw_parts(push.body.0, push.body.1), push);
            }
            Ok(())
        })
    }

    /// Reads the step's result, for [`draw`](Self::draw) and [`events`](Self::events).
    ///
    /// # Errors
    /// If the character is not in this world.
    pub fn after_step<'a>(&mut self, world: impl Into<Sets<'a>>) -> Result<(), Error> {
        let (Self { state, host }, sets) = (self, &mut world.into());
        host.validate_present(sets, if host.is_dynamic { usize::MAX } else { 1 })?;
        if host.is_dynamic {
            Scratch::lend(|scratch| host.finish(sets, state, |handle, _| handle.into_raw_parts(), scratch));
        }
        Ok(())
    }

    /// Puts a prop in a bone's hand: `solid` is in the bone's frame without its scale, and `mass` in kilograms.
    /// The prop then collides, and slides along walls, as part of the body that moves the bone.
    ///
    /// # Errors
    /// If no body moves the bone, the shape has no volume, or the mass is not above 0.
    pub fn attach<'a>(
        &mut self,
        world: impl Into<Sets<'a>>,
        bone: usize,
        solid: &Solid,
        mass: f32,
    ) -> Result<(), Error> {
        self.host.attach(&mut world.into(), &mut self.state, bone, solid, mass)
    }

    /// Removes every prop on a bone.
    pub fn detach<'a>(&mut self, world: impl Into<Sets<'a>>, bone: usize) {
        self.host.detach(&mut world.into(), &mut self.state, bone);
    }

    /// Holds a body to a collider. See [`grip`](Self::grip). A dynamic body is pulled in turn. Another character is not,
    /// so give the grip to the one that is dragged.
    ///
    /// # Errors
    /// As there.
    pub fn grip_collider(&mut self, grip: Grip, collider: ColliderHandle) -> Result<(), Error> {
        self.state.grip(&grip, Some(collider.into_raw_parts()), false)
    }

    /// Puts all of the character's colliders in these groups. It avoids only the obstacles that they meet.
    pub fn set_collision_groups<'a>(&mut self, world: impl Into<Sets<'a>>, groups: InteractionGroups) {
        let colliders = world.into().colliders;
        for handle in (0..self.host.parts.len()).flat_map(|body| self.host.colliders_of(body)) {
            if let Some(collider) = colliders.get_mut(handle) {
                collider.set_collision_groups(groups);
            }
        }
    }

    /// The collider that one of this character's contacts is with.
    pub fn collider_of(&self, contact: &Contact) -> ColliderHandle {
        ColliderHandle::from_raw_parts(contact.other.0, contact.other.1)
    }

    /// The index of the bone whose body has this collider, as after a ray cast.
    pub fn bone_of(&self, collider: ColliderHandle) -> Option<usize> {
        Some(self.state.binding.bodies[self.host.body_of(collider)?].bone)
    }

    /// Removes everything that the character added to the world.
    pub fn despawn<'a>(self, world: impl Into<Sets<'a>>) {
        self.host.remove(&mut world.into());
    }
}

fn to_pose(frame: &Rigid) -> Pose {
    Pose::from_parts(frame.position, frame.rotation)
}

/// Rapier takes a quaternion that has only changed its sign for a full turn within the step.
fn move_kinematic(body: &mut RigidBody, frame: &Rigid) {
    let rotation = if frame.rotation.dot(*body.rotation()) < 0.0 { -frame.rotation } else { frame.rotation };
    body.set_next_kinematic_position(Pose::from_parts(frame.position, rotation));
}

fn to_rigid(pose: &Pose) -> Rigid {
    Rigid::new(pose.translation, pose.rotation)
}

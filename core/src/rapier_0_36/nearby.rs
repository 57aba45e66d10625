//! A rapier world as a step sees it.

use super::bodies::Bodies;
use super::part::velocity_of;
use super::showing::{is_a_characters, kind_of};
use super::{Sets, to_rigid};
use crate::collision::survey::{Kind, Loose, Material, Search, Survey, Thing};
use crate::event::ThingId;
use crate::math::Velocity;
use crate::solver::Push;
use crate::world::{Conditions, World};
use glam::{Mat3, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;
use std::cell::Cell;

/// Kilograms and kg·m² that stand for a lock, for each of the body's own kilograms or at least for 100.
const LOCKED: f32 = 300.0;

/// m/s: a blow that changes a prop's speed by less is the tremor of one that rests.
const LEAST_BLOW: f32 = 0.02;

/// One character's bodies, with the world that they are in.
pub(super) struct RapierWorld<'a, 'w> {
    bodies: &'a Bodies,
    sets: &'a Sets<'w>,
    /// Whether a survey has found a sensor within reach, or a collider with hooks or events.
    pub is_watched: Cell<bool>,
}

impl World for RapierWorld<'_, '_> {
    fn conditions(&self) -> Conditions {
        let IntegrationParameters { dt, num_solver_iterations, .. } = *self.sets.integration_parameters;
        let substeps = num_solver_iterations as u32;
        Conditions { seconds: dt, gravity: self.sets.gravity, substeps, is_unchanged: false, is_shared: true }
    }

    fn survey(&self, search: &Search, survey: &mut Survey) {
        self.visit_others(search, |(handle, collider)| {
            let has_callbacks = !collider.active_hooks().is_empty() || !collider.active_events().is_empty();
            if collider.is_sensor() || has_callbacks {
                self.is_watched.set(true);
            }
            if !collider.is_sensor() && !self.is_let_through(handle, collider) {
                surveyed(self.sets, handle, collider).into_iter().for_each(|found| survey.add(search, found));
            }
        });
    }

    fn thing(&self, (index, generation): ThingId) -> Option<(Thing, Option<Kind>)> {
        let handle = ColliderHandle::from_raw_parts(index, generation);
        surveyed(self.sets, handle, self.sets.colliders.get(handle).filter(|it| it.is_enabled())?)
    }
}

impl RapierWorld<'_, '_> {
    /// The broad phase has not seen colliders that were added since the last step, so a fresh start searches them
    /// all, apart from a crowd's.
    fn visit_others(&self, search: &Search, visit: impl FnMut((ColliderHandle, &Collider))) {
        let (Self { bodies, sets, .. }, bounds) = (self, search.bounds());
        let filter = QueryFilter::new().groups(sets.colliders[bodies.parts[0].collider].collision_groups());
        let counts = |(handle, collider): &(ColliderHandle, &Collider)| {
            filter.test(sets.bodies, *handle, collider) && bodies.body_of(*handle).is_none()
        };
        if search.is_fresh {
            let is_near = |(_, collider): &(ColliderHandle, &Collider)| {
                !collider.parent().and_then(|body| sets.bodies.get(body)).is_some_and(is_a_characters)
                    && collider.compute_aabb().intersects(&bounds)
            };
            return sets.colliders.iter_enabled().filter(is_near).filter(counts).for_each(visit);
        }
        let dispatcher = sets.narrow_phase.query_dispatcher();
        let tree = sets.broad_phase.as_query_pipeline(dispatcher, sets.bodies, sets.colliders, filter).bvh;
        // Most of what is found is its own, which an index tells without fetching the collider.
        let is_other = |leaf: &u32| bodies.parts.iter().all(|part| part.collider.into_raw_parts().0 != *leaf);
        let leaves = tree.intersect_aabb(&bounds).filter(is_other);
        let found = leaves.filter_map(|leaf| sets.colliders.get_unknown_gen(leaf));
        found.map(|(collider, handle)| (handle, collider)).filter(counts).for_each(visit);
    }

    /// Whether the game keeps a prop from pressing on the character. A hook cannot be asked, so a prop that has one
    /// counts only while rapier holds it off the character's bodies.
    fn is_let_through(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        let Self { bodies, sets, .. } = self;
        let is_prop =
            collider.parent().and_then(|body| sets.bodies.get(body)).is_some_and(RigidBody::is_dynamic);
        let is_solid = |pair: &ContactPair| {
            let is_own = [pair.collider1, pair.collider2].iter().any(|&it| bodies.body_of(it).is_some());
            is_own && pair.manifolds().iter().any(|it| it.data.solver_flags.contains(SolverFlags::default()))
        };
        let has_filter = collider.active_hooks().contains(ActiveHooks::FILTER_CONTACT_PAIRS);
        is_prop
            && (!collider.solver_groups().test(sets.colliders[bodies.parts[0].collider].solver_groups())
                || has_filter && !sets.narrow_phase.contact_pairs_with(handle).any(is_solid))
    }
}

/// Fixed and kinematic colliders are obstacles, unless they are another character's.
fn surveyed(sets: &Sets, handle: ColliderHandle, collider: &Collider) -> Option<(Thing, Option<Kind>)> {
    let thing = |pose: Pose, center: Vec3, velocity: Velocity| Thing {
        id: handle.into_raw_parts(),
        shape: collider.shared_shape().into(),
        material: Material { friction: collider.friction(), restitution: collider.restitution() },
        pose,
        center,
        velocity,
    };
    let pose = *collider.position();
    Some(match collider.parent().and_then(|parent| Some((parent, sets.bodies.get(parent)?))) {
        Some((_, body)) if is_a_characters(body) => {
            (thing(pose, body.center_of_mass(), velocity_of(body)), Some(kind_of(body, sets.colliders)?))
        }
        Some((parent, body)) if body.is_dynamic() && body.mass() > 0.0 => {
            let (loose, center, velocity) = loose_of(sets, parent, body);
            (thing(pose, center, velocity), Some(Kind::Loose(loose)))
        }
        Some((_, body)) if body.is_kinematic() => {
            let (now, seconds) = (body.position(), sets.integration_parameters.dt);
            let next = match body.body_type() {
                RigidBodyType::KinematicVelocityBased => body.predict_position_using_velocity(seconds),
                _ => *body.next_position(),
            };
            let velocity = match next == *now {
                // The game may move it only after the character's step.
                true => Velocity { linear: body.velocity_at_point(now.translation), angular: body.angvel() },
                false => Velocity::between(&to_rigid(now), &to_rigid(&next), Vec3::ZERO, seconds),
            };
            let pose = collider.position_wrt_parent().map_or(pose, |placed| next * *placed);
            (thing(pose, next.translation, velocity), None)
        }
        _ => (thing(pose, pose.translation, Velocity::default()), None),
    })
}

/// How a dynamic body resists, about which point, and how that moves. One that is jointed to the level turns about that joint.
fn loose_of(sets: &Sets, handle: RigidBodyHandle, body: &RigidBody) -> (Loose, Vec3, Velocity) {
    let mut is_carried = false;
    let (own, mut center, mut mass) =
        (&body.mass_properties().local_mprops, body.center_of_mass(), body.mass());
    let turn = Mat3::from_quat(*body.rotation());
    let mut inertia = turn * own.reconstruct_inertia_matrix() * turn.transpose();
    let mut acceleration = sets.gravity * body.gravity_scale() + body.user_force() / mass;
    let (lock, bits) = (LOCKED * mass.max(100.0), body.locked_axes().bits());
    // The low three bits of either of rapier's masks lock moves, and the next three turns.
    let along = |bits: u8, axes: Mat3| {
        axes * Mat3::from_diagonal(Vec3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0))))
            * axes.transpose()
    };
    let mut locks = [bits, bits >> 3].map(|bits| along(bits, Mat3::IDENTITY));
    let joints = sets.impulse_joints.attached_joints(handle).filter(|(.., it)| it.data.is_enabled());
    for (first, second, _, ImpulseJoint { data, .. }) in
        joints.filter(|(.., it)| !it.data.locked_axes.is_empty())
    {
        let (other, frame) =
            if first == handle { (second, data.local_frame1) } else { (first, data.local_frame2) };
        let (frame, bits) = (body.position() * frame, data.locked_axes.bits());
        is_carried |= sets.bodies.get(other).is_some_and(RigidBody::is_kinematic);
        match sets.bodies.get(other).filter(|other| other.is_dynamic()) {
            // It drags that along, and may hang from it.
            Some(other) => (mass, acceleration) = (mass + other.mass(), Vec3::ZERO),
            None => {
                let arm = std::mem::replace(&mut center, frame.translation) - frame.translation;
                let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
                inertia += (Mat3::IDENTITY * arm.length_squared() - outer) * body.mass();
                let axes = Mat3::from_quat(frame.rotation);
                locks = [locks[0] + along(bits, axes), locks[1] + along(bits >> 3, axes)];
            }
        }
    }
    let masses = Mat3::IDENTITY * mass + locks[0] * lock;
    // A point mass has no inertia to invert.
    let free = inertia + Mat3::IDENTITY * (mass * 1e-6);
    let inertia = free + locks[1] * lock;
    let acceleration = masses.inverse() * (acceleration * mass);
    let mut velocity = Velocity { linear: body.velocity_at_point(center), angular: body.angvel() };
    if locks != [Mat3::ZERO; 2] && !is_carried {
        // Rapier's joint gives a little under a character. With a lock's mass behind it, that tremor would throw the character.
        velocity = Velocity {
            linear: masses.inverse() * (velocity.linear * mass),
            angular: inertia.inverse() * (free * velocity.angular),
        };
    }
    (Loose { body: handle.into_raw_parts(), mass: masses, inertia, acceleration }, center, velocity)
}

/// Passes on a blow. The character's kinematic bodies bear and press the prop by themselves, which lets rapier put it to
/// sleep on them; but they would meet it a step late, when the blow has already turned them aside.
pub(crate) fn give(sets: &mut Sets, body: RigidBodyHandle, push: &Push) {
    let Velocity { linear, angular } = push.impulse * push.blow;
    let least = |body: &RigidBody| LEAST_BLOW * sets.integration_parameters.length_unit.sqrt() * body.mass();
    if sets.bodies.get(body).is_some_and(|body| linear.length() > least(body)) {
        sets.bodies[body].apply_impulse_at_point(linear, push.center, true);
        sets.bodies[body].apply_torque_impulse(angular, true);
    }
}

impl Bodies {
    pub(super) fn within<'a, 'w>(&'a self, sets: &'a Sets<'w>) -> RapierWorld<'a, 'w> {
        RapierWorld { bodies: self, sets, is_watched: Cell::new(false) }
    }
}

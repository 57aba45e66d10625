//! The steps of a character that rapier solves, under `always_full`.

use super::bodies::Bodies;
use super::part::{set_velocity, velocity_of};
use super::{Sets, move_kinematic, to_pose, to_rigid};
use crate::Detail;
use crate::constants::LEAST_SLIDE;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity};
use crate::solver::{Touch, is_valid};
use crate::step::{self, Engine, Move, Scratch, State, Status};
use crate::tuning::channel::Channel;
use rapier3d::prelude::*;

impl Bodies {
    /// Copies the bodies' velocities to the state, and tells how they are.
    pub(super) fn report(&self, sets: &Sets, state: &mut State) -> Engine {
        let mut is_pushed = false;
        let parts = self.parts.iter().zip(&mut state.velocities);
        for (part, velocity) in parts.filter(|_| state.status != Status::OnKeys) {
            is_pushed |= std::mem::replace(velocity, velocity_of(&sets.bodies[part.body])) != *velocity;
        }
        // Joined bodies sleep and wake together, so the root and each severed limb tell for all.
        let tells =
            |&body: &usize| body == 0 || state.mixer.severed[body] || state.binding.is_passenger_root(body);
        let is_asleep =
            (0..self.parts.len()).filter(tells).all(|body| sets.bodies[self.parts[body].body].is_sleeping());
        Engine { is_asleep, is_pushed }
    }

    /// Reads rapier's step back.
    pub(super) fn finish(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        id_of: impl Fn(ColliderHandle, &Collider) -> ThingId,
        scratch: &mut Scratch,
    ) {
        if state.status == Status::Asleep && !self.report(sets, state).is_asleep {
            state.wake();
        }
        if state.status != Status::Simulated {
            return;
        }
        let is_valid = self.parts.iter().zip(&mut state.bodies).all(|(part, state)| {
            let body = &sets.bodies[part.body];
            state.simulated = to_rigid(body.position());
            body.is_enabled() && is_valid(&state.simulated)
        });
        if is_valid {
            self.calming.calm(sets, state, &self.parts);
            self.joints.note_strain(sets, state);
            self.report_contacts(sets, state, |handle| id_of(handle, &sets.colliders[handle]));
            for part in self.parts.iter().filter(|_| state.eased == Some(true) && !state.pinned) {
                sets.bodies[part.body].sleep();
            }
            if !self.report(sets, state).is_asleep {
                state.bounce();
            }
        }
        step::finish(state, is_valid, scratch);
    }

    fn report_contacts(&self, sets: &Sets, state: &mut State, id_of: impl Fn(ColliderHandle) -> ThingId) {
        state.touching.begin_step();
        let colliders =
            (0..self.parts.len()).flat_map(|body| self.colliders_of(body).map(move |own| (body, own)));
        for (body, own) in colliders {
            for pair in sets.narrow_phase.contact_pairs_with(own).filter(|it| it.has_any_active_contact()) {
                let (is_first, impulse) = (pair.collider1 == own, pair.total_impulse_magnitude());
                let handle = if is_first { pair.collider2 } else { pair.collider1 };
                if impulse > 0.0
                    && self.body_of(handle).is_none()
                    && let Some((manifold, deepest)) = pair.find_deepest_contact()
                    && let Some(other) = sets.colliders.get(handle)
                {
                    let is_fixed =
                        other.parent().and_then(|it| sets.bodies.get(it)).is_none_or(RigidBody::is_fixed);
                    let local = if is_first { deepest.local_p1 } else { deepest.local_p2 };
                    state.report(Touch {
                        body,
                        other: id_of(handle),
                        point: sets.colliders[own].position() * local,
                        normal: manifold.data.normal * if is_first { -1.0 } else { 1.0 },
                        impulse,
                        restitution: is_fixed.then(|| other.restitution()),
                    });
                }
            }
        }
    }

    /// Hands the coming step's drives to rapier, if the step has any.
    pub(super) fn drive(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        movement: Option<Move>,
        scratch: &mut Scratch,
    ) {
        self.follow_absence(sets, state);
        let Some(movement) = movement else { return };
        self.follow_props(sets, state);
        let Scratch { starts, capsules, survey, .. } = scratch;
        if movement == Move::Restart {
            state.reserve_contacts();
            self.waive_overlaps(sets, state, capsules, |body| state.targets.start[body]);
        }
        // Waking a limp character would keep it from ever coming to rest.
        let is_moved = movement != Move::None || state.eased.is_some();
        let wake = is_moved || state.values_changed || state.was_kicked || !state.is_at_ease();
        if !wake && self.parts.iter().all(|part| sets.bodies[part.body].is_sleeping()) {
            return;
        }
        self.set_solver(sets, state);
        if state.values_changed {
            (0..self.parts.len()).for_each(|index| self.apply_values(sets, state, index));
        }
        self.reposition(sets, state, movement, starts);

        state.drives().launch(starts, &state.kicks);
        for (index, (part, (_, velocity))) in self.parts.iter().zip(&*starts).enumerate() {
            self.set_material(sets, state, index, &starts[index], survey.has_neighbour);
            let body = &mut sets.bodies[part.body];
            if wake {
                body.wake_up(true);
            }
            if body.is_kinematic() {
                move_kinematic(body, &state.targets.end[index]);
            } else {
                set_velocity(body, *velocity);
            }
            if state.binding.is_passenger_root(index)
                && let Some((holder, parent)) = part.holder.zip(state.binding.bodies[index].parent)
            {
                let (frame, velocity) = &starts[parent];
                let next = velocity.carry(frame, state.binding.bodies[parent].center, state.seconds);
                sets.bodies[holder].set_position(to_pose(frame), false);
                if wake || !sets.bodies[self.parts[parent].body].is_sleeping() {
                    move_kinematic(&mut sets.bodies[holder], &next);
                }
            }
        }
        self.joints.drive(sets, state, &self.parts, starts);
        self.update_pairs(sets, state, capsules);
        state.kicks.fill(Velocity::default());
    }

    /// Moves the bodies without giving them velocity, on a restart, a teleport, or when the clip slides joints,
    /// and notes how each then stands and moves.
    fn reposition(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        movement: Move,
        starts: &mut [(Rigid, Velocity)],
    ) {
        for (index, part) in self.parts.iter_mut().enumerate() {
            let body = &sets.bodies[part.body];
            let (mut frame, mut velocity) = (state.bodies[index].simulated, velocity_of(body));
            let anchor = state.targets.end_joints[index].position;
            let is_joined = !body.is_kinematic() && !state.bodies[index].cut;
            if movement == Move::Restart {
                frame = state.targets.start[index];
                velocity = state.restart_velocity(index);
                state.bodies[index].simulated = frame;
                state.earlier[index] = state.bodies[index];
            } else if is_joined && let Some(parent) = state.binding.bodies[index].parent {
                let (before, after) = (&state.bodies[parent].simulated, &starts[parent].0);
                let carried = frame.position + (after.position - before.position);
                let slid = carried + before.rotation * (anchor - part.anchor);
                frame.position =
                    if state.binding.is_passenger_root(index) { after.point(anchor) } else { slid };
            }
            if let Move::Teleport(Rigid { rotation, .. }) = movement {
                velocity = velocity.turned(rotation);
            }
            let slide = body.translation().distance(frame.position);
            if movement != Move::None || state.eased.is_some() || slide > LEAST_SLIDE * state.binding.size {
                let body = &mut sets.bodies[part.body];
                body.set_enabled(true);
                body.set_position(to_pose(&frame), false);
            }
            (part.anchor, starts[index]) = (anchor, (frame, velocity));
        }
    }

    fn set_solver(&self, sets: &mut Sets, state: &State) {
        let world = sets.integration_parameters;
        let passes = if state.detail == Detail::Full { state.binding.tuning.0.solver.iterations } else { 1 };
        let extra_substeps = (state.substeps as usize).saturating_sub(world.num_solver_iterations);
        let extra_passes = (passes as usize).saturating_sub(world.num_internal_pgs_iterations);
        for part in &self.parts {
            let body = &mut sets.bodies[part.body];
            body.set_additional_solver_iterations(extra_substeps);
            body.set_additional_pgs_iterations(extra_passes);
        }
    }

    pub(super) fn apply_values(&self, sets: &mut Sets, state: &State, index: usize) {
        let (values, body) = (&state.mixer.values[index], &mut sets.bodies[self.parts[index].body]);
        let kind =
            if values.is_animated() { RigidBodyType::KinematicPositionBased } else { RigidBodyType::Dynamic };
        body.set_body_type(kind, true);
        body.set_gravity_scale(1.0 - values[Channel::Support], false);
        let (bound, moments) = (&state.binding.bodies[index], state.inertias[index].own);
        let wanted =
            MassProperties::with_principal_inertia_frame(bound.center, bound.mass, moments, bound.inertia.1);
        let present = body.mass_properties().additional_local_mprops.as_deref();
        // Rapier allocates to store them.
        if present != Some(&RigidBodyAdditionalMassProps::MassProps(wanted)) {
            body.set_additional_mass_properties(wanted, false);
            body.recompute_mass_properties_from_colliders(sets.colliders);
        }
    }
}

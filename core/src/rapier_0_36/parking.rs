//! Hands the bodies back and forth between rapier's solver and the character's own.
//!
//! While rapier does not solve them they are parked: kinematic, with their joints off, and carried to where the
//! character is, so that queries find them and whatever comes near is noticed.

use super::bodies::{Bodies, set_velocity, velocity_of};
use super::{Sets, move_kinematic, to_pose};
use crate::constants::{PLANES_PER_BODY, SOLO_RETRY_SECONDS, TOUCHING_GAP};
use crate::math::Rigid;
use crate::math::Velocity;
use crate::solver::solo::Scene;
use crate::step::{Move, State};
use crate::{Contact, Detail, Event};
use rapier3d::prelude::*;

/// The dominance group of a parked body, by which other characters tell it from an obstacle. It has no effect
/// on a kinematic body, and leaves `user_data` to the game.
pub(super) const PARKED_MARK: i8 = 101;

/// Who moves rapier's bodies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mover {
    Rapier,
    Character,
    /// They are out of the world.
    Nobody,
}

pub(super) fn is_parked(body: &RigidBody) -> bool {
    body.dominance_group() == PARKED_MARK && body.is_kinematic()
}

impl Bodies {
    /// A body's velocity at the last step's end.
    pub(super) fn velocity(&self, sets: &Sets, body: usize) -> Velocity {
        match self.mover {
            Mover::Rapier => velocity_of(&sets.bodies[self.parts[body].body]),
            Mover::Character | Mover::Nobody => self.solo.outcomes[body].velocity,
        }
    }

    /// Takes the step with the character's own solver, if nothing calls for rapier's.
    pub(super) fn step_solo(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        movement: Move,
        in_company: bool,
    ) -> bool {
        if state.values_changed {
            self.solo.tune(&state.drives());
        }
        let is_exact = state.detail == Detail::Full;
        let is_kicked = is_exact && state.kicks.iter().any(|kick| *kick != Velocity::default());
        let solver = &state.binding.tuning.0.solver;
        let is_able = self.solo.is_able && state.drives().strength == 1.0;
        if in_company || is_kicked || !is_able || state.balancer.is_some() || solver.always_full {
            self.solo_wait = SOLO_RETRY_SECONDS;
            return false;
        }
        self.solo_wait -= state.seconds;
        if self.solo_wait > 0.0 || is_exact && state.mixer.reactions.is_running() {
            return false;
        }

        let (binding, targets) = (&state.binding, &state.targets);
        for (index, body) in binding.bodies.iter().enumerate() {
            let (mut frame, velocity) = match movement {
                Move::Restart => (targets.start[index], targets.motion[index].total()),
                Move::Teleport(by) => {
                    (state.bodies[index].simulated, self.velocity(sets, index).turned(by.rotation))
                }
                Move::None => (state.bodies[index].simulated, self.velocity(sets, index)),
            };
            if let Some(parent) = body.parent {
                frame.position = self.launches[parent].0.point(targets.end_joints[index].position);
            }
            self.launches[index] = (frame, velocity);
        }
        let drives = state.drives();
        drives.launch(&mut self.launches, &state.kicks);
        let scene =
            Scene { drives, limits: &state.limits, planes: &state.planes, gravity: sets.gravity, is_exact };
        self.solo.has_history &= self.mover != Mover::Rapier && movement == Move::None;
        let was_solved = self.mover == Mover::Rapier && movement != Move::Restart;
        let Self { solo, launches, pairs, parts, props, .. } = self;
        let is_apart = |ends: &[(Rigid, Velocity)]| {
            !is_exact
                || pairs.stay_apart(
                    (parts, props, sets.colliders),
                    state,
                    (!was_solved).then_some(launches),
                    ends,
                )
        };
        if !solo.step(&scene, launches, is_apart) {
            self.solo_wait = SOLO_RETRY_SECONDS;
            return false;
        }

        if movement == Move::Restart {
            for (index, (frame, _)) in self.launches.iter().enumerate() {
                state.bodies[index].simulated = *frame;
                state.earlier[index] = state.bodies[index];
            }
        }
        state.kicks.fill(Velocity::default());
        let jumps = movement != Move::None || self.mover == Mover::Nobody;
        self.park(sets, Mover::Character);
        for (index, part) in self.parts.iter_mut().enumerate() {
            part.anchor = state.targets.end_joints[index].position;
            if self.is_shared {
                let body = &mut sets.bodies[part.body];
                if jumps {
                    body.set_position(to_pose(&self.launches[index].0), true);
                }
                move_kinematic(body, &self.solo.outcomes[index].frame);
            }
        }
        true
    }

    /// The end of a step that `step_solo` took.
    pub(super) fn finish_solo(&mut self, state: &mut State) {
        for (body, outcome) in state.bodies.iter_mut().zip(&self.solo.outcomes) {
            (body.simulated, body.at_limit, body.saturated) =
                (outcome.frame, outcome.at_limit, outcome.saturated);
        }
        self.touching.swap(0, 1);
        let [earlier, touching] = &mut self.touching;
        touching.clear();
        let gap = TOUCHING_GAP * state.binding.size;
        for plane in &state.planes {
            let (bound, outcome) = (&state.binding.bodies[plane.body], &self.solo.outcomes[plane.body]);
            if bound.is_clear_of(plane, &outcome.frame, gap) || state.mixer.values[plane.body].is_animated() {
                continue;
            }
            let point = bound.deepest_point(&outcome.frame, plane.normal);
            let pair = (
                self.parts[plane.body].collider,
                ColliderHandle::from_raw_parts(plane.source.0, plane.source.1),
            );
            let has_room = state.has_room_for_contact();
            if plane.normal.dot(point) - plane.offset < gap && has_room && !touching.contains(&pair) {
                touching.push(pair);
                state.mixer.profiles.touch(plane.body, plane.is_ground);
                state.events.push(Event::Contact(Contact {
                    bone: bound.bone,
                    point: point.to_array(),
                    normal: plane.normal.to_array(),
                    impulse: if plane.is_ground { outcome.support } else { 0.0 },
                    began: !earlier.contains(&pair),
                    other: plane.source,
                }));
            }
        }
    }

    /// Carries the parked bodies along their keys.
    pub(super) fn follow_keys(&mut self, sets: &mut Sets, state: &State) {
        let jumps = self.mover != Mover::Character;
        self.park(sets, Mover::Character);
        for (part, frame) in self.parts.iter().zip(&state.keyed) {
            let body = &mut sets.bodies[part.body];
            if jumps {
                body.set_position(to_pose(frame), true);
            }
            move_kinematic(body, frame);
        }
    }

    pub(super) fn park(&mut self, sets: &mut Sets, mover: Mover) {
        // Nothing can ask for the colliders of a private world.
        let mover = if self.is_shared { mover } else { Mover::Nobody };
        if self.mover == Mover::Rapier {
            self.joints.switch(sets, false);
        }
        if std::mem::replace(&mut self.mover, mover) == mover {
            return;
        }
        for part in &self.parts {
            let body = &mut sets.bodies[part.body];
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            body.set_dominance_group(PARKED_MARK);
            body.set_additional_solver_iterations(0);
            body.set_additional_pgs_iterations(0);
            body.set_soft_ccd_prediction(0.0);
            body.set_enabled(mover == Mover::Character);
        }
    }

    /// Gives the bodies back to rapier as the last step left them.
    pub(super) fn unpark(&mut self, sets: &mut Sets, state: &mut State, movement: Move) {
        if std::mem::replace(&mut self.mover, Mover::Rapier) == Mover::Rapier {
            return;
        }
        for index in 0..self.parts.len() {
            let body = &mut sets.bodies[self.parts[index].body];
            body.set_enabled(true);
            // Contacts move a passenger and never what it touches.
            body.set_dominance_group(-i8::from(state.binding.bodies[index].passenger));
            body.set_position(to_pose(&state.bodies[index].simulated), true);
            self.apply_values(sets, state, index);
            set_velocity(&mut sets.bodies[self.parts[index].body], self.solo.outcomes[index].velocity);
        }
        if self.joints.are_inserted() {
            self.joints.switch(sets, true);
        } else {
            self.joints.insert(sets, state, &self.parts);
            self.waive_exempt(sets, state);
            let most = self.parts.len() * PLANES_PER_BODY;
            state.events.reserve(most);
            state.planes.reserve(most);
            self.touching.iter_mut().for_each(|pairs| pairs.reserve(most));
        }
        let frames = |body: usize| {
            if movement == Move::Restart { state.targets.start[body] } else { state.bodies[body].simulated }
        };
        self.waive_overlaps(sets, state, frames);
    }
}

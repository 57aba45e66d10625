//! Hands the bodies back and forth between rapier's solver and the character's own.
//!
//! While rapier does not solve them they are parked: kinematic, with their joints off, and carried to where the
//! character is, so that queries find them and whatever comes near is noticed.

use super::bodies::{Bodies, set_velocity};
use super::{Sets, move_kinematic, to_pose};
use crate::collision::pairs::Sleeves;
use crate::math::Rigid;
use crate::step::{Move, State};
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
    /// See [`Engine::show`](crate::step::Engine::show).
    pub(super) fn carry(
        &mut self,
        sets: &mut Sets,
        starts: impl Fn(usize) -> Rigid,
        ends: impl Fn(usize) -> Rigid,
        jump: bool,
    ) {
        let jump = jump || self.mover == Mover::Nobody;
        self.park(sets, Mover::Character);
        for (index, part) in self.parts.iter().enumerate().filter(|_| self.is_shared) {
            let body = &mut sets.bodies[part.body];
            if jump {
                body.set_position(to_pose(&starts(index)), true);
            }
            move_kinematic(body, &ends(index));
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
    pub(super) fn unpark(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        movement: Move,
        sleeves: &mut Sleeves,
    ) {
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
            set_velocity(&mut sets.bodies[self.parts[index].body], state.velocities[index]);
            self.parts[index].anchor = state.targets.earlier_anchors[index];
        }
        if self.joints.are_inserted() {
            self.joints.switch(sets, true);
        } else {
            self.joints.insert(sets, state, &self.parts);
            self.waive_exempt(sets, state);
            state.reserve_contacts();
        }
        let frames = |body: usize| {
            if movement == Move::Restart { state.targets.start[body] } else { state.bodies[body].simulated }
        };
        self.waive_overlaps(sets, state, sleeves, frames);
    }
}

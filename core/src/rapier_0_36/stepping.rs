//! The two halves of a step, and the choice of who takes it.

use super::bodies::Bodies;
use super::parking::Mover;
use super::{Sets, to_rigid};
use crate::constants::FURTHEST_KEY;
use crate::step::{Pace, State};
use crate::{Detail, Error, Step};
use rapier3d::prelude::*;

impl Bodies {
    pub(crate) fn before_step(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        step: &Step,
    ) -> Result<(), Error> {
        let seconds = sets.integration_parameters.dt;
        if !seconds.is_finite() || seconds <= 0.0 {
            return self.check_present(sets).and(state.check_length(step.pose));
        }
        if self.skip_step(sets, state, step)? {
            return Ok(());
        }
        state.prefetch();
        self.prefetch();
        self.check_present(sets)?;
        let movement = state.read_keys(step, seconds, sets.gravity)?;
        let in_company = self.find_obstacles(sets, state);
        if state.balancer.is_some() {
            for body in 0..self.parts.len() {
                self.launches[body].1 = self.velocity(sets, body);
            }
            state.balance(&mut self.launches, sets.gravity, movement);
        }
        state.aim();
        let velocity = state.mean_by_mass(|body| self.velocity(sets, body).linear);
        let was_pushed = self.left_moving.take().is_some_and(|left| left != velocity);
        state.keep_grounded(velocity, sets.gravity, in_company || self.obstacles.any_moves || was_pushed);
        state.substeps = substeps(sets, state);
        if !self.step_solo(sets, state, movement, in_company) {
            self.unpark(sets, state, movement);
            self.drive(sets, state, movement, in_company);
        }
        Ok(())
    }

    /// Does the little that a step needs if only the keys are drawn or the character is asleep, and says so.
    fn skip_step(&mut self, sets: &mut Sets, state: &mut State, step: &Step) -> Result<bool, Error> {
        let seconds = sets.integration_parameters.dt;
        if self.mover == Mover::Rapier && state.may_sleep(step) && self.is_sleeping(sets, state) {
            state.sleep(step);
            return Ok(true);
        }
        let is_seen = self.is_shared && state.detail != Detail::KeysOnly;
        if !state.may_stay_on_keys(step, seconds) {
            return Ok(false);
        }
        if is_seen || self.mover != Mover::Nobody || !sets.bodies.contains(self.parts[0].body) {
            self.check_present(sets)?;
        }
        if is_seen && self.is_in_company(sets, state) {
            return Ok(false);
        }
        state.stay_on_keys(step, seconds);
        if is_seen {
            state.place_last_keys();
            self.follow_keys(sets, state);
        } else {
            self.park(sets, Mover::Nobody);
        }
        Ok(true)
    }

    /// Joined bodies sleep and wake together, so the root and each severed limb tell for all.
    fn is_sleeping(&self, sets: &Sets, state: &State) -> bool {
        let is_sleeping =
            |body: usize| sets.bodies.get(self.parts[body].body).is_some_and(RigidBody::is_sleeping);
        let heads = |&body: &usize| state.mixer.severed[body] || state.binding.boards_at(body);
        is_sleeping(0) && (1..self.parts.len()).filter(heads).all(is_sleeping)
    }

    /// Whether rapier has any of the character's bodies to move in this step.
    pub(crate) fn needs_rapier(&self, state: &State) -> bool {
        self.mover == Mover::Rapier && state.pace == Pace::Simulated
    }

    pub(crate) fn after_step(&mut self, sets: &mut Sets, state: &mut State) -> Result<(), Error> {
        match state.pace {
            Pace::Asleep if !self.is_sleeping(sets, state) => state.wake(),
            Pace::Asleep | Pace::OnKeys => return Ok(()),
            Pace::Simulated => {}
        }
        if self.mover != Mover::Rapier {
            if self.is_shared && !sets.bodies.contains(self.parts[0].body) {
                self.check_present(sets)?;
            }
            self.finish_solo(state);
            state.settle();
            return Ok(());
        }
        self.check_present(sets)?;
        let sound = self.parts.iter().zip(&mut state.bodies).all(|(part, state)| {
            let body = &sets.bodies[part.body];
            state.simulated = to_rigid(body.position());
            body.is_enabled()
                && state.simulated.position.length() < FURTHEST_KEY
                && state.simulated.rotation.is_finite()
        });
        if sound {
            self.calm(sets, state);
            self.joints.note_strain(sets, state);
            self.report_contacts(sets, state);
            self.left_moving = Some(state.mean_by_mass(|body| self.velocity(sets, body).linear));
            state.settle();
        } else {
            state.reset();
        }
        Ok(())
    }
}

/// The substeps that the character wants, or the world's if those are more.
fn substeps(sets: &Sets, state: &State) -> u32 {
    let solver = &state.binding.tuning.0.solver;
    // A small body falls through its own height sooner, and needs finer steps to land as calmly.
    let limp = (solver.limp_substeps as f32 / state.binding.size.sqrt().clamp(0.25, 1.0)).round() as u32;
    let wanted = if state.held { solver.substeps } else { limp.max(solver.substeps) };
    let wanted = if state.detail == Detail::Full { wanted } else { wanted.div_ceil(2) };
    wanted.max(sets.integration_parameters.num_solver_iterations as u32).max(1)
}

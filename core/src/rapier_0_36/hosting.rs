//! A rapier world as a step sees it.

use super::bodies::{Bodies, velocity_of};
use super::parking::Mover;
use super::{Sets, to_rigid};
use crate::Error;
use crate::collision::pairs::Pair;
use crate::collision::survey::{Search, Survey};
use crate::event::ObstacleId;
use crate::math::{Rigid, Velocity};
use crate::step::{self, Engine, Move, Pace, Scratch, State};
use crate::world::{Conditions, World};
use glam::Vec3;
use rapier3d::prelude::*;

/// One character's bodies, with the world that they are in.
pub(crate) struct Hosted<'a, 'w> {
    bodies: &'a mut Bodies,
    sets: &'a mut Sets<'w>,
}

impl Bodies {
    pub(crate) fn within<'a, 'w>(&'a mut self, sets: &'a mut Sets<'w>) -> Hosted<'a, 'w> {
        Hosted { bodies: self, sets }
    }

    /// Whether rapier has any of the character's bodies to move in this step.
    pub(crate) fn needs_rapier(&self, state: &State) -> bool {
        self.mover == Mover::Rapier && state.pace == Pace::Simulated
    }
}

impl World for Hosted<'_, '_> {
    fn conditions(&self) -> Conditions {
        let IntegrationParameters { dt, num_solver_iterations, .. } = *self.sets.integration_parameters;
        Conditions { seconds: dt, gravity: self.sets.gravity, substeps: num_solver_iterations as u32 }
    }

    fn is_unchanged(&self) -> bool {
        self.bodies.is_world_unchanged
    }

    fn survey(&self, search: &Search, survey: &mut Survey) {
        self.bodies.survey(self.sets, search, survey);
    }

    fn shape(&self, (index, generation): ObstacleId) -> &dyn Shape {
        self.sets.colliders[ColliderHandle::from_raw_parts(index, generation)].shape()
    }
}

impl Engine for Hosted<'_, '_> {
    fn check_present(&self) -> Result<(), Error> {
        self.bodies.check_present(self.sets)
    }

    fn check_world(&self) -> Result<(), Error> {
        let is_here = !self.bodies.is_shared || self.sets.bodies.contains(self.bodies.parts[0].body);
        if is_here { Ok(()) } else { self.check_present() }
    }

    fn is_shared(&self) -> bool {
        self.bodies.is_shared
    }

    fn is_solving(&self) -> bool {
        self.bodies.mover == Mover::Rapier
    }

    /// Joined bodies sleep and wake together, so the root and each severed limb tell for all.
    fn is_sleeping(&self, state: &State) -> bool {
        let parts = &self.bodies.parts;
        let is_sleeping =
            |body: usize| self.sets.bodies.get(parts[body].body).is_some_and(RigidBody::is_sleeping);
        let heads = |&body: &usize| state.mixer.severed[body] || state.binding.boards_at(body);
        is_sleeping(0) && (1..parts.len()).filter(heads).all(is_sleeping)
    }

    fn is_waived(&self, pair: Pair) -> bool {
        self.bodies.is_waived(pair)
    }

    fn hide(&mut self) -> Result<(), Error> {
        if self.bodies.mover == Mover::Nobody {
            return self.check_world();
        }
        self.check_present()?;
        self.bodies.park(self.sets, Mover::Nobody);
        Ok(())
    }

    fn show(&mut self, starts: impl Fn(usize) -> Rigid, ends: impl Fn(usize) -> Rigid, jump: bool) {
        self.bodies.carry(self.sets, starts, ends, jump);
    }

    /// Rounding leaves a kinematic body a trace of spin, with which rapier would never let it sleep.
    fn lull(&mut self) {
        for part in self.bodies.parts.iter().filter(|_| self.bodies.mover == Mover::Character) {
            self.sets.bodies[part.body].sleep();
        }
    }

    fn trace_shown(&self, state: &State, paths: &mut Vec<[Vec3; 2]>) {
        paths.clear();
        paths.extend(self.bodies.parts.iter().zip(&state.binding.bodies).map(|(part, bound)| {
            let body = &self.sets.bodies[part.body];
            let center = body.position() * bound.center;
            [center, center + body.linvel() * state.seconds]
        }));
    }

    fn drive(&mut self, state: &mut State, movement: Move, scratch: &mut Scratch) {
        self.bodies.unpark(self.sets, state, movement, &mut scratch.sleeves);
        self.bodies.drive(self.sets, state, movement, scratch);
    }

    fn velocity(&self, body: usize) -> Velocity {
        velocity_of(&self.sets.bodies[self.bodies.parts[body].body])
    }

    fn read_back(&mut self, state: &mut State) -> bool {
        let Self { bodies, sets } = self;
        let is_sound = bodies.parts.iter().zip(&mut state.bodies).all(|(part, state)| {
            let body = &sets.bodies[part.body];
            state.simulated = to_rigid(body.position());
            body.is_enabled() && step::is_sound(&state.simulated)
        });
        if is_sound {
            bodies.calm(sets, state);
            bodies.joints.note_strain(sets, state);
            bodies.report_contacts(sets, state);
        }
        is_sound
    }
}

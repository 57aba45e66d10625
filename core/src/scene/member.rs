//! The calls of a character that lives in a scene.

use super::view::SceneWorld;
use super::{Character, CharacterId, CollisionLayers, View};
use crate::binding::Binding;
use crate::rapier_0_36::Sandbox;
use crate::solver::Push;
use crate::step::{self, Scratch, State};
use crate::{Error, Skeleton, Solid, Step, Tuning};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A character's place in a scene.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    pub(super) id: CharacterId,
    pub(super) layers: CollisionLayers,
    /// Once it has taken the present step: whether its bodies jumped.
    pub(super) stepped: Option<bool>,
    /// Under `always_full`.
    sandbox: Option<Box<Sandbox>>,
}

impl Member {
    fn sandbox_for(state: &State) -> Option<Box<Sandbox>> {
        state.binding.tuning.0.solver.always_full.then(|| Box::new(Sandbox::new(state)))
    }

    pub(crate) fn step(&mut self, state: &mut State, view: &View, step: &Step) -> Result<(), Error> {
        let world = SceneWorld { view, by: self.id, layers: self.layers };
        self.stepped = Some(Scratch::lend(|scratch| match &mut self.sandbox {
            Some(sandbox) => sandbox.step(state, &world, step, scratch),
            None => step::take(state, &world, step, scratch),
        })?);
        Ok(())
    }

    pub(crate) fn retune(&mut self, state: &mut State, tuning: &Tuning) -> Result<(), Error> {
        match self.sandbox.as_mut().filter(|_| tuning.0.solver.always_full) {
            Some(sandbox) => sandbox.with_bodies(|bodies, sets| bodies.retune(sets, state, tuning)),
            None => {
                (*state, _) = Scratch::lend(|scratch| state.retuned(tuning, scratch))?;
                self.sandbox = Self::sandbox_for(state);
                Ok(())
            }
        }
    }

    pub(crate) fn attach(
        &mut self,
        state: &mut State,
        bone: usize,
        solid: &Solid,
        mass: f32,
    ) -> Result<(), Error> {
        match &mut self.sandbox {
            Some(sandbox) => {
                sandbox.with_bodies(|bodies, sets| bodies.attach(sets, state, bone, solid, mass))
            }
            None => state.attach(bone, solid, mass),
        }
    }

    pub(crate) fn detach(&mut self, state: &mut State, bone: usize) {
        match &mut self.sandbox {
            Some(sandbox) => sandbox.with_bodies(|bodies, sets| bodies.detach(sets, state, bone)),
            None => state.detach(bone),
        }
    }
}

impl Character {
    /// One that is in no scene yet.
    pub(crate) fn alone(tuning: &Tuning, skeleton: &Skeleton, start: Step) -> Result<Self, Error> {
        let state = Scratch::lend(|scratch| State::new(Binding::shared(tuning, skeleton)?, &start, scratch))?;
        let (layers, sandbox) = (CollisionLayers::default(), Member::sandbox_for(&state));
        Ok(Self { state, host: Member { id: CharacterId(0), layers, stepped: None, sandbox } })
    }

    /// Its name in its scene.
    pub fn id(&self) -> CharacterId {
        self.host.id
    }

    /// Takes this character's part of [`Scene::step`](super::Scene::step), toward the keyframes of the step's end.
    ///
    /// # Errors
    /// If the pose does not have one transform per bone.
    pub fn step(&mut self, view: &View, step: Step) -> Result<(), Error> {
        self.host.step(&mut self.state, view, &step)
    }

    /// Carries on under another tuning, as [`rapier_0_36::Character::retune`](crate::rapier_0_36::Character::retune) does.
    ///
    /// # Errors
    /// If the tuning does not fit the skeleton, or a balancing character would no longer be a biped. Nothing has
    /// then changed.
    pub fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        self.host.retune(&mut self.state, tuning)
    }

    /// Puts a prop in a bone's hand. See [`rapier_0_36::Character::attach`](crate::rapier_0_36::Character::attach).
    ///
    /// # Errors
    /// If no body moves the bone, the shape has no volume, or the mass is not above 0.
    pub fn attach(&mut self, bone: usize, solid: &Solid, mass: f32) -> Result<(), Error> {
        self.host.attach(&mut self.state, bone, solid, mass)
    }

    /// Removes every prop on a bone.
    pub fn detach(&mut self, bone: usize) {
        self.host.detach(&mut self.state, bone);
    }

    /// Chooses what it collides with and avoids, from the next step on.
    pub fn set_collision_layers(&mut self, layers: CollisionLayers) {
        self.host.layers = layers;
    }

    pub(super) fn pushes(&self) -> &[Push] {
        self.host.sandbox.as_ref().map_or(self.state.pushes(), |sandbox| &sandbox.pushes)
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.state.shift(by);
        self.host.sandbox.iter_mut().for_each(|sandbox| sandbox.shift(by));
    }
}

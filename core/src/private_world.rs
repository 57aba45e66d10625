//! A character in a world of its own, into which the game mirrors its obstacles.
//!
//! This serves engines with other physics, and companions, which must not disturb the character they ride.
//! Obstacles push the character, and it never pushes them.

mod terrain;

use crate::binding::Binding;
use crate::math::Rigid;
use crate::rapier_0_36::{self, Sandbox};
use crate::step::{self, Scratch, State};
use crate::tuning::validate::check_shape;
use crate::{Contact, Error, Skeleton, Solid, Step, Transform, Tuning};
use std::sync::Arc;

/// A character that steps itself.
pub type Character = crate::Character<PrivateWorld>;

/// A character's own world, with the step and gravity that its tuning was previewed with.
#[derive(Clone)]
pub struct PrivateWorld {
    sandbox: Sandbox,
    bodies: rapier_0_36::Bodies,
    /// The stand-ins for the bodies of the character that this one rides.
    carrier: Vec<Obstacle>,
    /// The tuning that they have their shapes from.
    carrier_tuning: Option<Tuning>,
}

impl std::fmt::Debug for PrivateWorld {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("PrivateWorld").finish_non_exhaustive()
    }
}

/// An obstacle in one character's private world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Obstacle(pub(crate) (u32, u32));

fn finite_frame(placed: &Transform) -> Result<Rigid, Error> {
    let frame = Rigid::of(&crate::math::affine(placed));
    if placed.is_finite() {
        Ok(frame)
    } else {
        Err(Error::invalid("an obstacle's transform", "it must be finite"))
    }
}

impl Character {
    /// A character standing on the keyframes of `start`, in the tuning's default profile, with nothing around it.
    ///
    /// # Errors
    /// If the skeleton lacks a tuned bone or is the wrong size, or the pose is not finite or does not fit it.
    pub fn new(tuning: &Tuning, skeleton: &Skeleton, start: Step) -> Result<Self, Error> {
        let mut sandbox = Sandbox::new(tuning);
        let state = Scratch::lend(|scratch| State::new(Binding::shared(tuning, skeleton)?, &start, scratch))?;
        let bodies = sandbox.with_sets(|sets| rapier_0_36::Bodies::insert(sets, &state, false));
        Ok(Self { state, host: PrivateWorld { sandbox, bodies, carrier: Vec::new(), carrier_tuning: None } })
    }

    /// Takes one physics step of [`Tuning::step_seconds`].
    ///
    /// # Errors
    /// If the pose does not have one transform per bone.
    pub fn step(&mut self, step: Step) -> Result<(), Error> {
        let PrivateWorld { sandbox, bodies, .. } = &mut self.host;
        let state = &mut self.state;
        bodies.is_world_unchanged = sandbox.is_unchanged();
        Scratch::lend(|scratch| {
            sandbox.with_sets(|sets| step::begin(state, &mut bodies.within(sets), &step, scratch))?;
            sandbox.step(bodies.needs_rapier(state));
            sandbox.with_sets(|sets| step::finish(state, &mut bodies.within(sets), scratch))
        })
    }

    /// Carries on under another tuning, as [`rapier_0_36::Character::retune`] does. The obstacles stay, and the world
    /// takes the new tuning's gravity and [step](Tuning::step_seconds).
    ///
    /// # Errors
    /// If the tuning does not fit the skeleton, or a balancing character would no longer be a biped. Nothing has
    /// then changed.
    pub fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        let PrivateWorld { sandbox, bodies, .. } = &mut self.host;
        sandbox.with_sets(|sets| bodies.retune(sets, &mut self.state, tuning))?;
        sandbox.retune(tuning);
        Ok(())
    }

    /// Adds an endless floor: everything below the XZ plane of `placed`.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn add_floor(&mut self, placed: Transform) -> Result<Obstacle, Error> {
        Ok(Obstacle(self.host.sandbox.add(None, &finite_frame(&placed)?)))
    }

    /// Adds an obstacle with friction 1 and restitution 0. The scale of `placed` is ignored.
    ///
    /// # Errors
    /// If the shape has no volume, or a number is not finite.
    pub fn add_obstacle(&mut self, solid: &Solid, placed: Transform) -> Result<Obstacle, Error> {
        check_shape("an obstacle's", &solid.0)?;
        Ok(Obstacle(self.host.sandbox.add(Some(&solid.0), &finite_frame(&placed)?)))
    }

    /// Moves an obstacle there during the next step. One that was removed is ignored.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn move_obstacle(&mut self, obstacle: Obstacle, placed: Transform) -> Result<(), Error> {
        self.host.sandbox.move_to(obstacle.0, &finite_frame(&placed)?, false);
        Ok(())
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, obstacle: Obstacle) {
        self.host.sandbox.remove(obstacle.0);
    }

    /// The obstacle that one of this character's contacts is with. `None` if that has been removed, or is a body of
    /// the character that this one [rides](Self::ride).
    pub fn obstacle_of(&self, contact: &Contact) -> Option<Obstacle> {
        self.host.sandbox.owner(contact.other).map(Obstacle).filter(|it| !self.host.carrier.contains(it))
    }

    /// Makes the drawn shapes of `carrier` obstacles. Call it after the carrier's step and before this one's,
    /// always with the same carrier.
    pub fn ride<Host>(&mut self, carrier: &crate::Character<Host>) {
        let PrivateWorld { sandbox, carrier: stand_ins, carrier_tuning, .. } = &mut self.host;
        let shapes = &carrier.state.binding.tuning.0.ragdoll.bodies;
        let frames = || (0..shapes.len()).map(|body| carrier.state.drawn_body(body));
        if !carrier_tuning.as_ref().is_some_and(|known| Arc::ptr_eq(&known.0, &carrier.tuning().0)) {
            *carrier_tuning = Some(carrier.tuning().clone());
            stand_ins.drain(..).for_each(|obstacle| sandbox.remove(obstacle.0));
            stand_ins.extend(
                shapes
                    .iter()
                    .zip(frames())
                    .map(|(body, frame)| Obstacle(sandbox.add(Some(&body.shape), &frame))),
            );
        }
        for (obstacle, frame) in stand_ins.iter().zip(frames()) {
            sandbox.move_to(obstacle.0, &frame, carrier.state.jumped);
        }
    }

    /// Puts a prop in a bone's hand. See [`rapier_0_36::Character::attach`].
    ///
    /// # Errors
    /// If no body moves the bone, the shape has no volume, or the mass is not above 0.
    pub fn attach(&mut self, bone: usize, solid: &Solid, mass: f32) -> Result<(), Error> {
        self.host.sandbox.with_sets(|sets| self.host.bodies.attach(sets, &mut self.state, bone, solid, mass))
    }

    /// Removes every prop on a bone.
    pub fn detach(&mut self, bone: usize) {
        self.host.sandbox.with_sets(|sets| self.host.bodies.detach(sets, &mut self.state, bone));
    }
}

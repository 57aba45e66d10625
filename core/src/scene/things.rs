//! Mirroring a game's obstacles and loose bodies into a scene.

use super::view::{Dynamics, Entry};
use super::{CollisionLayers, Material, Scene, Shape, finite};
use crate::constants::FURTHEST_KEY;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity, affine};
use crate::{Error, Solid, Transform};
use serde::{Deserialize, Serialize};

/// Something that pushes characters and is never pushed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Obstacle(pub(crate) ThingId);

/// A body that the game's own physics moves, and that characters push.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LooseBody(pub(crate) ThingId);

/// An [`Obstacle`] or a [`LooseBody`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ThingHandle(ThingId);

impl From<Obstacle> for ThingHandle {
    fn from(obstacle: Obstacle) -> Self {
        Self(obstacle.0)
    }
}

impl From<LooseBody> for ThingHandle {
    fn from(body: LooseBody) -> Self {
        Self(body.0)
    }
}

/// What all characters did to a loose body in one step, in the world.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Impulse {
    /// N·s, through its centre of mass.
    pub linear: [f32; 3],
    /// N·m·s.
    pub angular: [f32; 3],
}

/// A place without its scale.
pub(crate) fn frame_of(placed: &Transform) -> Result<Rigid, Error> {
    let frame = Rigid::from(placed);
    let is_near = placed.is_finite() && frame.position.length() < FURTHEST_KEY;
    Error::unless(is_near, "an obstacle's transform", "it must be finite")?;
    let is_plain = placed.scale == [1.0; 3] && (frame.rotation.length_squared() - 1.0).abs() < 1e-6;
    Ok(if is_plain { frame } else { Rigid::of(&affine(placed)) })
}

impl Scene {
    /// Adds an obstacle. Here and below, the scale of `placed` is ignored.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn add_obstacle(&mut self, shape: &Shape, placed: Transform) -> Result<Obstacle, Error> {
        Ok(Obstacle(self.view.insert(Entry::new(shape, frame_of(&placed)?))))
    }

    /// Moves an obstacle there during the next step, carrying and pushing what it touches. One that was removed is ignored.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn move_obstacle(&mut self, obstacle: Obstacle, placed: Transform) -> Result<(), Error> {
        self.view.move_to(obstacle.0, frame_of(&placed)?, false);
        Ok(())
    }

    /// Puts an obstacle there at once, sweeping nothing along.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn teleport_obstacle(&mut self, obstacle: Obstacle, placed: Transform) -> Result<(), Error> {
        self.view.move_to(obstacle.0, frame_of(&placed)?, true);
        Ok(())
    }

    /// Adds a loose body at rest, with `mass` kilograms spread evenly through a [solid](Shape::solid).
    ///
    /// # Errors
    /// If the shape is no solid, the mass is not above 0, or `placed` is not finite.
    pub fn add_loose_body(
        &mut self,
        shape: &Shape,
        mass: f32,
        placed: Transform,
    ) -> Result<LooseBody, Error> {
        let mut properties = shape.0.shape.mass_properties(1.0).transform_by(&shape.0.offset);
        let is_solid = shape.0.shape.is_convex() && properties.mass() > 0.0;
        let reason = "it needs a shape that was made from a solid, and a mass above 0";
        Error::unless(is_solid && mass.is_normal() && mass > 0.0, "a loose body", reason)?;
        properties.set_mass(mass, true);
        let dynamics = Some(Dynamics::new(&properties));
        Ok(LooseBody(self.view.insert(Entry { dynamics, ..Entry::new(shape, frame_of(&placed)?) })))
    }

    /// Says how a loose body starts the next step: where it is, the m/s of its centre of mass, and its spin as an axis
    /// times rad/s. The scene never moves it. One that was removed is ignored.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn set_loose_body(
        &mut self,
        body: LooseBody,
        placed: Transform,
        velocity: impl Into<mint::Vector3<f32>>,
        angular_velocity: impl Into<mint::Vector3<f32>>,
    ) -> Result<(), Error> {
        let (linear, angular) =
            (finite("a loose body's velocity", velocity)?, finite("a loose body's spin", angular_velocity)?);
        self.view.move_to(body.0, frame_of(&placed)?, true);
        if let Some(entry) = self.view.change(body.0) {
            entry.velocity = Velocity { linear, angular };
        }
        Ok(())
    }

    /// What the last step did to a loose body. Give it to the game's body as a force over the same step: the impulse
    /// divided by [`step_seconds`](Self::step_seconds). Let that body pass through any colliders that stand for the characters.
    pub fn impulse_on(&self, body: LooseBody) -> Impulse {
        let dynamics = self.view.entry(body.0).and_then(|entry| entry.dynamics);
        let push = dynamics.map(|it| it.push.impulse).unwrap_or_default();
        Impulse { linear: push.linear.into(), angular: push.angular.into() }
    }

    /// Moves each loose body on by the last step, with what that step did to it and with nothing else. It serves a game
    /// that takes several steps before its own physics can answer.
    pub fn coast_loose_bodies(&mut self) {
        self.view.coast();
    }

    /// Where a loose body's centre of mass is, in the world.
    pub fn center_of(&self, body: LooseBody) -> Option<[f32; 3]> {
        let entry = self.view.entry(body.0)?;
        Some(entry.frame.point(entry.dynamics?.center).into())
    }

    /// The solid that a thing was made from, if it was.
    pub fn solid_of(&self, thing: impl Into<ThingHandle>) -> Option<Solid> {
        self.view.entry(thing.into().0)?.geometry.tuned_shape().map(Solid)
    }

    /// Removes an obstacle or a loose body.
    pub fn remove_thing(&mut self, thing: impl Into<ThingHandle>) {
        self.view.remove(thing.into().0);
    }

    /// Gives a thing another surface.
    ///
    /// # Errors
    /// If the friction is below 0 or the restitution is not from 0 to 1.
    pub fn set_material(&mut self, thing: impl Into<ThingHandle>, material: Material) -> Result<(), Error> {
        let is_valid =
            (0.0..f32::MAX).contains(&material.friction) && (0.0..=1.0).contains(&material.restitution);
        let reason = "it needs a friction of 0 or more, and a restitution from 0 to 1";
        Error::unless(is_valid, "a material", reason)?;
        if let Some(entry) = self.view.change(thing.into().0) {
            entry.material = material;
        }
        Ok(())
    }

    /// Chooses which characters meet a thing. They have [their own](super::Character::set_collision_layers).
    pub fn set_collision_layers(&mut self, thing: impl Into<ThingHandle>, layers: CollisionLayers) {
        if let Some(entry) = self.view.change(thing.into().0) {
            entry.layers = layers;
        }
    }
}

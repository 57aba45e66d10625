//! A character in a world of its own, into which the game mirrors its obstacles.
//!
//! It is a [scene](crate::scene) of one. It serves a character that meets nobody, and a companion, which must not
//! disturb the character that it rides. Obstacles push the character, and it never pushes them.

pub use crate::scene::Obstacle;

use crate::binding::geometry::Geometry;
use crate::scene::{self, Entry, Member, Shape, View, frame_of};
use crate::{Contact, Error, Grip, Skeleton, Solid, Step, Transform, Tuning};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A character that steps itself.
pub type Character = crate::Character<PrivateWorld>;

/// A character's own world, with the step and gravity that its tuning was previewed with.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PrivateWorld {
    view: View,
    member: Member,
    /// The stand-ins for the bodies of the character that this one rides.
    carrier: Vec<Obstacle>,
    /// The tuning that they have their shapes from, unless this was read from bytes since.
    #[serde(skip)]
    carrier_tuning: Option<Tuning>,
}

impl Character {
    /// A character standing on the keyframes of `start`, in the tuning's default profile, with nothing around it.
    ///
    /// # Errors
    /// If the skeleton lacks a tuned bone or is the wrong size, or the pose is not finite or does not fit it.
    pub fn new(tuning: &Tuning, skeleton: &Skeleton, start: Step) -> Result<Self, Error> {
        let scene::Character { state, host: member } = scene::Character::alone(tuning, skeleton, start)?;
        let view = View::like(tuning);
        Ok(Self { state, host: PrivateWorld { view, member, carrier: Vec::new(), carrier_tuning: None } })
    }

    /// Takes one physics step of [`Tuning::step_seconds`].
    ///
    /// # Errors
    /// If the pose does not have one transform per bone.
    pub fn step(&mut self, step: Step) -> Result<(), Error> {
        let PrivateWorld { view, member, .. } = &mut self.host;
        view.begin_step();
        member.step(&mut self.state, view, &step)?;
        view.finish_step();
        Ok(())
    }

    /// Carries on under another tuning, as [`rapier_0_36::Character::retune`](crate::rapier_0_36::Character::retune) does. The obstacles stay, and the world
    /// takes the new tuning's gravity and [step](Tuning::step_seconds).
    ///
    /// # Errors
    /// If the tuning does not fit the skeleton, or a balancing character would no longer be a biped. Nothing has
    /// then changed.
    pub fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        self.host.member.retune(&mut self.state, tuning)?;
        self.host.view.set_conditions(tuning.step_seconds(), tuning.gravity().into());
        Ok(())
    }

    /// Adds an obstacle with friction 1 and restitution 0. Many characters can share one `shape`. Here and below, the
    /// scale of `placed` is ignored.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn add_shape(&mut self, shape: &Shape, placed: Transform) -> Result<Obstacle, Error> {
        Ok(Obstacle(self.host.view.insert(Entry::new(shape, frame_of(&placed)?))))
    }

    /// Adds an endless floor: everything below the XZ plane of `placed`.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn add_floor(&mut self, placed: Transform) -> Result<Obstacle, Error> {
        self.add_shape(&Shape::floor(), placed)
    }

    /// Adds a convex obstacle.
    ///
    /// # Errors
    /// If the shape has no volume, or a number is not finite.
    pub fn add_obstacle(&mut self, solid: &Solid, placed: Transform) -> Result<Obstacle, Error> {
        self.add_shape(&Shape::solid(solid)?, placed)
    }

    /// Adds a [triangle mesh](Shape::mesh).
    ///
    /// # Errors
    /// If there is no triangle, an index has no vertex, or a number is not finite.
    pub fn add_mesh(
        &mut self,
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        placed: Transform,
    ) -> Result<Obstacle, Error> {
        self.add_shape(&Shape::mesh(vertices, triangles)?, placed)
    }

    /// Adds [terrain](Shape::heightfield), centred on `placed`.
    ///
    /// # Errors
    /// If the heights are not whole rows of a grid of at least 2 × 2, a size is not above 0, or a number is not
    /// finite.
    pub fn add_heightfield(
        &mut self,
        heights: &[f32],
        columns: usize,
        size: [f32; 2],
        placed: Transform,
    ) -> Result<Obstacle, Error> {
        self.add_shape(&Shape::heightfield(heights, columns, size)?, placed)
    }

    /// Moves an obstacle there during the next step. One that was removed is ignored.
    ///
    /// # Errors
    /// If `placed` is not finite.
    pub fn move_obstacle(&mut self, obstacle: Obstacle, placed: Transform) -> Result<(), Error> {
        self.host.view.move_to(obstacle.0, frame_of(&placed)?, false);
        Ok(())
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, obstacle: Obstacle) {
        self.host.view.remove(obstacle.0);
    }

    /// The obstacle that one of this character's contacts is with. `None` if that has been removed, or is a body of
    /// the character that this one [rides](Self::ride).
    pub fn obstacle_of(&self, contact: &Contact) -> Option<Obstacle> {
        let obstacle = self.host.view.entry(contact.other).map(|_| Obstacle(contact.other));
        obstacle.filter(|it| !self.host.carrier.contains(it))
    }

    /// Makes the drawn shapes of `carrier` obstacles. Call it after the carrier's step and before this one's,
    /// always with the same carrier.
    pub fn ride<Host>(&mut self, carrier: &crate::Character<Host>) {
        let PrivateWorld { view, carrier: stand_ins, carrier_tuning, .. } = &mut self.host;
        let bodies = &carrier.state.binding.bodies;
        let frames = || (0..bodies.len()).map(|body| carrier.state.drawn_body(body));
        let is_known = carrier_tuning
            .replace(carrier.tuning().clone())
            .is_some_and(|it| Arc::ptr_eq(&it.0, &carrier.tuning().0));
        let outline = |geometry: &Geometry| (geometry.shape.compute_local_aabb(), geometry.offset);
        let fits = || {
            let outlines = stand_ins.iter().map(|it| view.entry(it.0).map(|entry| outline(&entry.geometry)));
            outlines.eq(bodies.iter().map(|body| Some(outline(&body.geometry[0]))))
        };
        if !is_known && !fits() {
            stand_ins.drain(..).for_each(|obstacle| view.remove(obstacle.0));
            for (body, frame) in bodies.iter().zip(frames()) {
                stand_ins.push(Obstacle(view.insert(Entry::new(&Shape(body.geometry[0].clone()), frame))));
            }
        }
        for (obstacle, frame) in stand_ins.iter().zip(frames()) {
            view.move_to(obstacle.0, frame, carrier.state.jumped);
        }
    }

    /// Puts a prop in a bone's hand. See [`rapier_0_36::Character::attach`](crate::rapier_0_36::Character::attach).
    ///
    /// # Errors
    /// If no body moves the bone, the shape has no volume, or the mass is not above 0.
    pub fn attach(&mut self, bone: usize, solid: &Solid, mass: f32) -> Result<(), Error> {
        self.host.member.attach(&mut self.state, bone, solid, mass)
    }

    /// Holds a body to an obstacle, which carries it along as it moves. See [`grip`](Self::grip).
    ///
    /// # Errors
    /// As there.
    pub fn grip_obstacle(&mut self, grip: Grip, obstacle: Obstacle) -> Result<(), Error> {
        self.state.grip(&grip, Some(obstacle.0), false)
    }

    /// Removes every prop on a bone.
    pub fn detach(&mut self, bone: usize) {
        self.host.member.detach(&mut self.state, bone);
    }
}

//! Steps a shot, through the same calls that a game makes.

use super::{Shot, Take};
use crate::Error;
use rapier3d::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonus_core::authoring::inside;
use tonus_core::rapier_0_36::Character;
use tonus_core::{Step, Transform};

/// A take in the making. It can be looked at after any step, and dropped to cancel it.
pub struct Simulation {
    take: Take,
    world: PhysicsWorld,
    character: Character,
    pose: Vec<Transform>,
    /// The step that ends at time 0 is number 0.
    step: isize,
    spent: Duration,
}

impl Simulation {
    /// Builds the world, and simulates the pre-roll and the first step.
    pub fn new(shot: Shot) -> Result<Self, Error> {
        let mut world = stage(&shot);
        let (mut pose, step) = (Vec::new(), -(shot.pre_roll_steps() as isize));
        let root = shot.keys_at(step as f64 / shot.step_hz(), &mut pose);
        let mut character =
            Character::spawn(&mut world, &shot.tuning, &shot.library.rig.skeleton, Step::new(&pose, root))?;
        if let Some(profile) = &shot.profile {
            character.set_profile(profile, 0.0)?;
        }
        if let Some(release) = shot.scenario.release {
            character.release();
            character.add_velocity(release.velocity);
        }
        let binding = Arc::clone(inside(&character).binding);
        let states = Vec::with_capacity((shot.steps() + 1) * binding.bodies.len());
        let take = Take {
            shot: Arc::new(shot),
            binding,
            states,
            held_poses: Vec::new(),
            events: Vec::new(),
            step_us: 0.0,
        };
        let mut simulation = Self { take, world, character, pose, step, spent: Duration::ZERO };
        while simulation.step < 1 {
            simulation.advance()?;
        }
        Ok(simulation)
    }

    /// Simulates one more step. Returns false when there was none left.
    pub fn advance(&mut self) -> Result<bool, Error> {
        let shot = &self.take.shot;
        if self.step >= shot.steps() as isize {
            return Ok(false);
        }
        self.step += 1;
        let root = shot.keys_at(self.step as f64 / shot.step_hz(), &mut self.pose);
        let started = Instant::now();
        self.character.before_step(&mut self.world, Step::new(&self.pose, root))?;
        self.world.step();
        self.character.after_step(&mut self.world)?;
        self.spent += started.elapsed();
        self.take.step_us =
            self.spent.as_secs_f64() * 1e6 / (self.step + shot.pre_roll_steps() as isize) as f64;
        if self.step > 0 {
            self.record(self.step as usize);
        }
        Ok(true)
    }

    fn record(&mut self, step: usize) {
        let (take, inside) = (&mut self.take, inside(&self.character));
        if step == 1 {
            take.states.extend_from_slice(inside.earlier);
        }
        take.states.extend_from_slice(inside.bodies);
        if take.held_poses.last().is_none_or(|(_, held)| **held != *inside.held_pose) {
            take.held_poses.push((step, inside.held_pose.into()));
        }
        take.events.extend(self.character.events().iter().map(|&event| (step, event)));
    }

    /// The take as far as it has been simulated.
    pub fn take(&self) -> &Take {
        &self.take
    }

    pub fn into_take(self) -> Take {
        self.take
    }
}

/// Rapier's default world with the tuning's step and gravity, a floor and the statics.
fn stage(shot: &Shot) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = shot.tuning.gravity().into();
    world.integration_parameters.dt = shot.tuning.step_seconds();
    world.integration_parameters.length_unit = shot.tuning.length_unit();
    // A box as large as a floor sometimes blows a ragdoll apart.
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    for block in &shot.scenario.statics {
        let (frame, [x, y, z]) = (block.frame(), block.half);
        let placed =
            ColliderBuilder::cuboid(x, y, z).position(Pose::from_parts(frame.position, frame.rotation));
        world.insert_collider(placed.friction(1.0), None);
    }
    world
}

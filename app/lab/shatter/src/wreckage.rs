//! Breaks things in a rapier world. A piece stands as a fixed collider, is loose as a body, or tumbles as debris.

mod blows;
mod loose;
mod standing;

use crate::tumble::{Motion, Scratch, Tumbler};
use crate::{Breakable, Error, Fracture, Material, Tier, Wreck};
use fastrand::Rng;
use glam::Vec3;
use rapier3d::prelude::*;
use smart_default::SmartDefault;
use std::sync::Arc;

/// In the `user_data` of a piece's collider, with the thing's number added.
const PIECE_MARK: u128 = 0x5a77 << 64;
/// Seconds for which new debris ignores the pieces that it was packed among.
const CLEARING_SECONDS: f32 = 0.2;

#[derive(Clone)]
struct Thing {
    fracture: Arc<Fracture>,
    /// Of the unbroken shape, if it is fixed.
    origin: Pose,
    /// kg/m³.
    density: f32,
    /// N·s.
    strength: f32,
    /// The sudden change of speed, in m/s, that breaks a loose piece.
    breaking_speed: f32,
    standing: Vec<Member>,
    /// For the whole and each chunk: its collider as a body, unless it can only be debris.
    colliders: Vec<Option<ColliderBuilder>>,
}

/// A piece that has a collider.
#[derive(Debug, Clone, Copy)]
struct Member {
    thing: usize,
    piece: usize,
    /// Its number in the record.
    life: usize,
    collider: ColliderHandle,
}

#[derive(Clone)]
struct Debris {
    thing: usize,
    piece: usize,
    life: usize,
    tumbler: Tumbler,
    /// Seconds.
    age: f32,
    /// The speed that the last step's collisions took from it.
    jolt: f32,
}

/// The things that can break in one world, and their pieces. Sizes scale with the world's `length_unit`.
#[derive(Clone, SmartDefault)]
pub struct Wreckage {
    things: Vec<Thing>,
    bodies: Vec<Member>,
    debris: Vec<Debris>,
    scratch: Scratch,
    #[default(Rng::with_seed(0))]
    random: Rng,
}

impl Wreckage {
    /// Makes a collider breakable: a fixed one, or the only one of a dynamic body, which is disabled when it breaks.
    /// `size` is the character's, against a human.
    pub fn add(
        &mut self,
        world: &mut PhysicsWorld,
        collider: ColliderHandle,
        (settings, size): (&Breakable, f32),
        wreck: &mut Wreck,
    ) -> Result<(), Error> {
        let (whole, thing) = (&mut world.colliders[collider], self.things.len());
        let fracture = Arc::new(Fracture::new(whole.shape(), settings, size)?);
        whole.user_data = PIECE_MARK + thing as u128;
        let is_loose = whole.parent().is_some_and(|body| world.bodies[body].is_dynamic());
        let (mass, traits) = (is_loose.then(|| whole.mass()), settings.material.traits());
        let (origin, strength) = (*whole.position(), settings.strength_for(mass, size));
        let life = wreck.begin(thing, 0, !is_loose, &origin.prepend_translation(fracture.pieces[0].center));
        // Made now, these spare the step in which hundreds of pieces are left standing.
        let may_stand = fracture.pieces.iter().filter(|piece| !is_loose && piece.tier != Tier::Grit);
        may_stand.for_each(|piece| _ = piece.shape());
        let member = Member { thing, piece: 0, life, collider };
        self.bodies.extend(is_loose.then_some(member));
        let density = mass.map_or(traits.density, |mass| mass / fracture.pieces[0].volume);
        self.things.push(Thing {
            density,
            colliders: loose::colliders(&fracture, density, world.integration_parameters.length_unit),
            breaking_speed: mass.map_or(traits.breaking_speed * size.sqrt(), |mass| strength / mass),
            standing: (!is_loose).then_some(member).into_iter().collect(),
            fracture: Arc::clone(&fracture),
            origin,
            strength,
        });
        wreck.fractures.push(fracture);
        Ok(())
    }

    /// Breaks what the last step struck too hard, and what the coming one would. The bodies to whose first collider
    /// `limb_mass` gives a mass are a character, and strike as one even while they are kinematic. The result is the
    /// velocity to add to all of them.
    pub fn before_step(
        &mut self,
        world: &mut PhysicsWorld,
        limb_mass: impl Fn(ColliderHandle) -> Option<f32>,
        wreck: &mut Wreck,
    ) -> Vec3 {
        if wreck.steps == 0 {
            // The world may have been stepped since they were added.
            self.record_bodies(world, wreck);
        }
        self.break_loose_pieces(world, wreck);
        self.strike_standing_pieces(world, limb_mass, wreck)
    }

    /// Moves the debris, and records the step.
    pub fn after_step(&mut self, world: &PhysicsWorld, wreck: &mut Wreck) {
        wreck.steps += 1;
        self.record_bodies(world, wreck);
        for debris in &mut self.debris {
            debris.age += world.integration_parameters.dt;
            if debris.tumbler.is_awake(world) {
                let fracture = &self.things[debris.thing].fracture;
                let made_of = (&fracture.pieces[debris.piece], fracture.material.traits());
                // Glass is too thin to be seen passing through its own edge, and has hundreds of standing pieces.
                let is_clear = debris.age > CLEARING_SECONDS && fracture.material != Material::Glass;
                let mark = PIECE_MARK + debris.thing as u128;
                let meets = |collider: &Collider| is_clear || collider.user_data != mark;
                debris.jolt = debris.tumbler.step(made_of, world, meets, &mut self.scratch);
                wreck.place(debris.life, &debris.tumbler.motion.pose);
            }
        }
    }

    /// Where the debris that is not at rest is, for a world that gains its ground as things come near.
    pub fn moving_debris(&self) -> impl Iterator<Item = Vec3> {
        self.debris.iter().filter(|it| !it.tumbler.is_resting()).map(|it| it.tumbler.motion.pose.translation)
    }

    fn record_bodies(&self, world: &PhysicsWorld, wreck: &mut Wreck) {
        self.bodies.iter().for_each(|member| wreck.place(member.life, &self.motion_of(member, world).pose));
    }

    fn motion_of(&self, member: &Member, world: &PhysicsWorld) -> Motion {
        let collider = &world.colliders[member.collider];
        let pose = match member.piece {
            0 => collider.position().prepend_translation(self.things[member.thing].fracture.pieces[0].center),
            _ => *collider.position(),
        };
        collider.parent().map_or(Motion { pose, ..Motion::default() }, |body| {
            let body = &world.bodies[body];
            Motion { pose, velocity: body.velocity_at_point(pose.translation), spin: body.angvel() }
        })
    }
}

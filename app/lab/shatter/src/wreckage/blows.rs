//! Finds what is about to hit a standing piece hard enough to break it.
//!
//! A blow is the impulse that stopping the striker would take. It is judged before the step, because afterward a
//! fixed collider has already stopped a ball, and a driven character has steered around it or given up.

use super::{PIECE_MARK, Wreckage};
use crate::Wreck;
use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::*;
use std::cmp::max_by;
use std::collections::BTreeSet;

/// Steps of travel that are looked ahead: a little over one, for limbs that speed up.
const LOOKAHEAD: f32 = 1.25;
/// Metres at size 1: this near is touching.
const TOUCHING: f32 = 0.02;
/// That one collider deals to one thing in a step.
const MAX_BLOWS: usize = 6;

/// One collider of a striker.
struct Part {
    collider: ColliderHandle,
    mass: f32,
    velocity: Vec3,
}

/// A body, or all those of a character.
struct Striker {
    parts: Vec<Part>,
    mass: f32,
    /// Of its centre of mass, before the step's blows.
    velocity: Vec3,
    /// What those have added to it.
    change: Vec3,
}

pub(super) struct Blow {
    pub point: Vec3,
    /// Into the piece.
    pub direction: Vec3,
    /// Of all that is behind it.
    pub mass: f32,
    pub velocity: Vec3,
}

impl Blow {
    /// N·s.
    pub fn impulse(&self) -> f32 {
        self.mass * self.velocity.dot(self.direction)
    }
}

impl Striker {
    fn new(parts: Vec<Part>) -> Self {
        let mass: f32 = parts.iter().map(|part| part.mass).sum();
        let momentum: Vec3 = parts.iter().map(|part| part.velocity * part.mass).sum();
        Self { parts, mass, velocity: momentum / mass.max(f32::MIN_POSITIVE), change: Vec3::ZERO }
    }
}

impl Wreckage {
    /// Returns the character's change of velocity.
    pub(super) fn strike_standing_pieces(
        &mut self,
        world: &mut PhysicsWorld,
        limb_mass: impl Fn(ColliderHandle) -> Option<f32>,
        wreck: &mut Wreck,
    ) -> Vec3 {
        let (mut limbs, mut others) = (Vec::new(), Vec::new());
        for (handle, body) in world.bodies.iter().filter(|(_, it)| it.is_enabled() && !it.is_sleeping()) {
            let as_limb = body.colliders().first().and_then(|&collider| limb_mass(collider));
            let part = |(index, &collider): (usize, &ColliderHandle)| {
                let mass = if index == 0 { as_limb.unwrap_or(body.mass()) } else { 0.0 };
                Part { collider, mass, velocity: body.linvel() }
            };
            let parts = body.colliders().iter().enumerate().map(part);
            if as_limb.is_some() {
                limbs.extend(parts);
            } else if body.is_dynamic() {
                others.push((handle, Striker::new(parts.collect())));
            }
        }
        let (mut character, mut struck) = (Striker::new(limbs), BTreeSet::new());
        self.strike(&mut character, world, &mut struck, wreck);
        for (handle, mut striker) in others {
            self.strike(&mut striker, world, &mut struck, wreck);
            if striker.change != Vec3::ZERO {
                world.bodies[handle].set_linvel(striker.velocity + striker.change, true);
            }
        }
        struck.into_iter().for_each(|thing| self.drop_unsupported(thing, world, wreck));
        character.change
    }

    fn strike(
        &mut self,
        striker: &mut Striker,
        world: &mut PhysicsWorld,
        struck: &mut BTreeSet<usize>,
        wreck: &mut Wreck,
    ) {
        for thing in 0..self.things.len() {
            for part in 0..striker.parts.len() {
                for _ in 0..MAX_BLOWS {
                    let Some(blow) = self.next_blow(thing, striker, &striker.parts[part], world) else {
                        break;
                    };
                    let taken = self.break_standing(thing, &blow, world, wreck);
                    striker.change -= blow.direction * (taken / striker.mass);
                    struck.insert(thing);
                }
            }
        }
    }

    /// The first blow of a part that a thing cannot stand.
    fn next_blow(&self, index: usize, striker: &Striker, part: &Part, world: &PhysicsWorld) -> Option<Blow> {
        let (thing, collider) = (&self.things[index], &world.colliders[part.collider]);
        // Its own falling chunks would bring all of a wall down.
        if collider.user_data == PIECE_MARK + index as u128 {
            return None;
        }
        let parameters = &world.integration_parameters;
        let (ahead, touching) = (LOOKAHEAD * parameters.dt, TOUCHING * parameters.length_unit);
        let (own, shared) = (part.velocity + striker.change, striker.velocity + striker.change);
        let body = &world.bodies[collider.parent()?];
        let bounds = collider.shape().compute_bounding_sphere(collider.position());
        let fastest =
            part.velocity.length().max(striker.velocity.length()) + body.angvel().length() * bounds.radius();
        let range = fastest * ahead + touching;
        let center = thing.origin.inverse_transform_point(bounds.center());
        let is_near =
            |piece: usize| thing.fracture.pieces[piece].distance_to(center) < bounds.radius() + range;
        if !is_near(0) {
            return None;
        }
        let resistance = thing.resistance();
        let blows = thing.standing.iter().filter(|member| is_near(member.piece)).filter_map(|member| {
            let piece = &world.colliders[member.collider];
            let contact =
                query::contact(piece.position(), piece.shape(), collider.position(), collider.shape(), range)
                    .ok()??;
            let (point, direction) = (contact.point1, -contact.normal1);
            // A drive may make good at once what this step's blows have taken, so they do not shorten its reach.
            let travel =
                body.velocity_at_point(contact.point2).dot(direction).max(striker.velocity.dot(direction))
                    * ahead;
            let approach = own.dot(direction).max(shared.dot(direction));
            // A fist strikes with its own weight, and a shoulder with all of the body's.
            let with = |mass: f32, velocity: Vec3| Blow { point, direction, mass, velocity };
            let (alone, together) = (with(part.mass, own), with(striker.mass, shared));
            let blow = max_by(alone, together, |a, b| a.impulse().total_cmp(&b.impulse()));
            // But a limb that is dragged through a hole is not held back by its ragged edge.
            let impulse = if member.piece == 0 { blow.impulse() } else { striker.mass * approach };
            (contact.dist < travel + touching && impulse >= resistance).then_some((contact.dist, blow))
        });
        blows.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, blow)| blow)
    }
}

//! Knocks pieces out of a fixed thing, which keeps the rest.

use super::blows::Blow;
use super::{Member, PIECE_MARK, Thing, Wreckage};
use crate::tumble::Motion;
use crate::{Tier, Wreck};
use glam::Vec3;
use rapier3d::prelude::*;

/// The least and the most that a piece gets of the striker's speed, by chance.
const SPEED_SPREAD: [f32; 2] = [0.65, 1.45];
/// m/s at size 1 with which a piece that has lost its support topples out.
const TOPPLING_SPEED: f32 = 0.8;

impl Thing {
    /// The least blow that breaks any more of it, in N·s.
    pub(super) fn resistance(&self) -> f32 {
        let is_whole = self.standing.first().is_some_and(|member| member.piece == 0);
        self.strength * if is_whole { 1.0 } else { self.fracture.material.traits().cracked }
    }
}

impl Wreckage {
    /// Returns the impulse that it takes from the striker: what cracking costs, and what the pieces carry off.
    pub(super) fn break_standing(
        &mut self,
        index: usize,
        blow: &Blow,
        world: &mut PhysicsWorld,
        wreck: &mut Wreck,
    ) -> f32 {
        let thing = &mut self.things[index];
        let (fracture, origin, density) = (thing.fracture.clone(), thing.origin, thing.density);
        let cost = thing.resistance().min(blow.impulse()) * fracture.material.traits().absorbed;
        let (point, strengths) =
            (origin.inverse_transform_point(blow.point), (blow.impulse() / thing.strength).max(1.0));
        wreck.note_break(index, blow.point, blow.impulse());

        // Each with its share of the striker's speed.
        let mut freed: Vec<(usize, f32)> = Vec::new();
        for member in std::mem::take(&mut thing.standing) {
            let left = fracture.split(member.piece, point, strengths, false);
            if matches!(left[..], [(piece, felt)] if piece == member.piece && felt < 1.0) {
                self.things[index].standing.push(member);
                continue;
            }
            world.remove_collider(member.collider);
            wreck.end(member.life);
            for (piece, felt) in left {
                if felt >= 1.0 || !self.stand(index, piece, world, wreck) {
                    let spread = SPEED_SPREAD[0] + (SPEED_SPREAD[1] - SPEED_SPREAD[0]) * self.random.f32();
                    freed.push((piece, (felt / (2.0 * strengths)).sqrt() * spread));
                }
            }
        }
        let carried: f32 =
            freed.iter().map(|&(piece, share)| fracture.pieces[piece].volume * density * share).sum();
        let kept = (1.0 - cost / blow.impulse().max(f32::MIN_POSITIVE)) * blow.mass / (blow.mass + carried);
        let speed = blow.velocity.dot(blow.direction);
        let onward = blow.velocity - blow.direction * (speed * (1.0 - kept));
        for (piece, share) in freed {
            let pose = origin.prepend_translation(fracture.pieces[piece].center);
            let motion = Motion { pose, velocity: onward * share, spin: Vec3::ZERO };
            self.release((index, piece), motion, (blow.point, speed * kept * share), world, wreck);
        }
        blow.impulse() * (1.0 - kept)
    }

    /// Leaves a piece in its place, unless it is too small to hold.
    fn stand(&mut self, thing: usize, index: usize, world: &mut PhysicsWorld, wreck: &mut Wreck) -> bool {
        let Thing { fracture, origin, standing, .. } = &mut self.things[thing];
        let piece = &fracture.pieces[index];
        let Some(shape) = (piece.tier != Tier::Grit).then(|| piece.shape()).flatten() else { return false };
        let pose = origin.prepend_translation(piece.center);
        let collider = ColliderBuilder::new(shape.clone()).position(pose).friction(1.0);
        let collider = world.insert_collider(collider.user_data(PIECE_MARK + thing as u128), None);
        // A character looks for obstacles before the step that would list it.
        world.broad_phase.set_aabb(&world.integration_parameters, collider, shape.compute_aabb(&pose));
        standing.push(Member { thing, piece: index, life: wreck.begin(thing, index, true, &pose), collider });
        true
    }

    /// Lets go of the pieces that no chain of neighbours joins to an anchor.
    pub(super) fn drop_unsupported(&mut self, index: usize, world: &mut PhysicsWorld, wreck: &mut Wreck) {
        let thing = &mut self.things[index];
        let (fracture, origin) = (thing.fracture.clone(), thing.origin);
        let up = origin.rotation.inverse() * -world.gravity.normalize_or(Vec3::NEG_Y);
        let (mut supported, mut hanging): (Vec<Member>, Vec<Member>) =
            thing.standing.iter().partition(|member| fracture.is_anchored(member.piece, up));
        let mut next = 0;
        while let Some(support) = supported.get(next).map(|member| &fracture.pieces[member.piece]) {
            supported
                .extend(hanging.extract_if(.., |member| support.adjoins(&fracture.pieces[member.piece])));
            next += 1;
        }
        thing.standing = supported;
        let speed = TOPPLING_SPEED * world.integration_parameters.length_unit.sqrt();
        for member in hanging {
            let motion = self.motion_of(&member, world);
            world.remove_collider(member.collider);
            wreck.end(member.life);
            self.release((index, member.piece), motion, (motion.pose.translation, speed), world, wreck);
        }
    }
}

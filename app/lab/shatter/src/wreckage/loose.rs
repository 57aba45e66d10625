//! Sets pieces loose, and breaks loose ones further when they are hit or land hard.

use super::{Debris, Member, PIECE_MARK, Thing, Wreckage};
use crate::tumble::{Motion, Tumbler};
use crate::{Fracture, Material, Piece, Tier, Wreck};
use glam::Vec3;
use rapier3d::prelude::*;

/// Chunks that are bodies at one time. Each may take on a character's substeps, so further ones are debris.
const MAX_BODIES: usize = 64;
/// Kilograms at size 1: a lighter chunk would hardly move a character, and is debris.
const LEAST_BODY_MASS: f32 = 2.0;
/// A chunk's collider against its true size, so that it is not jammed in the hole that it fits exactly.
const BODY_SCALE: f32 = 0.94;
/// Of the speed of a burst: what a piece gets away from the blow, and in any direction.
const OUTWARD: f32 = 0.2;
const SCATTER: f32 = 0.22;
/// Of the speed of a burst, at a piece's rim; and the most, in radians a second.
const TUMBLE: f32 = 0.45;
const FASTEST_SPIN: f32 = 22.0;

/// A thing's `colliders`. Finding hulls and their inertia would be a third of the step that frees the chunks.
pub(super) fn colliders(fracture: &Fracture, density: f32, size: f32) -> Vec<Option<ColliderBuilder>> {
    let collider = |piece: &Piece| {
        let mass = piece.volume * density;
        let is_body = piece.tier == Tier::Chunk
            && fracture.material != Material::Glass
            && mass >= LEAST_BODY_MASS * size.powi(3);
        let shrunk = || piece.corners.iter().map(|corner| *corner * BODY_SCALE).collect::<Vec<_>>();
        let collider = is_body.then(|| ColliderBuilder::convex_hull(&shrunk()))??;
        let mut inertia = collider.shape.mass_properties(1.0);
        inertia.set_mass(mass, true);
        Some(collider.mass_properties(inertia).friction(fracture.material.traits().friction))
    };
    fracture.pieces.iter().take_while(|piece| piece.tier <= Tier::Chunk).map(collider).collect()
}

impl Wreckage {
    /// `burst` is the point of the blow, and the speed with which it scatters pieces.
    pub(super) fn release(
        &mut self,
        (thing, index): (usize, usize),
        mut motion: Motion,
        (point, burst): (Vec3, f32),
        world: &mut PhysicsWorld,
        wreck: &mut Wreck,
    ) {
        let Thing { fracture, colliders, .. } = &mut self.things[thing];
        let (piece, life) = (&fracture.pieces[index], wreck.begin(thing, index, false, &motion.pose));
        let mut any_way = || Vec3::from_array([(); 3].map(|()| 2.0 * self.random.f32() - 1.0));
        let outward = (motion.pose.translation - point).normalize_or_zero();
        motion.velocity += (outward * OUTWARD + any_way() * SCATTER) * burst;
        motion.spin += any_way() * (TUMBLE * burst / piece.radius).min(FASTEST_SPIN);

        if self.bodies.len() < MAX_BODIES
            && let Some(collider) = colliders.get_mut(index).and_then(Option::take)
        {
            let body =
                RigidBodyBuilder::dynamic().pose(motion.pose).linvel(motion.velocity).angvel(motion.spin);
            let (_, collider) = world.insert(body, collider.user_data(PIECE_MARK + thing as u128));
            self.bodies.push(Member { thing, piece: index, life, collider });
        } else {
            let tumbler = Tumbler::new(motion);
            self.debris.push(Debris { thing, piece: index, life, tumbler, age: 0.0, jolt: 0.0 });
        }
    }

    pub(super) fn break_loose_pieces(&mut self, world: &mut PhysicsWorld, wreck: &mut Wreck) {
        let things = &self.things;
        let is_broken = |it: &mut Debris| {
            let thing = &things[it.thing];
            thing.fracture.pieces[it.piece].tier == Tier::Chunk && it.jolt >= thing.breaking_speed
        };
        for debris in self.debris.extract_if(.., is_broken).collect::<Vec<_>>() {
            let motion = debris.tumbler.motion;
            let center = motion.pose.translation;
            wreck.end(debris.life);
            self.burst((debris.thing, debris.piece), motion, (center, debris.jolt), world, wreck);
        }

        for member in self.bodies.clone() {
            let Some((point, impulse)) = hardest_contact(member.collider, world) else { continue };
            let thing = &self.things[member.thing];
            let jolt = impulse / (thing.fracture.pieces[member.piece].volume * thing.density);
            if jolt < thing.breaking_speed {
                continue;
            }
            let motion = self.motion_of(&member, world);
            match world.colliders[member.collider].parent() {
                // The whole is its owner's, who still holds its handle.
                Some(body) if member.piece == 0 => world.bodies[body].set_enabled(false),
                Some(body) => _ = world.remove_body(body),
                None => {}
            }
            self.bodies.retain(|other| other.life != member.life);
            wreck.end(member.life);
            wreck.note_break(member.thing, point, impulse);
            self.burst((member.thing, member.piece), motion, (point, jolt), world, wreck);
        }
    }

    /// Replaces a loose piece by what a jolt, in m/s, leaves of it.
    fn burst(
        &mut self,
        (thing, index): (usize, usize),
        motion: Motion,
        (point, jolt): (Vec3, f32),
        world: &mut PhysicsWorld,
        wreck: &mut Wreck,
    ) {
        let fracture = self.things[thing].fracture.clone();
        let origin = motion.pose.prepend_translation(-fracture.pieces[index].center);
        let strengths = jolt / self.things[thing].breaking_speed;
        // Whatever crushes a light piece gives it an impulse far beyond any speed that it could reach.
        let speed = jolt.min(motion.velocity.length() + self.things[thing].breaking_speed);
        for (piece, _) in fracture.split(index, origin.inverse_transform_point(point), strengths, true) {
            let pose = origin.prepend_translation(fracture.pieces[piece].center);
            let velocity = motion.velocity + motion.spin.cross(pose.translation - motion.pose.translation);
            self.release((thing, piece), Motion { pose, velocity, ..motion }, (point, speed), world, wreck);
        }
    }
}

/// Its point, and its impulse in the last step.
fn hardest_contact(collider: ColliderHandle, world: &PhysicsWorld) -> Option<(Vec3, f32)> {
    let pairs = world.contact_pairs_with(collider).map(|pair| (pair, pair.total_impulse_magnitude()));
    let (pair, impulse) = pairs.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (_, contact) = pair.find_deepest_contact()?;
    let point = if pair.collider1 == collider { contact.local_p1 } else { contact.local_p2 };
    Some((world.colliders[collider].position() * point, impulse))
}

//! Moves small debris. It bounces off the colliders of a world and is no part of it, so it pushes nothing, meets no
//! other small debris, and never takes on the extra substeps of a character that it touches.

use crate::Piece;
use crate::settings::Traits;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;

/// Passes over a piece's contacts.
const PASSES: usize = 4;
/// Of mass × radius², about every axis. A sliver's true inertia about its length would let it whirr.
const INERTIA: f32 = 0.3;
/// Per second: the share of its speed and of its spin that the air takes, and of its spin that rolling takes.
const AIR_DRAG: f32 = 0.25;
const ROLLING_DRAG: f32 = 5.0;
/// A piece that strays less than this, in metres at size 1, for this many seconds, rests.
const RESTING_RANGE: f32 = 0.008;
const RESTING_SECONDS: f32 = 0.25;
/// m/s at size 1: a softer landing does not bounce.
const BOUNCING_SPEED: f32 = 0.7;
/// Metres at size 1: surfaces this near are looked at, and a support that moves this far wakes what lies on it.
const MARGIN: f32 = 0.003;
/// The share of its depth in the ground that a piece rises by in a step.
const RECOVERY: f32 = 0.5;
/// Of the steepest surface that counts as ground.
const GROUND_COSINE: f32 = 0.5;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Motion {
    pub pose: Pose,
    pub velocity: Vec3,
    /// Radians a second.
    pub spin: Vec3,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tumbler {
    pub motion: Motion,
    /// Where it has stayed, and for how many seconds.
    spot: (Pose, f32),
    /// What it rests on, and where that was.
    support: Option<(ColliderHandle, Pose)>,
}

/// A collider's nearest face, taken as endless.
#[derive(Clone)]
struct Surface {
    collider: ColliderHandle,
    point: Vec3,
    normal: Vec3,
    velocity: Vec3,
    is_fixed: bool,
}

/// A corner that may reach a surface within the step. Impulses are per kilogram.
#[derive(Clone)]
struct Contact {
    surface: usize,
    arm: Vec3,
    /// The fastest that it may approach.
    allowed: f32,
    push: f32,
    rub: Vec3,
}

/// Buffers that all pieces share.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    surfaces: Vec<Surface>,
    contacts: Vec<Contact>,
}

impl Tumbler {
    pub fn new(motion: Motion) -> Self {
        Self { motion, spot: (motion.pose, 0.0), support: None }
    }

    pub fn is_resting(&self) -> bool {
        self.support.is_some()
    }

    /// Wakes it if its support has moved or gone.
    pub fn is_awake(&mut self, world: &PhysicsWorld) -> bool {
        let (margin, place) =
            (MARGIN * world.integration_parameters.length_unit, self.motion.pose.translation);
        self.support = self.support.filter(|(handle, was)| {
            let support = world.colliders.get(*handle).filter(|it| it.is_enabled());
            support.is_some_and(|it| {
                it.position() == was
                    || (it.position() * was.inverse_transform_point(place)).distance(place) < margin
            })
        });
        !self.is_resting()
    }

    /// Returns the speed that collisions took from it.
    pub fn step(
        &mut self,
        (piece, traits): (&Piece, &Traits),
        world: &PhysicsWorld,
        meets: impl Fn(&Collider) -> bool,
        scratch: &mut Scratch,
    ) -> f32 {
        let (seconds, size) = (world.integration_parameters.dt, world.integration_parameters.length_unit);
        let (motion, kept) = (&mut self.motion, 1.0 / (1.0 + AIR_DRAG * seconds));
        (motion.velocity, motion.spin) =
            ((motion.velocity + world.gravity * seconds) * kept, motion.spin * kept);
        let falling = motion.velocity;
        scratch.find(motion, piece, world, meets);
        scratch.solve(motion, piece.radius, traits.friction);

        motion.pose.translation += motion.velocity * seconds;
        motion.pose.rotation =
            (Quat::from_scaled_axis(motion.spin * seconds) * motion.pose.rotation).normalize();
        let hardest =
            scratch.contacts.iter().filter(|it| it.push > 0.0).max_by(|a, b| a.push.total_cmp(&b.push));
        let Some(surface) = hardest.map(|contact| &scratch.surfaces[contact.surface]) else { return 0.0 };
        if surface.is_fixed && surface.normal.dot(-world.gravity.normalize_or_zero()) > GROUND_COSINE {
            let height = |corner: &Vec3| (motion.pose * *corner - surface.point).dot(surface.normal);
            let depth = -piece.corners.iter().map(height).fold(0.0, f32::min);
            motion.pose.translation += surface.normal * (RECOVERY * depth);
        }
        let lost = (motion.velocity - falling).dot(surface.normal);
        if lost > BOUNCING_SPEED * size.sqrt() {
            motion.velocity += surface.normal * (lost * traits.restitution);
        }
        motion.spin /= 1.0 + ROLLING_DRAG * seconds;
        let (spot, stayed) = self.spot;
        let strayed = spot.translation.distance(motion.pose.translation)
            + spot.rotation.angle_between(motion.pose.rotation) * piece.radius;
        self.spot =
            if strayed < RESTING_RANGE * size { (spot, stayed + seconds) } else { (motion.pose, 0.0) };
        if self.spot.1 > RESTING_SECONDS {
            (motion.velocity, motion.spin, self.spot.1) = (Vec3::ZERO, Vec3::ZERO, 0.0);
            self.support = Some((surface.collider, *world.colliders[surface.collider].position()));
        }
        lost
    }
}

impl Scratch {
    fn find(
        &mut self,
        motion: &Motion,
        piece: &Piece,
        world: &PhysicsWorld,
        meets: impl Fn(&Collider) -> bool,
    ) {
        let (seconds, center) = (world.integration_parameters.dt, motion.pose.translation);
        let margin = MARGIN * world.integration_parameters.length_unit;
        let range = piece.radius + motion.velocity.length() * seconds + margin;
        let around = Aabb::from_half_extents(center, Vec3::splat(range));
        let near = world.intersect_aabb_conservative(around, QueryFilter::new().exclude_sensors());
        self.surfaces.clear();
        let surface = |(handle, collider): (ColliderHandle, &Collider)| {
            let PointProjection { point, is_inside, .. } =
                collider.shape().project_point_with_max_dist(collider.position(), center, false, range)?;
            let body = collider.parent().and_then(|body| world.bodies.get(body)).filter(|it| !it.is_fixed());
            // What moves may run a piece over, and must not then throw it out.
            if is_inside && body.is_some() {
                return None;
            }
            let normal = (center - point).try_normalize()? * if is_inside { -1.0 } else { 1.0 };
            let velocity = body.map_or(Vec3::ZERO, |body| body.velocity_at_point(point));
            Some(Surface { collider: handle, point, normal, velocity, is_fixed: body.is_none() })
        };
        self.surfaces.extend(near.filter(|(_, it)| it.is_enabled() && meets(it)).filter_map(surface));
        // The last to be solved wins, so nothing presses a piece through the ground.
        self.surfaces.sort_by_key(|surface| surface.is_fixed);

        self.contacts.clear();
        for (index, surface) in self.surfaces.iter().enumerate() {
            let speed = (motion.velocity - surface.velocity).length() + motion.spin.length() * piece.radius;
            for corner in &piece.corners {
                let arm = motion.pose.rotation * *corner;
                let gap = (center + arm - surface.point).dot(surface.normal);
                if gap < speed * seconds + margin {
                    let allowed = gap.max(0.0) / seconds;
                    self.contacts.push(Contact { surface: index, arm, allowed, push: 0.0, rub: Vec3::ZERO });
                }
            }
        }
    }

    /// Sequential impulses, with Coulomb friction.
    fn solve(&mut self, motion: &mut Motion, radius: f32, friction: f32) {
        let turning = 1.0 / (INERTIA * radius * radius);
        for _ in 0..PASSES {
            for contact in &mut self.contacts {
                let (Surface { normal, velocity, .. }, arm) = (&self.surfaces[contact.surface], contact.arm);
                let relative = |motion: &Motion| motion.velocity + motion.spin.cross(arm) - *velocity;
                let give = |motion: &mut Motion, impulse: Vec3| {
                    motion.velocity += impulse;
                    motion.spin += arm.cross(impulse) * turning;
                };
                let excess = -relative(motion).dot(*normal) - contact.allowed;
                if excess <= 0.0 && contact.push == 0.0 {
                    continue;
                }
                let push =
                    (contact.push + excess / (1.0 + turning * arm.cross(*normal).length_squared())).max(0.0);
                give(motion, *normal * (push - contact.push));
                let sliding = relative(motion).reject_from_normalized(*normal);
                let rub = contact.rub - sliding / (1.0 + turning * arm.length_squared());
                let rub = if push > 0.0 { rub.clamp_length_max(friction * push) } else { Vec3::ZERO };
                give(motion, rub - contact.rub);
                (contact.push, contact.rub) = (push, rub);
            }
        }
    }
}

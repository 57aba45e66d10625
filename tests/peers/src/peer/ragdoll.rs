//! The ragdoll for a peer: Tonus's bodies, masses, limits and gains.
//!
//! The inertias and gains follow the runtime's `drive/inertia.rs` and `drive/command.rs`.

use super::abi::{Body, Spring};
use crate::cast::{Cast, Clip, Range};
use crate::scene::{HIP_HERTZ, MAX_TORQUE, Scene};
use crate::{Entrant, Result};
use glam::{Quat, Vec3};
use std::f32::consts::{PI, TAU};
use tonus_core::authoring::{Rigid, Shape, turn_vector};

pub const GRAVITY: f32 = 9.81;
/// A body's least inertia as a share of its subtree's, driven and limp; and of mass times height squared.
const INERTIA_FLOORS: [f32; 2] = [0.3, 0.05];
const LEAST_INERTIA: f32 = 0.02 / (70.0 * 1.8 * 1.8);
/// The hip constraint's caps: m/s² beyond gravity, and the lever in metres for its torque.
const HIP_ACCELERATION: f32 = 60.0;
const HIP_LEVER: f32 = 0.25;
/// A limp joint's friction: a share of the torque that holds the limb level, and 1/s.
const DRY_FRICTION: f32 = 0.06;
const VISCOSITY: f32 = 3.0;
/// rad: the room between the keys and a limit that was widened to hold them.
const LIMIT_MARGIN: f32 = 3.0_f32.to_radians();

fn spring(inertia: f32, hertz: f32, ratio: f32, max_force: f32) -> Spring {
    let omega = TAU * hertz;
    Spring { stiffness: inertia * omega * omega, damping: 2.0 * ratio * inertia * omega, max_force }
}

/// The moving half of the hip constraint.
pub fn hip_spring(cast: &Cast) -> Spring {
    let mass = cast.binding.bodies.iter().map(|body| body.mass).sum();
    spring(mass, HIP_HERTZ, 1.0, mass * (GRAVITY + HIP_ACCELERATION * cast.binding.size))
}

/// Seconds from a step's end to where a spring's target is put, for the hips and for a joint.
///
/// Most peers' dampers pull toward rest. A target that leads by damping over stiffness makes them pull toward the
/// keys' velocity, as Tonus's do. And with substeps, it belongs at the mean of their ends.
pub fn leads(entrant: &Entrant, seconds: f32) -> [f32; 2] {
    let behind = seconds * (entrant.steps - 1) as f32 / (2 * entrant.steps) as f32;
    [(1.0, HIP_HERTZ), (entrant.damping, entrant.muscle)].map(|(ratio, hertz)| {
        f32::from(entrant.feed_forward && !entrant.takes_velocities) * 2.0 * ratio / (TAU * hertz) - behind
    })
}

/// The bodies of a character that plays `clip`, but for where they start.
pub fn bodies(Scene { cast, case, .. }: Scene, entrant: &Entrant, clip: &Clip) -> Result<Vec<Body>> {
    let (binding, rest) = (&cast.binding, &cast.rest.bodies[0]);
    let total_mass: f32 = binding.bodies.iter().map(|body| body.mass).sum();
    let least = LEAST_INERTIA * total_mass * cast.ragdoll().height.powi(2);
    let mut bodies = vec![Body::default(); rest.len()];
    for (index, bound) in binding.bodies.iter().enumerate().rev() {
        let (mut moment, mut below) = (0.0, 0.0);
        for other in (index..rest.len()).filter(|&other| binding.chain(other).any(|above| above == index)) {
            let body = &binding.bodies[other];
            let distance = rest[other].point(body.center).distance(rest[index].position);
            moment += body.mass * distance.max(0.5 * body.reach);
            below += body.mass * distance * distance + Vec3::from(bodies[other].inertia).max_element();
        }
        let (axes, half, radius, per_kilogram) = solid(&cast.ragdoll().bodies[index].shape)?;
        let shape = per_kilogram * bound.mass;
        let floor = INERTIA_FLOORS[usize::from(case.is_limp())] * (below + shape.max_element());
        let inertia = shape.max(Vec3::splat(least.max(floor))) * entrant.inertia;
        let (subtree, holding) = (below + inertia.max_element(), moment * GRAVITY);
        let keys = &clip.bodies[0];
        let (range, turn) = widened(cast, entrant, clip, index);
        bodies[index] = Body {
            parent: bound.parent.map_or(-1, |parent| parent as i32),
            shape: Rigid::new(bound.center, axes).into(),
            half: half.into(),
            radius,
            mass: bound.mass,
            inertia: inertia.into(),
            anchor: bound
                .parent
                .map_or(Vec3::ZERO, |up| keys[up].inverse().point(keys[index].position))
                .into(),
            parent_from_limit: range.parent_from_limit.into(),
            child_from_limit: range.child_from_limit.into(),
            swing: range.swing,
            twist: range.twist,
            turn,
            motor: match bound.parent {
                Some(_) => spring(subtree, entrant.muscle, entrant.damping, MAX_TORQUE * holding),
                None => {
                    spring(subtree, HIP_HERTZ, 1.0, hip_spring(cast).max_force * HIP_LEVER * binding.size)
                }
            },
            dry_friction: DRY_FRICTION * holding,
            viscosity: VISCOSITY / binding.size.sqrt() * subtree,
            ..Body::default()
        };
    }
    Ok(bodies)
}

/// A shape's axes, half size, radius and inertia per kilogram.
fn solid(shape: &Shape) -> Result<(Quat, Vec3, f32, Vec3)> {
    match *shape {
        Shape::Capsule { a, b, radius } => {
            let axis = Vec3::from(b) - Vec3::from(a);
            let across = radius * radius / 4.0 + (axis.length() + 4.0 / 3.0 * radius).powi(2) / 12.0;
            let axes = Quat::from_rotation_arc(Vec3::Y, axis.normalize_or(Vec3::Y));
            Ok((
                axes,
                Vec3::Y * axis.length() / 2.0,
                radius,
                Vec3::new(across, 0.45 * radius * radius, across),
            ))
        }
        Shape::Box { rotation, half, .. } => {
            let half = Vec3::from(half);
            Ok((
                Quat::from_array(rotation).normalize(),
                half,
                0.0,
                (half.length_squared() - half * half) / 3.0,
            ))
        }
        Shape::Hull { .. } => {
            Err("the peers are given only capsules and boxes, and this ragdoll has a hull".into())
        }
    }
}

/// A joint's limit, opened once to hold every target of a clip, which spares the peer Tonus's widening in each
/// step; and the greatest turn from its middle.
fn widened(cast: &Cast, entrant: &Entrant, clip: &Clip, body: usize) -> (Range, f32) {
    let free = Range {
        parent_from_limit: Quat::IDENTITY,
        child_from_limit: Quat::IDENTITY,
        swing: PI,
        twist: [-PI, PI],
    };
    let Some((mut range, parent)) = cast.range(body).zip(cast.binding.bodies[body].parent) else {
        return (free, PI);
    };
    let seconds = cast.binding.tuning.step_seconds();
    let ahead = leads(entrant, seconds)[1] / seconds;
    let mut turn = range.swing.max(-range.twist[0]).max(range.twist[1]);
    for steps in clip.bodies.windows(2) {
        let [start, end] =
            [0, 1].map(|step| steps[step][parent].rotation.conjugate() * steps[step][body].rotation);
        for rotation in [end, Quat::from_scaled_axis(turn_vector(end * start.conjugate()) * ahead) * end] {
            let (swing, twist) = range.swing_and_twist(rotation);
            range.swing = range.swing.max(swing + LIMIT_MARGIN).min(PI);
            range.twist[0] = range.twist[0].min(twist - LIMIT_MARGIN).max(-PI);
            range.twist[1] = range.twist[1].max(twist + LIMIT_MARGIN).min(PI);
            turn = turn.max(turn_vector(range.turn(rotation)).length() + LIMIT_MARGIN).min(PI);
        }
    }
    (range, turn)
}

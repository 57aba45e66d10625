//! The two ways in which any biped gets up, as key poses in its own measures.

use crate::behaviours::limb::elbow_axis;
use crate::behaviours::pose::Pose;
use crate::math::{Rigid, about_x, about_y, about_z, slerp, turn_toward};
use glam::{Quat, Vec3};

pub(super) const SECONDS: f32 = 2.7;

/// Seconds; the hips' height, from 0 lying to 1 standing, and their place along Z in legs; the pelvis's pitch, yaw and
/// roll and the bends of the back and the neck, in degrees; for each foot its lift and its place along Z in legs, and its
/// pitch; for each hand how far it is on the floor, and how far forward it swings when it is not.
type Key = [f32; 18];

/// It sits up on its hands, draws its feet in, and rocks forward over them from its right hand.
#[rustfmt::skip]
const FROM_BACK: &[Key] = &[
    [0.0,  0.0,  0.0,  -88.0, 0.0,   0.0,  0.0,  0.0,   0.0,  0.98, -60.0,  0.0,  0.98, -60.0,  0.0, 0.0,  0.0, 0.0],
    [0.45, 0.0,  0.0,  -70.0, 0.0,   0.0,  34.0, 28.0,  0.05, 0.7,  -25.0,  0.0,  0.94, -55.0,  0.8, 0.0,  0.8, 0.0],
    [0.85, 0.0,  0.0,  -42.0, -4.0,  0.0,  28.0, 14.0,  0.0,  0.42, 0.0,    0.04, 0.56, -12.0,  1.0, 0.3,  1.0, 0.0],
    [1.1,  0.02, 0.01, -26.0, -18.0, 8.0,  38.0, 4.0,   0.0,  0.42, 0.0,    0.0,  0.34, 0.0,    0.4, 0.8,  1.0, 0.0],
    [1.45, 0.16, 0.16, 2.0,   -24.0, 14.0, 48.0, -12.0, 0.0,  0.42, 0.0,    0.0,  0.34, 0.0,    0.0, 1.5,  1.0, 0.3],
    [1.75, 0.36, 0.22, 32.0,  -12.0, 6.0,  36.0, -28.0, 0.0,  0.42, 0.0,    0.0,  0.34, 0.0,    0.0, 1.5,  0.4, 0.9],
    [2.2,  0.78, 0.29, 26.0,  2.0,   0.0,  16.0, -18.0, 0.0,  0.42, 0.0,    0.0,  0.34, 0.0,    0.0, 0.6,  0.0, 0.7],
    [SECONDS, 1.0, 0.38, 3.0, 0.0,   0.0,  2.0,  0.0,   0.0,  0.42, 0.0,    0.0,  0.34, 0.0,    0.0, 0.1,  0.0, 0.1],
];

/// It pushes up onto its hands and knees, brings its left foot through, and rises over that.
#[rustfmt::skip]
const FROM_FRONT: &[Key] = &[
    [0.0,  0.0,  0.0,   88.0, 0.0,  0.0,  0.0,   -10.0, 0.08, -0.97, 80.0,  0.08, -0.97, 80.0,  1.0, 0.0,  1.0, 0.0],
    [0.45, 0.13, -0.04, 72.0, 0.0,  0.0,  -14.0, -16.0, 0.08, -0.97, 75.0,  0.08, -0.97, 75.0,  1.0, 0.5,  1.0, 0.5],
    [0.9,  0.45, -0.4,  84.0, 0.0,  0.0,  8.0,   -10.0, 0.08, -0.97, 70.0,  0.08, -0.97, 70.0,  1.0, 1.2,  1.0, 1.2],
    [1.2,  0.56, -0.42, 80.0, -6.0, -6.0, 12.0,  -20.0, 0.16, -0.6,  55.0,  0.08, -0.97, 70.0,  1.0, 1.2,  1.0, 1.2],
    [1.5,  0.52, -0.42, 52.0, -8.0, -2.0, 12.0,  -32.0, 0.0,  -0.14, 0.0,   0.08, -0.97, 65.0,  0.0, 1.0,  0.7, 1.2],
    [1.95, 0.74, -0.3,  34.0, -6.0, 0.0,  14.0,  -22.0, 0.0,  -0.14, 0.0,   0.08, -0.97, 55.0,  0.0, 0.6,  0.0, 0.9],
    [2.25, 0.92, -0.2,  16.0, -2.0, 0.0,  8.0,   -10.0, 0.0,  -0.14, 0.0,   0.13, -0.56, 35.0,  0.0, 0.1,  0.0, 0.4],
    [2.55, 0.99, -0.16, 5.0,  0.0,  0.0,  3.0,   -2.0,  0.0,  -0.14, 0.0,   0.0,  -0.18, 0.0,   0.0, 0.1,  0.0, 0.1],
    [SECONDS, 1.0, -0.16, 3.0, 0.0, 0.0,  2.0,   0.0,   0.0,  -0.14, 0.0,   0.0,  -0.18, 0.0,   0.0, 0.1,  0.0, 0.1],
];

/// A curve through the keys that never overshoots them, so that a foot which two keys plant stays put.
fn sample(keys: &[Key], time: f32) -> Key {
    let next = keys.partition_point(|key| key[0] <= time).clamp(1, keys.len() - 1);
    let span = keys[next][0] - keys[next - 1][0];
    let t = ((time - keys[next - 1][0]) / span).clamp(0.0, 1.0);
    std::array::from_fn(|part| {
        let slope = |to: usize| {
            let pair = keys.get(to).filter(|_| to > 0).map(|key| (key, &keys[to - 1]));
            pair.map_or(0.0, |(to, from)| (to[part] - from[part]) / (to[0] - from[0]))
        };
        let tangent = |a: f32, b: f32| if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
        let (own, from) = (slope(next), keys[next - 1][part]);
        let (leaving, arriving) = (tangent(slope(next - 1), own), tangent(own, slope(next + 1)));
        from + span
            * t
            * (leaving + t * (3.0 * own - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * own)))
    })
}

/// Writes the joints after `time` of a human's seconds.
pub(super) fn pose(is_on_back: bool, time: f32, pose: &mut Pose) {
    let (binding, figure) = (pose.binding, pose.figure);
    let Some(biped) = &figure.biped else { return };
    let [_, height, ahead, pitch, yaw, roll, back, neck, limbs @ ..] =
        sample(if is_on_back { FROM_BACK } else { FROM_FRONT }, time);
    let (leg, pelvis) =
        (biped.leg, about_y(yaw.to_radians()) * about_z(roll.to_radians()) * about_x(pitch.to_radians()));
    let seat = Rigid::new(-(pelvis * biped.hip_center), pelvis);
    let lying = (-binding.bodies[0].deepest_point(&seat, Vec3::Y).y).clamp(0.1 * leg, 0.6 * leg);
    let standing = biped.ankle_height + 0.97 * leg;
    pose.joints
        .iter_mut()
        .zip(&figure.is_driven)
        .filter(|(_, is_driven)| **is_driven)
        .for_each(|(joint, _)| joint.rotation = Quat::IDENTITY);
    pose.joints[0] =
        Rigid::new(seat.position + Vec3::new(0.0, lying + (standing - lying) * height, ahead * leg), pelvis);
    for (run, degrees) in [(&figure.spine, back), (&figure.neck, neck)] {
        run.iter().for_each(|&body| pose.blend(body, about_x(degrees.to_radians() / run.len() as f32), 1.0));
    }
    pose.place();
    let heading = about_y(0.5 * yaw.to_radians());
    for (chain, &[lift, ahead, pitch]) in biped.legs.iter().zip(limbs.as_chunks().0) {
        let ankle =
            Vec3::new(chain.side * 1.15 * biped.half_width, biped.ankle_height + lift * leg, ahead * leg);
        let sole = about_y(0.12 * chain.side) * about_x(pitch.to_radians());
        let axis = heading * about_y(0.12 * chain.side * (pelvis * Vec3::Y).y) * Vec3::X;
        let ([upper, lower], _) = chain.solve(pose.frames[chain.upper].position, ankle, axis);
        let sole = turn_toward(lower.rotation, sole, 0.9);
        chain.write([pose.frames[chain.base].rotation, upper.rotation, lower.rotation, sole], pose.joints);
    }
    for (arm, &[planted, swing]) in biped.arms.iter().zip(limbs[6..].as_chunks().0) {
        let Some(arm) = arm else { continue };
        let (shoulder, chest) = (pose.frames[arm.upper].position, pose.frames[arm.base].rotation);
        let at_rest = binding.rest[arm.upper].position - binding.rest[0].position - biped.hip_center;
        // Behind the seat, or beside where the shoulders lay.
        let along = if is_on_back { -0.42 * at_rest.y } else { 0.72 * at_rest.y - 0.1 * leg };
        let floor = Vec3::new(at_rest.x + arm.side * 0.22 * arm.length, 0.06 * arm.length, along);
        let hanging = chest * about_x(-swing) * Vec3::new(arm.side * biped.arm_spread, -1.0, 0.1).normalize();
        let way = (hanging * 0.9 * arm.length).lerp((floor - shoulder).clamp_length_max(arm.length), planted);
        let ([upper, lower], _) = arm.solve(shoulder, shoulder + way, elbow_axis(arm, chest, way));
        // A hand on the floor lies along it, pointing away from the body.
        let fingers = (lower.rotation * binding.bodies[arm.end].center).normalize_or(Vec3::NEG_Y);
        let flat = Vec3::new(arm.side * 0.6, -0.15, if is_on_back { -0.3 } else { 1.0 }).normalize();
        let laid =
            turn_toward(lower.rotation, crate::math::turn_between(fingers, flat) * lower.rotation, 1.1);
        arm.write([chest, upper.rotation, lower.rotation, slerp(lower.rotation, laid, planted)], pose.joints);
    }
}

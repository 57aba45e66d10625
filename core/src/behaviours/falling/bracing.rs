//! The poses of a fall: reaching for the ground, flailing, curling up and writhing.

use super::{Fall, Impact};
use crate::behaviours::context::Context;
use crate::behaviours::limb::Chain;
use crate::behaviours::pose::Pose;
use crate::behaviours::spring::between;
use crate::math::{cos, sin, turn_of};
use glam::{Quat, Vec3};

/// The share of its length that an arm reaches out to, and by which it presses beyond a face that it has met.
const REACH: f32 = 0.9;
const PRESSING: f32 = 0.12;
/// Radians by which the back and the neck bend away from what it falls on.
const BACK_BEND: f32 = 0.6;
const NECK_BEND: f32 = 0.6;
/// rad/s at which limbs circle in a long fall, and at which a dying character writhes.
const FLAILING: f32 = 8.0;
const WRITHING: f32 = 4.5;

/// Sends an ankle `way` from its hip, in leg lengths and the pelvis's axes.
fn kick(pose: &mut Pose, leg: &Chain, way: Vec3, share: f32) {
    let (socket, pelvis) = (pose.frames[leg.upper].position, pose.frames[leg.base].rotation);
    let [upper, lower] = pose.solve(leg, socket + pelvis * way * leg.length, pelvis * Vec3::X);
    pose.blend(leg.upper, upper, share);
    pose.blend(leg.lower, lower, share);
}

/// Bends a run of bodies from straight, by a turn in their own axes.
fn curve(pose: &mut Pose, run: &[usize], turn: Vec3, share: f32) {
    run.iter().for_each(|&body| pose.blend(body, turn_of(turn / run.len() as f32), share));
}

impl Fall {
    /// The frames of `pose` are the simulated ones.
    pub(super) fn brace(&self, context: &Context, pose: &mut Pose, impact: Option<Impact>) {
        let Context { figure, settings, .. } = *context;
        if let Some(acted) = &settings.falling.pose {
            return pose.act(acted, self.age * figure.pace, 1.0, |body| figure.is_driven[body]);
        }
        let Some(biped) = &figure.biped else { return };
        let (chest, settings) = (pose.frames[figure.chest()].rotation, &settings.falling);
        let (flail, curl) = (self.flail * settings.flail, self.curl * settings.curl);
        let normal = impact.map_or(Vec3::Y, |it| it.face.normal);
        // While it is still upright, only the way that it is going tells which side will land.
        let clear =
            (chest.conjugate() * (normal - self.way * (chest * Vec3::Y).dot(normal).max(0.0))).with_y(0.0);
        let (on_back, away) = (clear.z.clamp(0.0, 1.0), Vec3::Y.cross(clear.clamp_length_max(1.0)));
        let back = (away * BACK_BEND).max(Vec3::new(-0.25, -1.0, -1.0)) + Vec3::Y * 0.25 * context.chance(20);
        curve(pose, &figure.spine, back.lerp(Vec3::X * 0.8, curl), 1.0);
        let aside = Vec3::Y * 0.5 * (-clear.z).max(0.0) * context.chance(21).signum();
        curve(
            pose,
            &figure.neck,
            ((away * NECK_BEND + aside) * settings.protect).lerp(Vec3::X * 0.6, curl),
            1.0,
        );

        let leading = usize::from(context.chance(22) < 0.0);
        for (side, leg) in biped.legs.iter().enumerate() {
            let (lead, phase) = (f32::from(side == leading), FLAILING * self.age + 3.0 * side as f32);
            let folded = Vec3::new(
                leg.side * 0.14,
                -0.86 - 0.1 * between(0.0, 0.3, self.spent) + 0.14 * lead,
                0.5 * on_back * (1.0 - between(0.0, 0.3, self.spent)) - 0.12 + 0.12 * lead,
            );
            // One leg still tries for a step.
            let stride = pose.frames[leg.base].rotation.conjugate() * (self.way * 0.5 - Vec3::Y * 0.68);
            let stride = stride.with_x(leg.side * (leg.side * stride.x).max(0.1));
            let way = folded.lerp(stride, lead * (1.0 - between(0.15, 0.4, self.age)));
            // From a crouch, legs that straightened would make it leap.
            let reach = pose.frames[leg.upper].position.distance(pose.frames[leg.end].position) / leg.length;
            let way = way.clamp_length_max(if leg.end == leg.lower {
                1.0
            } else {
                reach + between(0.35, 0.8, self.age)
            });
            let pedalling = Vec3::new(leg.side * 0.2, -0.74 + 0.16 * cos(phase), 0.12 + 0.3 * sin(phase));
            kick(
                pose,
                leg,
                way.lerp(pedalling, flail).lerp(Vec3::new(leg.side * 0.12, -0.5, 0.25), curl),
                1.0,
            );
            if leg.end != leg.lower {
                pose.blend(leg.end, Quat::IDENTITY, 1.0);
            }
        }
        for (side, arm) in biped.arms.iter().enumerate() {
            let Some(arm) = arm else { continue };
            let (outward, phase) = (chest * Vec3::X * arm.side, FLAILING * self.age + 2.6 * side as f32);
            let circling =
                chest * Vec3::new(arm.side * 0.6, 0.1 + 0.55 * cos(phase), 0.25 + 0.5 * sin(phase));
            let guarding = chest * Vec3::new(-arm.side * 0.1, 0.2, 0.45);
            let reaching = impact.map_or(circling, |Impact { face, seconds }| {
                let depth = (face.gap(pose.frames[arm.upper].position) / arm.length).max(0.3) + PRESSING;
                let along = self.way.reject_from_normalized(face.normal) * (0.25 + seconds) * (1.0 - on_back);
                // Behind the back, an arm goes only low and wide.
                let low = chest * Vec3::NEG_Y * 0.55 * on_back;
                let way = -face.normal * depth.min(0.8) + along + outward * (0.3 + 0.25 * on_back) + low;
                // The far arm does not cross the chest to get there.
                let crossing = (-way.dot(outward) - 0.1).max(0.0);
                (way + (outward * 0.5 + chest * Vec3::Z) * crossing).clamp_length(0.45, REACH)
            });
            // One hand is late.
            let late = between(0.05, 0.25, self.age - 0.1 * f32::from(side == leading));
            let way = circling.lerp(reaching, late * settings.reach * (1.0 - flail)).lerp(guarding, curl);
            pose.reach(arm, way.clamp_length(0.45, 0.95), settings.reach.max(flail).max(curl));
        }
    }

    pub(super) fn writhe(&self, context: &Context, pose: &mut Pose) {
        let (figure, share) = (context.figure, self.writhe);
        if let Some(acted) = &context.settings.dying.pose {
            return pose.act(acted, self.age * figure.pace, share, |body| figure.is_driven[body]);
        }
        let wave = |question: u64| {
            sin(WRITHING * (1.0 + 0.3 * context.chance(question)) * self.age
                + 3.0 * context.chance(question + 1))
        };
        let Some(biped) = figure.biped.as_ref().filter(|_| share > 0.0) else { return };
        curve(pose, &figure.spine, Vec3::new(0.3 + 0.3 * wave(30), 0.45 * wave(32), 0.2 * wave(34)), share);
        curve(pose, &figure.neck, Vec3::new(0.3 * wave(36), 0.5 * wave(32), 0.0), share);
        for (side, leg) in biped.legs.iter().enumerate() {
            let drawn_up = 0.5 + 0.5 * wave(38 + 2 * side as u64);
            kick(pose, leg, Vec3::new(leg.side * 0.1, -0.95 + 0.42 * drawn_up, 0.2 * drawn_up), share);
        }
        for (side, arm) in biped.arms.iter().enumerate() {
            let Some(arm) = arm else { continue };
            let way = Vec3::new(arm.side * 0.3 * wave(42 + 2 * side as u64), -0.4, 0.4);
            pose.reach(arm, pose.frames[arm.base].rotation * way, share);
        }
    }
}

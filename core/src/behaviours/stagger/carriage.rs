//! What the trunk and the arms do in a stagger.

use super::Stagger;
use crate::behaviours::context::Context;
use crate::behaviours::pose::Pose;
use crate::behaviours::recoil::Posture;
use crate::behaviours::spring::{approach, between, closing};
use crate::behaviours::terrain::Face;
use crate::math::{cos, sin, turn_between};
use crate::values::fade::ease;
use glam::Vec3;

/// m/s at which it reels in full.
const ALARMING_SPEED: f32 = 1.1;
/// Seconds in which the arms come up, and in which they go back to the clip.
const ARMS_SECONDS: [f32; 2] = [0.22, 0.55];
/// rad/s at which they circle.
const CIRCLING: f32 = 8.0;
/// Seconds for which it leans on a wall.
const LEANING_SECONDS: f32 = 0.8;

impl Stagger {
    pub(in crate::behaviours) fn carry(&mut self, context: &Context, posture: &mut Posture) {
        let (Context { figure, settings, .. }, paced) = (*context, context.paced());
        let (way, speed) = self.velocity.normalize_and_length();
        let alarm = if self.is_hit { between(0.15, ALARMING_SPEED, speed / figure.pace) } else { 0.0 };
        self.alarm += (alarm - self.alarm) * closing(if alarm > self.alarm { 25.0 } else { 5.0 }, paced);
        self.way = self.way.lerp(way, closing(20.0 * alarm, paced));
        self.wall = self
            .wall
            .map(|(normal, point, age)| (normal, point, age + paced))
            .filter(|it| it.2 < 2.0 * LEANING_SECONDS);
        let leaning = self.wall.filter(|(.., age)| *age < LEANING_SECONDS && self.is_hit);
        let is_up = self.alarm > 0.3 || leaning.is_some();
        approach(&mut self.arms, f32::from(is_up), paced / ARMS_SECONDS[usize::from(!is_up)]);
        self.phase += CIRCLING * paced * (0.4 + 0.6 * self.alarm);

        let lean = settings.stagger.lean.to_radians() * (1.0 + 0.15 * context.chance(11));
        let toward = leaning.map_or(self.way * self.alarm, |(normal, ..)| {
            -normal * (0.45 + 0.3 * (context.root.rotation * Vec3::NEG_Z).dot(normal).max(0.0))
        });
        posture.lean += Vec3::Y.cross(toward) * lean;
        let [forward, left] = [Vec3::Z, Vec3::X].map(|way| context.root.rotation * way);
        if figure.biped.is_some() {
            // Pushed backward, it folds after the first jolt, to get its weight back over its feet.
            let backward = (-self.way.dot(forward)).max(0.0) * between(0.3, 0.7, self.age);
            posture.hunch += ease(self.arms) * (0.05 + 0.8 * lean * backward);
            let [first, second] = self.gait.feet.map(|foot| foot.place / figure.leg);
            self.stride += ((second - first).dot(forward) - self.stride) * closing(14.0, paced);
            posture.twist += 0.45 * (second - first).dot(forward) + 0.2 * self.alarm * context.chance(12);
        }
        posture.crouch += 0.06 * ease(self.arms).max(f32::from(self.is_hit && self.age < 0.3));
        if let Some(swing) = self.gait.swing.filter(|_| figure.biped.is_some()) {
            let away = if swing.side == 0 { -left } else { left };
            posture.sway += away * 0.05 * figure.leg;
            posture.lean += Vec3::Y.cross(away) * 0.05;
        }
    }

    /// Returns whether it has the arms.
    pub(in crate::behaviours) fn swing_arms(&self, context: &Context, pose: &mut Pose) -> bool {
        let (Context { figure, settings, .. }, share) = (*context, ease(self.arms));
        if let Some(acted) = &settings.stagger.pose {
            pose.act(acted, self.age * figure.pace, share, |body| figure.is_upper(body));
            return share > 0.0;
        }
        let [forward, left] = [Vec3::Z, Vec3::X].map(|way| context.root.rotation * way);
        for (side, arm) in figure.biped.iter().flat_map(|biped| biped.arms).enumerate() {
            let Some(arm) = arm else { continue };
            pose.turn(arm.upper, -left * 0.6 * self.stride * arm.side * (1.0 - share));
            // Each goes out to its side and against the push, and circles the way that the trunk topples.
            let (outward, ahead) = (left * arm.side, self.way.dot(forward));
            let phase = (self.phase + 2.4 * side as f32) * if ahead < 0.0 { -1.0 } else { 1.0 };
            let circle = (forward * sin(phase) + Vec3::Y * cos(phase)) * (0.15 + 0.3 * self.alarm);
            let raised = -0.75 + 0.55 * self.alarm - 0.45 * self.way.dot(outward)
                + 0.12 * context.chance(13 + side as u64);
            let way = outward * 0.7 + Vec3::Y * raised + forward * (0.3 - 0.4 * ahead) + circle;
            let mut way = way.normalize_or(outward) * (0.82 + 0.08 * sin(phase + 1.0));
            let mut pressed = 0.0;
            if let Some((normal, point, age)) = self.wall {
                let gap = Face { point: context.root.position + point, normal }
                    .gap(pose.frames[arm.upper].position);
                let on_wall = -normal * (gap / arm.length - 0.12) + outward.reject_from(normal) * 0.25;
                let on_wall = on_wall - Vec3::Y * (0.8 * normal.dot(forward).max(0.0) - 0.05);
                let reaches = between(0.0, 0.12, age) * (1.0 - between(0.8, 1.1, gap / arm.length));
                pressed = reaches * (1.0 - between(0.3, 0.7, normal.dot(outward)));
                way = way.lerp(on_wall.clamp_length(0.45, 0.95), pressed);
            }
            pose.reach(&arm, way, share * settings.stagger.arms);
            if pressed > 0.0 && arm.end != arm.lower {
                // The palm takes the weight, and not the fingertips.
                pose.place();
                let (forearm, fingers) =
                    (pose.frames[arm.lower].rotation, context.binding.bodies[arm.end].center);
                let raised = turn_between(fingers.normalize_or(Vec3::Y), forearm.conjugate() * Vec3::Y);
                pose.blend(arm.end, raised, pressed * share * settings.stagger.arms);
            }
        }
        share > 0.0 && settings.stagger.arms > 0.0
    }
}

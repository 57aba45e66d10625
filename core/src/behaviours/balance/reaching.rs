//! Reaches, strikes and weapons: a force on the hand or foot, with its recoil on the trunk.

use super::Balancer;
use super::constants::*;
use super::gauges::Gauge;
use super::intent::Stance;
use crate::behaviours::limb::{Chain, elbow_axis};
use crate::binding::Binding;
use crate::math::{Rigid, Velocity, powf, slerp, turn_between};
use crate::values::fade::ease;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// What one limb is doing besides standing or hanging.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Effort {
    /// Its point in the world, and its age in seconds.
    pub strike: Option<([f32; 3], f32)>,
    /// How far the limb has taken it up, from 0 to 1.
    pub(super) share: f32,
    pub(super) point: Vec3,
    /// From the wrist to the weapon's tip, in the hand's frame.
    blade: Option<Vec3>,
}

impl Balancer {
    pub(super) fn take_up_efforts(&mut self, binding: &Binding) {
        let seconds = self.sensed.seconds / self.biped.pace;
        for index in 0..self.efforts.len() {
            let mut effort = self.efforts[index];
            let limb = if index < 2 { self.biped.arms[index] } else { Some(self.biped.legs[index - 2]) };
            let Some(limb) = limb else { continue };
            effort.strike =
                effort.strike.map(|(point, age)| (point, age + seconds)).filter(|it| it.1 < STRIKE_SECONDS);
            let weapon = self.intent.weapons.get(index).copied().flatten();
            let weapon = weapon.filter(|weapon| Vec3::from(weapon.tip).try_normalize().is_some());
            let point = effort.strike.map(|(point, _)| point).or(weapon.map(|weapon| weapon.target));
            // One foot has to stay down.
            let is_needed = index >= 2 && (self.efforts[5 - index].share > 0.0 || self.gait.swing.is_some());
            let is_able =
                self.stance == Stance::Standing && self.sensed.bodies[limb.end].mass > 0.0 && !is_needed;
            let point = self.upright_point(point.or(self.intent.reaches[index])).filter(|_| is_able);
            let change = seconds / REACH_SECONDS * if effort.strike.is_some() { 2.0 } else { 1.0 };
            if let Some(point) = point {
                let body_from_bone = binding.bodies[limb.end].bone_from_body.conjugate();
                effort.blade = weapon.map(|weapon| body_from_bone * Vec3::from(weapon.tip));
                effort.point = point;
            }
            effort.share = (effort.share + if point.is_some() { change } else { -change }).clamp(0.0, 1.0);
            self.efforts[index] = effort;
        }
    }

    pub(super) fn pose_arm(&mut self, binding: &Binding, side: usize) {
        let Some(arm) = self.biped.arms[side] else { return };
        let (effort, share) = (self.efforts[side], ease(self.efforts[side].share));
        let (chest, shoulder) =
            (self.sensed.bodies[arm.base].frame.rotation, self.coming(arm.upper).position);
        // An arm swings with the other side's leg, and reaches for the ground while getting up.
        let stride = self.gait.feet[1 - side].place - self.gait.feet[side].place;
        let swing = 0.5 * stride.dot(chest * Vec3::Z) / self.biped.leg;
        let [gathered, risen] = self.rise_progress();
        let hanging =
            shoulder + chest * self.hanging_wrist(&arm, swing * risen + 1.2 * gathered * (1.0 - risen));
        let wanted = match effort.blade {
            Some(blade) => grip(&arm, shoulder, effort.point, blade.length()),
            None => shoulder + (effort.point - shoulder).clamp_length_max(arm.length),
        };
        let target = hanging.lerp(wanted, share);
        let ([upper, lower], wrist) = arm.solve(shoulder, target, elbow_axis(&arm, chest, target - shoulder));
        let aim = effort.blade.and_then(|blade| {
            let pointing = (lower.rotation * blade).try_normalize()?;
            Some(turn_between(pointing, (effort.point - wrist).try_normalize()?))
        });
        let hand = slerp(Quat::IDENTITY, aim.unwrap_or_default(), share) * lower.rotation;
        arm.write([chest, upper.rotation, lower.rotation, hand], &mut self.joints);
        self.exert(binding, side, &arm, [lower, Rigid::new(wrist, hand)]);
    }

    /// Pushes a working limb's lower and end bodies toward these frames.
    pub(super) fn exert(&mut self, binding: &Binding, index: usize, limb: &Chain, frames: [Rigid; 2]) {
        let (effort, sensed, settings) = (self.efforts[index], &self.sensed, self.settings);
        if effort.share == 0.0 {
            return;
        }
        let gain = 1.0 - powf(1.0 - REACH_SHARE, 60.0 * sensed.seconds);
        let parts = [(limb.lower, frames[0]), (limb.end, frames[1])];
        let parts = &parts[..if limb.end == limb.lower { 1 } else { 2 }];
        let change = |&(body, frame): &(usize, Rigid)| {
            let now = &sensed.bodies[body];
            let wanted = Velocity::between(&now.frame, &frame, binding.bodies[body].center, sensed.seconds);
            (wanted - now.velocity) * gain
        };
        let impulse: Vec3 = parts.iter().map(|part| change(part).linear * sensed.bodies[part.0].mass).sum();
        let weight = sensed.mass * crate::constants::STANDARD_GRAVITY * sensed.seconds;
        let force = if effort.strike.is_some() { settings.strike_force } else { settings.reach_force };
        let share = (force * weight / impulse.length().max(f32::MIN_POSITIVE)).min(1.0);
        let allowed = share * effort.share * self.damage.control();
        for part in parts.iter().filter(|part| sensed.bodies[part.0].mass > 0.0) {
            self.kicks[part.0] = self.kicks[part.0] + change(part) * allowed;
        }
        let miss =
            sensed.bodies[limb.end].frame.point(effort.blade.unwrap_or(limb.wrist)).distance(effort.point);
        if miss > self.gauges.reach.value {
            self.gauges.reach =
                Gauge { target: 0.0, value: miss, output: impulse.length() * allowed / weight };
        }
        self.push_upper_body(-impulse * allowed / sensed.mass, Vec3::ZERO);
    }
}

/// Where the wrist holds a blade of this length so that its tip is at `tip`: below the line from the shoulder.
fn grip(arm: &Chain, shoulder: Vec3, tip: Vec3, blade: f32) -> Vec3 {
    let (way, distance) = (tip - shoulder).normalize_and_length();
    let at_ease = blade * GRIP_COSINE
        + (distance.powi(2) - blade.powi(2) * (1.0 - GRIP_COSINE.powi(2))).max(0.0).sqrt();
    let reach = at_ease.clamp(GRIP_RANGE[0] * arm.length, GRIP_RANGE[1] * arm.length);
    let squares = distance.powi(2) + reach.powi(2) - blade.powi(2);
    let along = (squares / (2.0 * distance).max(f32::MIN_POSITIVE)).clamp(-reach, reach);
    let below = Vec3::NEG_Y.reject_from_normalized(way).normalize_or_zero();
    shoulder + way * along + below * (reach.powi(2) - along.powi(2)).max(0.0).sqrt()
}

//! The pose that the joint motors are given, and how firmly they hold it.

use super::constants::*;
use super::gauges::Gauge;
use super::intent::Stance;
use super::{Balancer, yaw_of};
use crate::behaviours::biped::Region;
use crate::behaviours::limb::{Chain, elbow_axis};
use crate::binding::Binding;
use crate::math::{Rigid, about_x, about_y, asin, atan2, exp, sin, slerp, turn_between, turn_toward};
use crate::values::fade::ease;
use glam::{Quat, Vec2, Vec3};
use std::f32::consts::TAU;

impl Balancer {
    /// Writes the pose at ease, standing on `root`, to `joints`.
    pub fn stand_on(&mut self, root: &Rigid, up: Vec3) {
        let world_from_upright = Rigid::new(Vec3::ZERO, turn_between(Vec3::Y, up));
        let root = world_from_upright.inverse() * *root;
        self.gait.heading = yaw_of(root.rotation);
        let (biped, rotation) = (&self.biped, self.standing_rotation());
        let ankles = root.position + Vec3::Y * biped.ankle_height;
        let hip_center = ankles + Vec3::Y * self.settings.hip_height * biped.leg;
        let pelvis = Rigid::new(hip_center - rotation * biped.hip_center, rotation);
        self.joints.copy_from_slice(&biped.rest_joints);
        for (side, leg) in biped.legs.iter().enumerate() {
            let sole = self.sole(leg, self.gait.heading);
            let socket = pelvis.point(biped.hip_center + Vec3::X * leg.side * biped.hips_half);
            let ([upper, lower], _) = leg.solve(socket, self.home(side, ankles), sole * Vec3::X);
            leg.write([rotation, upper.rotation, lower.rotation, sole], &mut self.joints);
        }
        for arm in biped.arms.iter().flatten() {
            let wrist = self.hanging_wrist(arm, 0.0);
            let ([upper, lower], _) = arm.solve(Vec3::ZERO, wrist, elbow_axis(arm, Quat::IDENTITY, wrist));
            arm.write([Quat::IDENTITY, upper.rotation, lower.rotation, lower.rotation], &mut self.joints);
        }
        self.joints[0] = world_from_upright * pelvis;
        (self.stance, self.fresh, self.sensed.seconds) = (Stance::Standing, true, 0.0);
    }

    /// A flat foot, turned out from `yaw`.
    fn sole(&self, leg: &Chain, yaw: f32) -> Quat {
        about_y(yaw + leg.side * (TOE_OUT + self.settings.stance_width))
    }

    /// A fallen character gives up its pose for the one that it lies in.
    pub(super) fn slacken(&mut self, binding: &Binding) {
        let share = self.sensed.seconds / (POSE_BLEND_SECONDS * self.biped.pace);
        for (body, joint) in self.joints.iter_mut().enumerate().skip(1) {
            let lying = self.sensed.joint(binding, body);
            // A target beyond the limit would open it further in every step.
            let allowed = binding.limit(body).and_then(|limit| limit.clamp(lying));
            joint.rotation = slerp(joint.rotation, allowed.unwrap_or(lying), share);
        }
    }

    /// From the shoulder, in the chest's axes. `forward` is a share of the arm's length.
    pub(super) fn hanging_wrist(&self, arm: &Chain, forward: f32) -> Vec3 {
        let ahead = 0.12 + forward + sin(self.settings.lean.to_radians());
        Vec3::new(arm.side * self.biped.arm_spread, -1.0, ahead).normalize() * 0.97 * arm.length
    }

    /// Where a body will be at the step's end if it keeps pace with the whole.
    pub(super) fn coming(&self, body: usize) -> Rigid {
        let (sensed, frame) = (&self.sensed, self.sensed.bodies[body].frame);
        let travel = (sensed.velocity + sensed.ground_velocity) * sensed.seconds;
        Rigid::new(frame.position + travel, frame.rotation)
    }

    pub(super) fn pose(&mut self, binding: &Binding, hips: &Rigid) {
        self.joints.copy_from_slice(&self.biped.rest_joints);
        self.take_up_efforts(binding);
        (0..2).for_each(|side| self.pose_leg(binding, side, hips));
        (0..2).for_each(|side| self.pose_arm(binding, side));
        self.look(binding);
        let share = ease(self.age / POSE_BLEND_SECONDS);
        for (joint, earlier) in self.joints.iter_mut().zip(&self.earlier_joints) {
            joint.rotation = slerp(*earlier, joint.rotation, share);
        }
    }

    fn pose_leg(&mut self, binding: &Binding, side: usize, hips: &Rigid) {
        let (leg, foot, effort) = (self.biped.legs[side], self.gait.feet[side], self.efforts[2 + side]);
        let mut socket = self.coming(leg.upper).position;
        if self.gait.swing.is_none_or(|swing| swing.side != side) {
            let [least, most] = LEG_PUSH.map(|share| share * self.biped.leg);
            let height = hips.position.y + (hips.rotation * Vec3::X).y * leg.side * self.biped.hips_half;
            socket.y += (height - socket.y).clamp(least, most);
        }
        let base = slerp(hips.rotation, self.sensed.bodies[leg.base].frame.rotation, TILT_FOLLOWED);
        let flat = self.sole(&leg, foot.yaw);
        let gathered = self.rise_progress()[0];
        let axis = (base * Vec3::X).lerp(flat * Vec3::X, 0.7 * gathered);
        let ([upper, lower], ankle) =
            leg.solve(socket, foot.place.lerp(effort.point, ease(effort.share)), axis);
        let sole = slerp(lower.rotation, flat, gathered * (1.0 - effort.share));
        let room =
            binding.tuning.0.ragdoll.bodies[leg.end].limit.map_or(TAU, |limit| limit.swing.to_radians());
        let sole = turn_toward(lower.rotation, sole, room);
        leg.write([base, upper.rotation, lower.rotation, sole], &mut self.joints);
        self.exert(binding, 2 + side, &leg, [lower, Rigid::new(ankle, sole)]);
    }

    /// Turns the neck's motors to what is looked at, as far as the limits allow.
    fn look(&mut self, binding: &Binding) {
        let (Some(&first), Some(&head)) = (self.biped.neck.first(), self.biped.neck.last()) else {
            return;
        };
        let (chest, head) = (self.sensed.bodies[self.biped.neck_base].frame, self.sensed.bodies[head]);
        let ahead = about_y(self.gait.heading) * Vec3::Z;
        let way = self.upright_point(self.intent.gaze).map_or(ahead, |point| point - head.center);
        let way = (chest.rotation.conjugate() * way).normalize_or(Vec3::Z);
        let wanted = Vec2::new(atan2(way.x, way.z), -asin(way.y.clamp(-1.0, 1.0)));
        let wanted = wanted.clamp_length_max(self.settings.look_limit.to_radians());
        let rate = TAU * self.settings.look / self.biped.pace;
        self.gaze += (wanted - self.gaze) * (1.0 - exp(-rate * self.sensed.seconds));
        let turn = about_y(self.gaze.x) * about_x(self.gaze.y);
        let mut left = turn;
        for &body in &self.biped.neck {
            let share = 1.0 / self.biped.neck.len() as f32;
            let own = if body == first { slerp(Quat::IDENTITY, left, share) } else { left };
            let own = binding.limit(body).and_then(|limit| limit.clamp(own)).unwrap_or(own);
            self.joints[body].rotation = own;
            left = own.conjugate() * left;
        }
        let face = chest.rotation.conjugate() * head.frame.rotation * Vec3::Z;
        let [target, value, output] =
            [way, face, turn * Vec3::Z].map(|way| way.angle_between(Vec3::Z).to_degrees());
        self.gauges.look = Gauge { target, value, output };
    }

    pub(super) fn set_overrides(&mut self, binding: &Binding) {
        let (settings, risen) = (self.settings, self.rise_progress()[0] >= 1.0);
        // Stiffness goes with the square of the frequency.
        let control = self.damage.control().sqrt();
        let strength = match self.stance {
            Stance::Fallen => 0.0,
            Stance::Rising => {
                let firmness = GATHERING_MUSCLE + (1.0 - GATHERING_MUSCLE) * self.rise_progress()[1];
                control * firmness * ease(self.age / POSE_BLEND_SECONDS)
            }
            Stance::Standing => control,
        };
        for (body, (replaced, region)) in self.overrides.iter_mut().zip(&self.biped.regions).enumerate() {
            let (muscle, grips) = match *region {
                Region::Other => continue,
                _ if binding.bodies[body].passenger => continue,
                Region::Trunk => (settings.trunk_muscle, false),
                Region::Leg(side) => (settings.leg_muscle, body >= self.biped.legs[side].end && risen),
                Region::Arm(side) => {
                    let extra = (WORKING_MUSCLE - settings.arm_muscle).max(0.0) * self.efforts[side].share;
                    (settings.arm_muscle + extra, false)
                }
            };
            let friction = if grips && strength > 0.0 { SOLE_FRICTION } else { BODY_FRICTION };
            *replaced = Some([(muscle * strength).max(FALLEN_MUSCLE) / self.biped.pace, friction]);
        }
    }
}

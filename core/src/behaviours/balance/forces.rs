//! The outside forces: lift, bracing, the upright torque, and the cap on spin.

use super::constants::*;
use super::gauges::Gauge;
use super::intent::Stance;
use super::{Balancer, spring};
use crate::behaviours::biped::Region;
use crate::math::{Velocity, about_y, turn_vector};
use glam::{Quat, Vec3};

impl Balancer {
    /// Whether there is anything to push against. Getting up, a hand, a knee or the seat will do.
    fn has_footing(&self) -> bool {
        self.sensed.is_grounded() || self.stance == Stance::Rising && self.sensed.touched.is_some()
    }

    /// Gives all but the legs one rigid change of velocity, so that no joint has to pass it on. The whole
    /// character's velocity changes by `linear`.
    pub(super) fn push_upper_body(&mut self, linear: Vec3, angular: Vec3) {
        let sensed = &self.sensed;
        let linear = linear * (sensed.mass / sensed.upper_mass);
        for ((kick, body), region) in self.kicks.iter_mut().zip(&sensed.bodies).zip(&self.biped.regions) {
            if body.mass > 0.0 && !matches!(region, Region::Leg(_)) {
                let linear = linear + angular.cross(body.center - sensed.upper_center);
                *kick = *kick + Velocity { linear, angular };
            }
        }
    }

    /// The PID controller of the hips' height.
    pub(super) fn lift(&mut self, target: f32) {
        let (settings, leg, pace) = (self.settings, self.biped.leg, self.biped.pace);
        let (seconds, gravity, ground) = (self.sensed.seconds, self.sensed.gravity, self.gait.ground);
        self.gauges.height =
            Gauge { target: target - ground, value: self.sensed.hips.y - ground, output: 0.0 };
        if !self.has_footing() {
            // What was built up would otherwise be spent on landing.
            self.integral = 0.0;
            return;
        }
        let error = (target - self.sensed.hips.y) / leg;
        let damping = settings.height_d * pace / leg;
        // Implicit, so that a high gain or a small biped does not overshoot within one step.
        let softening = 1.0 + gravity * seconds * (damping + settings.height_p / leg * seconds);
        let carry =
            settings.carry + (RISING_CARRY - settings.carry).max(0.0) * (1.0 - self.rise_progress()[1]);
        let direct = carry + (settings.height_p * error - damping * self.sensed.climb) / softening;
        let is_saturated = if error > 0.0 { direct >= MOST_LIFT } else { direct + self.integral <= 0.0 };
        if !is_saturated {
            let grown = self.integral + settings.height_i * error * seconds / pace;
            self.integral = grown.clamp(-settings.windup, settings.windup);
        }
        let lift = (direct.min(MOST_LIFT) + self.integral).max(0.0) * self.damage.control();
        self.gauges.height.output = lift;
        self.push_upper_body(Vec3::Y * (lift * gravity * seconds), Vec3::ZERO);
    }

    /// The horizontal way from the centre of mass to the middle of the feet. A walk leaves it to the steps.
    fn off_center(&self) -> Vec3 {
        let [left, right] = self.gait.feet.map(|foot| foot.place);
        let share = 0.5 + 0.5 * (self.efforts[2].share - self.efforts[3].share);
        let middle = left.lerp(right, share) + about_y(self.gait.heading) * Vec3::Z * self.biped.instep;
        let is_planted = self.gait.velocity == Vec3::ZERO && self.rise_progress()[0] >= 1.0;
        if is_planted { (middle - self.sensed.center).with_y(0.0) } else { Vec3::ZERO }
    }

    /// Holds the centre of mass over the feet, or brings it to the walk's velocity.
    pub(super) fn brace(&mut self) {
        let (sensed, wanted) = (&self.sensed, self.gait.velocity);
        self.gauges.brace = Gauge { target: wanted.length(), value: sensed.velocity.length(), output: 0.0 };
        if !self.has_footing() {
            return;
        }
        let firmer = if self.stance == Stance::Rising { RISING_BRACE } else { 1.0 };
        let (hertz, most) =
            (self.settings.brace * firmer / self.biped.pace, self.settings.max_brace * firmer * firmer);
        let acceleration = spring(self.off_center(), sensed.velocity - wanted, hertz, sensed.seconds)
            .clamp_length_max(most * sensed.gravity)
            * self.damage.control();
        self.gauges.brace.output = acceleration.length() / sensed.gravity.max(f32::MIN_POSITIVE);
        self.push_upper_body(acceleration * sensed.seconds, Vec3::ZERO);
    }

    /// A pure torque, which leaves a fall through the air as it is.
    pub(super) fn turn_upright(&mut self, wanted: Quat) {
        let (root, seconds, pace) = (self.sensed.bodies[0], self.sensed.seconds, self.biped.pace);
        let error = turn_vector(wanted * root.frame.rotation.conjugate());
        let most = MOST_RIGHTING / (pace * pace);
        let acceleration = spring(error, root.velocity.angular, self.settings.upright / pace, seconds)
            .clamp_length_max(most)
            * self.damage.control();
        let [target, value] =
            [wanted, root.frame.rotation].map(|it| (it * Vec3::Y).angle_between(Vec3::Y).to_degrees());
        self.gauges.upright = Gauge { target, value, output: acceleration.length() / most };
        self.push_upper_body(Vec3::ZERO, acceleration * seconds);
    }

    pub(super) fn cap_spin(&mut self) {
        let most = self.settings.max_spin / self.biped.pace;
        for (kick, body) in self.kicks.iter_mut().zip(&self.sensed.bodies).filter(|(_, body)| body.mass > 0.0)
        {
            let spin = body.velocity.angular + kick.angular;
            kick.angular += spin.clamp_length_max(most) - spin;
        }
    }
}

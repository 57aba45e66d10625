//! Steps. A planted foot stays where it is until it is too far from where the body is going, and then swings there.

use super::constants::*;
use super::intent::Stance;
use super::{Balancer, wrapped};
use crate::behaviours::gait::Swing;
use crate::math::{about_y, atan2};
use glam::Vec3;

impl Balancer {
    /// Where an ankle stands when the centre of mass is over `center`.
    pub(super) fn home(&self, side: usize, center: Vec3) -> Vec3 {
        let biped = &self.biped;
        let out = biped.legs[side].side * (biped.half_width + self.settings.stance_width * biped.leg / 2.0);
        center + about_y(self.gait.heading) * Vec3::new(out, 0.0, -biped.instep)
    }

    pub(super) fn walk(&mut self) {
        if self.stance == Stance::Standing {
            self.steer();
        }
        let (leg, ankle_height) = (self.biped.leg, self.biped.ankle_height);
        let underfoot =
            (0..2).filter(|&side| self.sensed.grounded[side]).filter_map(|side| self.sensed.grounds[side]);
        if let Some(ground) = underfoot.reduce(f32::min) {
            self.gait.ground = ground;
        }
        let highest = self.sensed.hips.y - self.settings.hip_height * leg - ankle_height;
        if !self.sensed.is_grounded() && highest > self.gait.ground + LONGEST_STEP * leg / 2.0 {
            // In the air the feet stay under the body, ready to land.
            let homes = [0, 1].map(|side| self.home(side, self.sensed.center).with_y(highest + ankle_height));
            return self.gait.plant(self.gait.heading, homes);
        }
        if !self.sensed.is_grounded() {
            let below = self.sensed.grounds.into_iter().flatten().reduce(f32::min);
            self.gait.ground = below.unwrap_or(highest).min(self.gait.ground.max(highest));
        }
        for (side, foot) in self.gait.feet.iter_mut().enumerate() {
            if self.gait.swing.is_none_or(|swing| swing.side != side) {
                let ankle = self.sensed.ankles[side];
                // A place that differed from where the sole grips would push the body for ever.
                let slack = if self.sensed.grounded[side] { 0.0 } else { PLANT_SLACK * leg };
                let strayed = (foot.place - ankle).with_y(0.0).clamp_length_max(slack);
                let ground = self.sensed.grounds[side].unwrap_or(self.gait.ground);
                foot.place = (ankle + strayed).with_y(ground + ankle_height);
            }
        }
        if self.gait.swing.is_none()
            && let Some(side) = self.next_step()
        {
            self.gait.lift(side);
        }
        self.gait.landed = None;
        if let Some(swing) = self.gait.swing {
            self.swing(swing);
        }
    }

    /// Turns the heading, and chooses the velocity that leads to the goal.
    fn steer(&mut self) {
        let (leg, pace, center) = (self.biped.leg, self.biped.pace, self.sensed.center);
        let toward = |point| {
            let way = (self.upright_point(point)? - center).with_y(0.0);
            (way.length() > ARRIVED * leg).then_some(way)
        };
        let (way, facing) = (toward(self.intent.goal), toward(self.intent.facing));
        let gait = &mut self.gait;
        // A goal that is only a step away is not worth turning for.
        if let Some(front) = facing.or(way.filter(|way| way.length() > LONGEST_STEP * leg)) {
            let most = TURN_SPEED / pace * self.sensed.seconds;
            let turn = wrapped(atan2(front.x, front.z) - gait.heading).clamp(-most, most);
            if gait.feet.iter().all(|foot| wrapped(gait.heading - foot.yaw) * turn.signum() < MOST_TWIST) {
                gait.heading = wrapped(gait.heading + turn);
            }
        }
        gait.velocity = way.map_or(Vec3::ZERO, |way| {
            let ahead = (about_y(gait.heading) * Vec3::Z).dot(way.normalize());
            let share = SIDESTEP_SPEED + (1.0 - SIDESTEP_SPEED) * ahead.max(0.0).powi(2);
            (way / ARRIVAL_SECONDS).clamp_length_max(self.settings.walk_speed * leg * share) / pace
        });
    }

    /// Seconds that a step takes at the present speed.
    fn step_seconds(&self) -> f32 {
        let Self { settings, biped, sensed, gait, .. } = self;
        let stumble = sensed.velocity.distance(gait.velocity) * biped.pace / biped.leg;
        settings.step_s * biped.pace / stumble.clamp(1.0, STUMBLE_HASTE)
    }

    /// Where a foot should land in `seconds`: as far ahead of the body as it will be behind when it next lifts.
    fn landing(&self, side: usize, seconds: f32) -> Vec3 {
        let (sensed, leg) = (&self.sensed, self.biped.leg);
        let catching = (sensed.velocity - self.gait.velocity) * CATCH_SECONDS * self.biped.pace;
        let lead =
            (sensed.velocity * self.step_seconds() / 2.0 + catching).clamp_length_max(LONGEST_STEP * leg);
        let landing = self.home(side, sensed.center + sensed.velocity * seconds + lead);
        let outward = about_y(self.gait.heading) * Vec3::X * self.biped.legs[side].side;
        let ground = sensed.grounds[side].unwrap_or(self.gait.ground);
        self.gait
            .uncrossed(side, landing, outward, 1.6 * self.biped.half_width)
            .with_y(ground + self.biped.ankle_height)
    }

    /// The foot that most needs to step, if one does and the other can bear the body.
    fn next_step(&self) -> Option<usize> {
        if self.rise_progress()[1] < STEPS_WHEN_RISEN
            || self.efforts[2..].iter().any(|effort| effort.share > 0.0)
        {
            return None;
        }
        let (gait, after) = (&self.gait, self.settings.step_after * self.biped.leg);
        let need = |side: usize| {
            let foot = gait.feet[side];
            let seconds = self.step_seconds() / 2.0;
            let landing = self.landing(side, seconds) + (gait.velocity * seconds);
            let astray = (landing - foot.place).with_y(0.0).length() / after;
            astray.max(wrapped(gait.heading - foot.yaw).abs() / STEP_AFTER_TURN)
        };
        let free = (0..2).filter(|&side| self.sensed.grounded[1 - side] && gait.landed != Some(side));
        free.filter(|&side| need(side) > 1.0).max_by(|&a, &b| need(a).total_cmp(&need(b)))
    }

    fn swing(&mut self, mut swing: Swing) {
        let seconds = self.step_seconds();
        swing.progress = (swing.progress + self.sensed.seconds / seconds).min(1.0);
        let landing = self.landing(swing.side, (1.0 - swing.progress) * seconds);
        self.gait.swing_to(swing, landing, self.settings.step_height * self.biped.leg, 0.0);
    }
}

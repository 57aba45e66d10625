//! Steps. A planted foot stays where it is until it is too far from where the body is going, and then swings there.

use super::constants::*;
use super::intent::Stance;
use super::{Balancer, wrapped};
use crate::math::{Rigid, about_y, atan2, sin};
use crate::values::fade::ease;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Foot {
    /// Of the ankle.
    pub place: Vec3,
    pub yaw: f32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Swing {
    pub side: usize,
    from: Foot,
    /// From 0 to 1.
    progress: f32,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Gait {
    pub feet: [Foot; 2],
    pub swing: Option<Swing>,
    /// Radians about Y.
    pub heading: f32,
    /// The velocity that it wants to walk at.
    pub velocity: Vec3,
    /// The height of the ground that it stands on.
    pub ground: f32,
    /// The foot that has only just landed.
    landed: Option<usize>,
}

impl Gait {
    pub fn plant(&mut self, heading: f32, ankles: [Vec3; 2]) {
        let feet = ankles.map(|place| Foot { place, yaw: heading });
        *self = Self { feet, heading, ground: self.ground, ..Self::default() };
    }

    pub fn carry(&mut self, new_from_old: &Rigid) {
        let turn = super::yaw_of(new_from_old.rotation);
        self.ground = new_from_old.point(self.feet[0].place.with_y(self.ground)).y;
        self.heading += turn;
        for foot in self.feet.iter_mut().chain(self.swing.as_mut().map(|swing| &mut swing.from)) {
            *foot = Foot { place: new_from_old.point(foot.place), yaw: foot.yaw + turn };
        }
    }
}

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
        if self.gait.swing.is_none() {
            self.gait.swing =
                self.next_step().map(|side| Swing { side, from: self.gait.feet[side], progress: 0.0 });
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
        // Legs that crossed would trip each other.
        let outward = about_y(self.gait.heading) * Vec3::X * self.biped.legs[side].side;
        let gap = (landing - self.gait.feet[1 - side].place).dot(outward);
        let ground = sensed.grounds[side].unwrap_or(self.gait.ground);
        (landing + outward * (1.6 * self.biped.half_width - gap).max(0.0))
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
        // Eased, so that the foot is up before it travels and has stopped before it is down.
        let share = ease(swing.progress);
        let lift = self.settings.step_height * self.biped.leg * sin(PI * swing.progress);
        self.gait.feet[swing.side] = Foot {
            place: swing.from.place.lerp(landing, share) + Vec3::Y * lift,
            yaw: swing.from.yaw + wrapped(self.gait.heading - swing.from.yaw) * share,
        };
        self.gait.swing = (swing.progress < 1.0).then_some(swing);
        self.gait.landed = self.gait.swing.is_none().then_some(swing.side);
    }
}

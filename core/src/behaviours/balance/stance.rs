//! Damage, falling, the ring, and getting up.

use super::constants::*;
use super::gauges::Gauge;
use super::intent::Stance;
use super::{Balancer, Situation, yaw_of};
use crate::Event;
use crate::binding::Binding;
use crate::math::{Rigid, about_x, about_y, exp, powf, slerp};
use crate::values::fade::ease;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Damage {
    passing: f32,
    lasting: f32,
}

impl Damage {
    pub fn add(&mut self, amount: f32, lasting_share: f32) {
        let amount = amount.min(f32::MAX);
        self.passing = (self.passing + amount * (1.0 - lasting_share)).min(MOST_DAMAGE);
        self.lasting = (self.lasting + amount * lasting_share).min(1.0);
    }

    pub fn control(&self) -> f32 {
        (1.0 - self.passing - self.lasting).max(0.0)
    }
}

/// Where a character lay when it began to get up.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rise {
    pub hips: Rigid,
    pub ankles: [Vec3; 2],
}

impl Balancer {
    /// Takes up the pose and the footing that the bodies have.
    pub(super) fn find_feet(&mut self, binding: &Binding) {
        for index in 0..self.joints.len() {
            self.earlier_joints[index] = self.sensed.joint(binding, index);
            self.joints[index].rotation = self.earlier_joints[index];
        }
        self.gait.plant(yaw_of(self.sensed.bodies[0].frame.rotation), self.sensed.ankles);
        let soles = self.sensed.ankles[0].y.min(self.sensed.ankles[1].y) - self.biped.ankle_height;
        self.gait.ground = self.sensed.touched.unwrap_or(soles);
        (self.age, self.integral) = (0.0, 0.0);
    }

    /// Lets damage wear off, and decides whether the character is up.
    pub(super) fn update_stance(&mut self, situation: &Situation, events: &mut Vec<Event>) {
        let (settings, seconds) = (self.settings, self.sensed.seconds);
        self.damage.passing *= exp(-seconds / settings.recovery_s);
        self.age += seconds / self.biped.pace;
        let Damage { passing, lasting } = self.damage;
        let control = self.damage.control();
        self.gauges.control = Gauge { target: 1.0 - lasting, value: control, output: passing + lasting };
        self.gauges.grounded = self.sensed.grounded;

        let has_lost_a_leg = self.biped.legs.iter().any(|leg| situation.severed[leg.end]);
        let able = !situation.limp && !has_lost_a_leg && control > LEAST_CONTROL;
        let rested = self.age > settings.down_s && control > RISING_CONTROL && !self.intent.stays_down;
        match self.stance {
            Stance::Standing | Stance::Rising if !able => self.fall(events),
            Stance::Standing if self.is_down() => self.fall(events),
            Stance::Fallen if able && rested && self.sensed.touched.is_some() => {
                self.find_feet(situation.binding);
                let hips = Rigid::new(self.sensed.hips, self.sensed.bodies[0].frame.rotation);
                (self.stance, self.rise) = (Stance::Rising, Rise { hips, ankles: self.sensed.ankles });
            }
            Stance::Rising if self.age > settings.rise_s && self.is_down() => self.fall(events),
            Stance::Rising if self.age > settings.rise_s => {
                self.stance = Stance::Standing;
                events.push(Event::GotUp);
            }
            _ => {}
        }
        self.watch_ring(events);
    }

    fn fall(&mut self, events: &mut Vec<Event>) {
        (self.stance, self.age, self.efforts) = (Stance::Fallen, 0.0, Default::default());
        events.push(Event::Fell);
    }

    fn is_down(&self) -> bool {
        let Some(ground) = self.sensed.touched else { return false };
        let up = self.sensed.bodies[0].frame.rotation * Vec3::Y;
        let height = self.sensed.hips.y - ground - self.biped.ankle_height;
        height < FALLEN_HEIGHT * self.settings.hip_height * self.biped.leg
            || up.angle_between(self.standing_rotation() * Vec3::Y) > FALLEN_TILT
    }

    fn watch_ring(&mut self, events: &mut Vec<Event>) {
        let Some((middle, radius)) = self.intent.ring else { return };
        let Some(middle) = self.upright_point(Some(middle)) else { return };
        let is_out = |point: Vec3| (point - middle).with_y(0.0).length() > radius;
        let sensed = &self.sensed;
        let stepped_out = (0..2).any(|side| sensed.grounded[side] && is_out(sensed.ankles[side]));
        if self.in_ring && (stepped_out || !sensed.is_grounded() && is_out(sensed.hips)) {
            self.in_ring = false;
            events.push(Event::LeftRing);
        }
        self.in_ring |= !sensed.ankles.into_iter().chain([sensed.hips]).any(is_out);
    }

    pub(super) fn standing_rotation(&self) -> Quat {
        about_y(self.gait.heading) * about_x(self.settings.lean.to_radians())
    }

    /// How far a rise has got, from 0 to 1: gathering into a squat, and then standing up from it.
    pub(super) fn rise_progress(&self) -> [f32; 2] {
        let progress = if self.stance == Stance::Rising { self.age / self.settings.rise_s } else { 1.0 };
        [ease(progress / GATHERING_SHARE), ease((progress - GATHERING_SHARE) / (1.0 - GATHERING_SHARE))]
    }

    /// Where the point between the hips should be, and how the root body should be turned. Getting up, it also
    /// draws the feet in.
    pub(super) fn wanted_hips(&mut self) -> Rigid {
        let (leg, hips) = (self.biped.leg, self.sensed.hips);
        let (floor, standing) = (self.gait.ground + self.biped.ankle_height, self.settings.hip_height * leg);
        let spans = self.gait.feet.iter().zip(self.biped.legs).map(|(foot, bones)| {
            let socket = self.sensed.bodies[bones.upper].frame.position;
            let apart = (foot.place - socket).with_y(0.0).length_squared();
            (leg * leg - apart).max(0.0).sqrt() + foot.place.y - floor
        });
        // As high as the legs reach, which in a stride is less.
        let standing = spans.fold(standing, f32::min).max(DEEPEST_LUNGE * standing);
        if self.stance == Stance::Standing {
            return Rigid::new(hips.with_y(floor + standing), self.standing_rotation());
        }
        let [gathered, risen] = self.rise_progress();
        if gathered < 1.0 {
            // Face down, the hips must be up before the knees can come under them.
            let prone = (self.rise.hips.rotation * Vec3::NEG_Z).y.max(0.0);
            let drawn_in = powf(gathered, 1.0 + PRONE_DELAY * prone);
            for side in 0..2 {
                let home = self.home(side, self.sensed.center).with_y(floor);
                self.gait.feet[side].place = self.rise.ankles[side].lerp(home, drawn_in);
            }
        }
        let squat = about_y(self.gait.heading) * about_x(SQUAT_LEAN);
        let squat = Rigid::new(hips.with_y(floor + SQUAT_HEIGHT * leg), squat);
        let wanted = self.rise.hips.lerp(&squat, gathered);
        let height = wanted.position.y + (floor + standing - wanted.position.y) * risen;
        Rigid::new(hips.with_y(height), slerp(wanted.rotation, self.standing_rotation(), risen))
    }
}

//! Two feet that take turns: one stays planted while the other swings to a landing.

use crate::math::{Rigid, atan2, sin};
use crate::values::fade::ease;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::{PI, TAU};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Foot {
    /// Of the ankle.
    pub place: Vec3,
    pub yaw: f32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Swing {
    pub side: usize,
    pub from: Foot,
    /// From 0 to 1.
    pub progress: f32,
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
    pub landed: Option<usize>,
}

impl Gait {
    pub fn plant(&mut self, heading: f32, ankles: [Vec3; 2]) {
        let feet = ankles.map(|place| Foot { place, yaw: heading });
        *self = Self { feet, heading, ground: self.ground, ..Self::default() };
    }

    pub fn carry(&mut self, new_from_old: &Rigid) {
        let turn = yaw_of(new_from_old.rotation);
        self.ground = new_from_old.point(self.feet[0].place.with_y(self.ground)).y;
        self.heading += turn;
        for foot in self.feet.iter_mut().chain(self.swing.as_mut().map(|swing| &mut swing.from)) {
            *foot = Foot { place: new_from_old.point(foot.place), yaw: foot.yaw + turn };
        }
    }

    pub fn lift(&mut self, side: usize) {
        self.swing = Some(Swing { side, from: self.feet[side], progress: 0.0 });
    }

    /// Puts the swinging foot `swing.progress` of its way to `landing`, over an arc of this `height`. For the share
    /// `margin` at either end, it only rises or comes down.
    pub fn swing_to(&mut self, swing: Swing, landing: Vec3, height: f32, margin: f32) {
        // Eased, so that the foot is up before it travels and has stopped before it is down.
        let share = ease((swing.progress - margin) / (1.0 - 2.0 * margin));
        self.feet[swing.side] = Foot {
            place: swing.from.place.lerp(landing, share) + Vec3::Y * (height * sin(PI * swing.progress)),
            yaw: swing.from.yaw + wrapped(self.heading - swing.from.yaw) * share,
        };
        self.swing = (swing.progress < 1.0).then_some(swing);
        self.landed = self.swing.is_none().then_some(swing.side);
    }

    /// A landing that is at least `gap` to the `outward` side of the other foot. Legs that crossed would trip.
    pub fn uncrossed(&self, side: usize, landing: Vec3, outward: Vec3, gap: f32) -> Vec3 {
        landing + outward * (gap - (landing - self.feet[1 - side].place).dot(outward)).max(0.0)
    }
}

/// The heading of a rotation: its turn about Y once it is tipped upright.
pub(super) fn yaw_of(rotation: Quat) -> f32 {
    wrapped(2.0 * atan2(rotation.y, rotation.w))
}

/// The same angle, from −π to π.
pub(super) fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

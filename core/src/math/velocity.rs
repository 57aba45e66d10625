//! How a rigid body moves.

use super::{Rigid, rotate, turn_of, turn_vector};
use glam::{Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// Of a body's centre of mass, in the world: m/s and rad/s.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Velocity {
    pub fn turned(self, turn: Quat) -> Self {
        Self { linear: turn * self.linear, angular: turn * self.angular }
    }

    /// The velocity of the point that is `arm` from the centre.
    pub fn at(self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }

    /// Where a frame whose point `center` has this velocity is after `seconds`.
    pub fn carry(&self, frame: &Rigid, center: Vec3, seconds: f32) -> Rigid {
        let rotation = (turn_of(self.angular * seconds) * frame.rotation).normalize();
        let swing = frame.rotation * center - rotation * center;
        Rigid::new(frame.position + self.linear * seconds + swing, rotation)
    }

    /// What takes the point `center` of a frame from one place to another in `seconds`.
    #[inline]
    pub fn between(from: &Rigid, to: &Rigid, center: Vec3, seconds: f32) -> Self {
        // Subtracting like terms first keeps precision far from the world's origin.
        let swing = rotate(to.rotation, center.into()) - rotate(from.rotation, center.into());
        let (travel, rate) = (Vec3A::from(to.position - from.position) + swing, seconds.recip());
        Self {
            linear: (travel * rate).into(),
            angular: turn_vector(to.rotation * from.rotation.conjugate()) * rate,
        }
    }
}

impl Add for Velocity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Velocity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f32> for Velocity {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

//! How the trunk gives to a blow, and the posture that behaviours ask of it. All of it is sprung.

use super::context::Context;
use super::pose::Pose;
use super::spring::{Spring, closing};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// rad/s and the damping ratio of the hips' sway, the lean and the slump.
const SWAY: [f32; 2] = [5.5, 0.85];
const LEAN: [f32; 2] = [7.5, 0.55];
const SLUMP: [f32; 2] = [9.0, 0.8];
/// 1/s at which a jolt is given.
const JOLT_RATE: f32 = 30.0;
/// Legs and radians: the furthest that the hips sway over planted feet, and that the trunk leans.
const MOST_SWAY: f32 = 0.25;
const MOST_LEAN: f32 = 0.6;
/// The pelvis's share of a lean. The spine has the rest.
const PELVIS_SHARE: f32 = 0.5;
/// The share of a lean that the neck takes back, to keep the eyes level.
const LEVELLED: f32 = 0.35;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Posture {
    /// Metres by which the hips are moved over the feet.
    pub sway: Vec3,
    /// The trunk's turn, as an axis times radians.
    pub lean: Vec3,
    /// Legs by which the hips sink.
    pub crouch: f32,
    /// Radians by which the back curls forward, and the pelvis turns under it.
    pub hunch: f32,
    pub twist: f32,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Recoil {
    pub sway: Spring,
    pub lean: Spring,
    /// rad/s that the lean has yet to be given.
    pub jolt: Vec3,
    /// The same for the hunch, as the trunk caves in around a blow.
    pub caving: f32,
    /// Whether it is being pushed in this step, and so does not resist yet.
    is_pushed: bool,
    /// The crouch, the hunch and the twist.
    slump: Spring,
}

impl Recoil {
    pub fn is_at_rest(&self) -> bool {
        [self.sway, self.lean, self.slump].iter().all(Spring::is_at_rest)
    }

    pub fn push(&mut self, velocity: Vec3) {
        (self.sway.rate, self.is_pushed) = (self.sway.rate + velocity, velocity != Vec3::ZERO);
    }

    pub fn apply(&mut self, context: &Context, wanted: &Posture, pose: &mut Pose) {
        let Context { figure, seconds, .. } = *context;
        let given = self.jolt * closing(JOLT_RATE, seconds);
        (self.lean.rate, self.jolt) = (self.lean.rate + given, self.jolt - given);
        let given = self.caving * closing(JOLT_RATE, seconds);
        (self.slump.rate.y, self.caving) = (self.slump.rate.y + given, self.caving - given);
        let slump = Vec3::new(wanted.crouch, wanted.hunch, wanted.twist);
        let springs = [
            (&mut self.sway, wanted.sway, if std::mem::take(&mut self.is_pushed) { [0.0; 2] } else { SWAY }),
            (&mut self.lean, wanted.lean, LEAN),
            (&mut self.slump, slump, SLUMP),
        ];
        for (spring, goal, [omega, damping]) in springs {
            spring.pull(goal, omega / figure.pace, damping, seconds);
        }
        if self.is_at_rest() {
            return;
        }
        // It gives less and less, so that no blow meets a hard stop.
        let soft = |value: Vec3, most: f32| value / (1.0 + (value.length() / most).powi(4)).sqrt().sqrt();
        let sway = soft(self.sway.value, (MOST_SWAY * figure.leg).max(2.0 * wanted.sway.length()));
        let lean = soft(self.lean.value, if figure.biped.is_some() { MOST_LEAN } else { 0.3 * MOST_LEAN });
        let [crouch, hunch, twist] = self.slump.value.to_array();
        let (curl, twist) = (pose.frames[0].rotation * Vec3::X * hunch, Vec3::Y * twist);
        let back = lean * (1.0 - PELVIS_SHARE) + curl * 0.75 - twist * 0.7;
        let pelvis = lean * PELVIS_SHARE + curl * 0.25 + twist;
        // The hips go back as the trunk folds, which keeps the weight where it is.
        pose.joints[0].position += sway + (Vec3::Y.cross(curl) * 0.1 - Vec3::Y * crouch) * figure.leg;
        pose.turn(0, if figure.spine.is_empty() { pelvis + back } else { pelvis });
        pose.bend(&figure.spine, back);
        pose.bend(&figure.neck, curl * 0.6 - lean * LEVELLED);
    }
}

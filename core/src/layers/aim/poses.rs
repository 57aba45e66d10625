//! The aim poses of one arm, authored or generated, as what can be blended without a flip.

use crate::Hand;
use crate::layers::constants::POSE_SOFTNESS;
use crate::math::{about_x, about_y, about_z, atan2};
use crate::tuning::aim::AimPose;
use glam::{Quat, Vec3, Vec4};
use std::f32::consts::FRAC_PI_2;

/// A generated pose of the right arm, in degrees: yaw to the left, pitch, roll, elbow and wrist.
type Angles = [f32; 5];

/// In the order of [`AimPose::ALL`]. The arm is nearly straight on its own side. It bends to cross in front of the
/// chest, and goes over the head to point behind on the other side.
const GENERATED: [Angles; 7] = [
    [0.0, 0.0, 0.0, 15.0, 0.0],
    [0.0, 45.0, 0.0, 15.0, 0.0],
    [0.0, -45.0, 0.0, 15.0, -8.0],
    [90.0, 0.0, 20.0, 70.0, 24.0],
    [-90.0, 0.0, -85.0, 12.0, 0.0],
    [135.0, 0.0, -40.0, 80.0, 54.0],
    [-135.0, 0.0, -90.0, 35.0, 5.0],
];
/// Back over its own shoulder: the way between the two generated poses behind.
const GENERATED_BEHIND: Angles = [180.0, 0.0, -44.0, 55.0, 24.0];

/// One pose of one arm, in the chest's axes.
#[derive(Debug, Clone)]
pub(super) struct Sample {
    direction: Vec3,
    /// Radians about the barrel, from [`unrolled`].
    roll: f32,
    /// 0 to 1: how nearly the top of the hand faces up.
    upright: f32,
    /// The elbow and the wrist, with W positive.
    pub bends: [Quat; 2],
    /// The rotations of the arm's extras; none if it is generated.
    pub extras: Vec<Quat>,
}

/// The axes of a hand that is swung to `direction` from straight up: upright in front, and upside down behind.
///
/// Any choice of roll for every direction has a point round which it spins. This one's is straight down, and a
/// circle round the character leaves the shoulder with no twist.
pub(super) fn unrolled(direction: Vec3) -> Quat {
    let swing = Vec3::Y.cross(direction).extend(1.0 + direction.y).normalize_or(Vec4::X);
    Quat::from_vec4(swing) * about_x(-FRAC_PI_2)
}

impl Sample {
    pub fn new(hand: Quat, bends: [Quat; 2], extras: Vec<Quat>) -> Self {
        let direction = hand * Vec3::Z;
        let side = unrolled(direction).conjugate() * hand * Vec3::X;
        let bends = bends.map(|bend| if bend.w < 0.0 { -bend } else { bend });
        let upright = (hand * Vec3::Y).y.max(0.0).powi(2);
        Self { direction, roll: atan2(side.y, side.x), upright, bends, extras }
    }

    /// The usual form of one of the poses. `None` is the one straight behind.
    pub fn generated(pose: Option<AimPose>, hand: Hand) -> Self {
        use AimPose::{BackLeft, BackRight, Left, Right};
        let angles = pose.map_or(GENERATED_BEHIND, |pose| {
            let as_right_arm = match (hand, pose) {
                (Hand::Left, Left) => Right,
                (Hand::Left, Right) => Left,
                (Hand::Left, BackLeft) => BackRight,
                (Hand::Left, BackRight) => BackLeft,
                _ => pose,
            };
            GENERATED[as_right_arm as usize]
        });
        let [yaw, pitch, roll, elbow, wrist] = angles.map(f32::to_radians);
        let side = if hand == Hand::Right { 1.0 } else { -1.0 };
        let direction = about_y(side * yaw) * about_x(-pitch) * Vec3::Z;
        let bends = [elbow, wrist].map(|bend| about_x(-bend));
        Self::new(unrolled(direction) * about_z(side * roll), bends, Vec::new())
    }

    /// Its weight, before all are scaled to sum to 1: overwhelming on the pose, and next to nothing opposite it.
    pub fn nearness(&self, direction: Vec3) -> f32 {
        let cosine = self.direction.dot(direction).clamp(-1.0, 1.0);
        ((1.0 + cosine) * (1.0 + cosine).powi(2) + POSE_SOFTNESS) / (1.0 - cosine + POSE_SOFTNESS)
    }

    /// Its roll, carried to a direction nearby so that an upright hand stays upright.
    pub fn roll_toward(&self, direction: Vec3) -> f32 {
        self.roll + self.upright * self.direction.cross(direction).y
    }
}

//! How a character dies: which way, and for how long. The seed decides both.

use super::context::Context;
use super::feet::Feet;
use super::pose::Pose;
use super::recoil::Posture;
use super::spring::between;
use crate::math::{about_y, sin, turn_of};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The share by which a death's time differs from the tuned one, either way.
const SPREAD: f32 = 0.2;
/// Legs a second at which it reels, and the radians by which that strays from the blow.
const REELING_SPEED: f32 = 0.8;
const STRAYING: f32 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Manner {
    Staggers,
    Sinks,
    Writhes,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Death {
    pub manner: Manner,
    pub age: f32,
    seconds: f32,
    /// The level way that it reels and keels over.
    pub way: Vec3,
    /// The reaction whose collapse ends it.
    pub reaction: usize,
}

impl Death {
    /// `blow` is the way that it was hit. One that is not on its feet can only writhe.
    pub fn new(context: &Context, reaction: usize, blow: Vec3, is_standing: bool) -> Self {
        let settings = &context.settings.dying;
        // By the golden ratio, so that seeds which follow one another die in different manners.
        let turn = context
            .luck
            .rotate_right(12)
            .wrapping_mul(0x9E37_79B9)
            .wrapping_add(context.luck.wrapping_mul(0x8F30_0000));
        let drawn =
            (turn >> 8) as f32 / (1 << 24) as f32 * (settings.staggers + settings.sinks + settings.writhes);
        let manner = match drawn {
            _ if !is_standing => Manner::Writhes,
            drawn if drawn < settings.staggers => Manner::Staggers,
            drawn if drawn < settings.staggers + settings.sinks => Manner::Sinks,
            _ => Manner::Writhes,
        };
        let way = about_y(STRAYING * context.chance(2))
            * blow.with_y(0.0).normalize_or(context.root.rotation * Vec3::Z);
        Self {
            manner,
            age: 0.0,
            seconds: settings.seconds * (1.0 + SPREAD * context.chance(3)),
            way,
            reaction,
        }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.age / self.seconds
    }

    /// Whether its legs still bear it.
    pub fn stands(&self) -> bool {
        self.progress()
            < match self.manner {
                Manner::Staggers => 0.65,
                Manner::Sinks => 0.62,
                Manner::Writhes => 0.12,
            }
    }

    /// The velocity at which it reels, if it does.
    pub fn reeling(&self, context: &Context) -> Option<Vec3> {
        let swerve = about_y(0.7 * sin(4.0 * self.age + 3.0 * context.chance(4)));
        let speed = REELING_SPEED * context.figure.leg / context.figure.pace;
        (self.manner == Manner::Staggers).then(|| swerve * self.way * speed)
    }

    /// From 0 to 1: how far it is down on its knees.
    fn kneeling(&self) -> f32 {
        if self.manner == Manner::Sinks { between(0.14, 0.42, self.progress()) } else { 0.0 }
    }

    /// Rolls the feet up onto their toes, as the knees come down.
    pub fn kneel(&self, context: &Context, pose: &Pose, feet: &mut Feet) {
        let [forward, left] = [Vec3::Z, Vec3::X].map(|way| context.root.rotation * way);
        let roll = turn_of(left * self.kneeling() * f32::from(context.figure.biped.is_some()));
        for (leg, goal) in context.figure.legs.iter().zip(&mut feet.goals) {
            let toes = leg.furthest(context.binding, pose.frames, (forward - Vec3::Y).normalize())
                - leg.ankle(pose.frames);
            (goal.ankle, goal.rotation) = (goal.ankle + toes - roll * toes, roll * goal.rotation);
        }
    }

    pub fn slump(&self, context: &Context, posture: &mut Posture) {
        let (figure, failing, kneeling) =
            (context.figure, between(0.1, 0.65, self.progress()), self.kneeling());
        let forward = context.root.rotation * Vec3::Z * f32::from(figure.biped.is_some());
        posture.crouch += if self.manner == Manner::Sinks { 0.44 * kneeling } else { 0.16 * failing };
        posture.sway += forward * 0.42 * figure.leg * kneeling;
        posture.hunch += (0.2 + 0.15 * context.chance(5)) * failing * (1.0 + self.way.dot(forward).min(0.0));
        posture.twist += 0.3 * context.chance(6) * failing;
        posture.lean += Vec3::Y.cross(self.way) * 0.3 * failing;
    }
}

//! Getting up: a clip, or a biped's own way, played from the frame that lies most like the character.

pub(crate) mod choosing;
mod procedural;

use super::context::Context;
use super::feet::tilt_of;
use super::pose::Pose;
use super::spring::between;
use crate::binding::Binding;
use crate::math::Rigid;
use crate::tuning::recording::Recording;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Seconds in which the motion gets up to its speed, while the body is drawn into it.
const STARTING_SECONDS: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Way {
    /// By its place in the tuning's list.
    Clip(usize),
    FromBack,
    FromFront,
}

impl Way {
    fn recording(self, binding: &Binding) -> Option<&Recording> {
        let (Self::Clip(index), tuning) = (self, &binding.tuning.0) else { return None };
        tuning.recordings.get(tuning.behaviours.getting_up.clips.get(index)?)
    }

    /// `None` if this character does not have it.
    fn seconds(self, context: &Context) -> Option<f32> {
        match self {
            Self::Clip(_) => Some(self.recording(context.binding)?.seconds),
            _ => context.figure.biped.as_ref().map(|_| procedural::SECONDS * context.figure.pace),
        }
    }

    /// Writes the joints at `time`, over a level floor at the origin.
    fn pose(self, time: f32, pose: &mut Pose) {
        let binding = pose.binding;
        let Some(recording) = self.recording(binding) else {
            return procedural::pose(self == Self::FromBack, time / pose.figure.pace, pose);
        };
        for (joint, body) in pose.joints.iter_mut().zip(&binding.tuning.0.ragdoll.bodies) {
            joint.rotation = recording.turn(&body.bone, time).unwrap_or(joint.rotation);
        }
        pose.joints[0].position = recording.place(time);
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Rise {
    way: Way,
    /// Seconds into the motion, and since it began.
    time: f32,
    age: f32,
    /// Where the motion's origin is, and its heading.
    pub place: Rigid,
    /// Of the ground: rise per metre along X and Z.
    slope: Vec3,
    /// How far it has yet to move, to have room.
    slide: Vec3,
}

impl Rise {
    /// The ground under the motion's hips, tilted as far as a figure with them that high lies on it.
    fn footing(&self, context: &Context, hips: Vec3) -> Rigid {
        let way = self.place.rotation * hips.with_y(0.0);
        let lying = if context.figure.biped.is_some() {
            1.0 - between(0.4, 0.8, hips.y / context.figure.standing)
        } else {
            1.0
        };
        let position = self.place.position + way + Vec3::Y * self.slope.dot(way);
        Rigid::new(position, tilt_of(self.slope * lying) * self.place.rotation)
    }

    /// Poses the joints at `time`, and returns the root that they stand on.
    fn pose_at(&self, context: &Context, time: f32, pose: &mut Pose) -> Rigid {
        self.way.pose(time, pose);
        let hips = pose.joints[0];
        let footing = self.footing(context, hips.position);
        pose.joints[0] = footing * Rigid::new(Vec3::Y * hips.position.y, hips.rotation);
        footing
    }

    /// Poses the joints, and returns the root that they stand on. It gives `None` once the character is up.
    pub fn advance(&mut self, context: &Context, pose: &mut Pose) -> Option<Rigid> {
        let seconds = self.way.seconds(context).filter(|seconds| self.time < *seconds)?;
        self.age += context.paced();
        let played =
            context.seconds * context.settings.getting_up.speed * between(0.0, STARTING_SECONDS, self.age);
        let slid = self.slide * (2.5 * played / (seconds - self.time)).min(1.0);
        (self.place.position, self.slide) = (self.place.position + slid, self.slide - slid);
        self.time += played;
        Some(self.pose_at(context, self.time.min(seconds), pose))
    }

    /// From 0 to 1.
    pub fn progress(&self, context: &Context) -> f32 {
        self.way.seconds(context).map_or(1.0, |seconds| (self.time / seconds).min(1.0))
    }
}

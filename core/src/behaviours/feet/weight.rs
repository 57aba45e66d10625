//! Heavy hips: they ride lower, and go on down when the keys stop them.

use super::Feet;
use crate::behaviours::context::Context;
use crate::behaviours::pose::Pose;
use crate::behaviours::spring::{Spring, between};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// rad/s, and the damping ratio, of the legs as a spring under the hips.
const OMEGA: f32 = 11.0;
const DAMPING: f32 = 0.6;
/// The share of the hips' lost downward speed that goes into that spring, when at their heaviest.
const CARRIED_ON: f32 = 0.55;
/// Legs: the furthest that they sink.
const DEEPEST: f32 = 0.3;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Weight {
    /// Along Y.
    sag: Spring,
    /// The keyed hips' height over the root, and their upward speed.
    height: f32,
    climb: f32,
}

impl Weight {
    pub fn is_at_rest(&self) -> bool {
        self.sag.is_at_rest()
    }
}

impl Feet {
    /// `heaviness` is from 0 to 1. The flags are as in `follow_ground`.
    pub(in crate::behaviours) fn bear(
        &mut self,
        context: &Context,
        pose: &mut Pose,
        heaviness: f32,
        is_fresh: bool,
        is_first: bool,
    ) {
        let (Context { figure, settings, seconds, .. }, weight) = (*context, &mut self.weight);
        let height = pose.frames[0].position.y - context.root.position.y;
        let climb =
            (height - std::mem::replace(&mut weight.height, height)) / seconds + context.root_velocity.y;
        let earlier = std::mem::replace(&mut weight.climb, if is_first { 0.0 } else { climb });
        let lowest = self.goals.iter().map(|goal| goal.clearance).fold(f32::MAX, f32::min);
        // Neither in the air, nor sitting or lying.
        let borne =
            (1.0 - between(0.1, 0.25, lowest / figure.leg)) * between(0.45, 0.7, height / figure.standing);
        let stopped = if is_first { 0.0 } else { (climb.min(0.0) - earlier.min(0.0)).max(0.0) };
        weight.sag.rate.y -= stopped * CARRIED_ON * settings.weight.landing * heaviness * borne;
        let goal = Vec3::NEG_Y * settings.weight.sink * figure.leg * heaviness * borne;
        weight.sag.pull(goal, OMEGA / figure.pace, DAMPING, seconds);
        if is_fresh {
            weight.sag = Spring { value: goal, rate: Vec3::ZERO };
        }
        weight.sag.value.y = weight.sag.value.y.clamp(-DEEPEST * figure.leg, 0.0);
        pose.joints[0].position += weight.sag.value;
    }
}

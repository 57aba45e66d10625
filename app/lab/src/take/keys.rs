//! The keyframes of a take at any time. Getting up and teleporting change them as the take goes on.

use super::{STEP_SNAP, Shot};
use crate::clips::Motion;
use std::sync::Arc;
use tonus_core::Transform;
use tonus_core::authoring::Rigid;

/// A stretch of a take with one clip and one root path.
#[derive(Debug, Clone)]
pub(super) struct Passage {
    /// It holds after this time.
    pub from: f64,
    pub motion: Arc<Motion>,
    /// The take's time at which the clip is at 0.
    pub clip_start: f64,
    /// Applied to the scenario's path.
    pub shift: Rigid,
    /// Whether the root still follows the scenario's path.
    pub on_path: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Keys(Vec<Passage>);

impl Passage {
    pub fn first(shot: &Shot) -> Self {
        Self {
            from: f64::MIN,
            motion: Arc::clone(&shot.motion),
            clip_start: 0.0,
            shift: Rigid::IDENTITY,
            on_path: true,
        }
    }

    /// Writes the pose at `time`, and returns the root.
    pub fn sample(&self, shot: &Shot, time: f64, pose: &mut Vec<Transform>) -> Rigid {
        pose.clear();
        pose.extend_from_slice(shot.library.rig.skeleton.rest_pose());
        let travel = Rigid::from(&self.motion.sample(time - self.clip_start, pose));
        let placed = match &shot.scenario.platform {
            _ if !self.on_path => Rigid::IDENTITY,
            Some(platform) => platform.path.at(time) * shot.scenario.path.at(time),
            None => shot.scenario.path.at(time),
        };
        self.shift * placed * travel
    }

    /// Seconds into the clip, as a game would report them.
    pub fn clip_time(&self, time: f64) -> f32 {
        let (time, duration) = (time - self.clip_start, f64::from(self.motion.duration()));
        (if self.motion.is_loop() && duration > 0.0 {
            time.rem_euclid(duration)
        } else {
            time.clamp(0.0, duration)
        }) as f32
    }
}

impl Keys {
    pub fn new(shot: &Shot) -> Self {
        Self(vec![Passage::first(shot)])
    }

    pub fn at(&self, shot: &Shot, time: f64) -> &Passage {
        let begun = self.0.partition_point(|passage| passage.from + STEP_SNAP / shot.step_hz() < time);
        &self.0[begun.saturating_sub(1)]
    }

    pub fn latest(&self) -> &Passage {
        &self.0[self.0.len() - 1]
    }

    pub fn begin(&mut self, passage: Passage) {
        self.0.push(passage);
    }
}

//! From a take's time to its clip's.

use super::Take;
use crate::model::clips::Motion;
use std::sync::Arc;

impl Take {
    /// The newest clip at a time in the take, the take's time at which it started, and its fade's seconds.
    pub(crate) fn cued_at(&self, time: f64) -> (&Arc<Motion>, f64, f64) {
        let segment = self.keys.at(&self.shot, time);
        (&segment.motion, segment.clip_start, segment.fade.as_ref().map_or(0.0, |(_, seconds)| *seconds))
    }

    /// Where a clip is at a time in the take. The instant at which a loop wraps counts as its end.
    pub fn clip_at(&self, time: f64) -> ClipPlace<'_> {
        let segment = self.keys.at(&self.shot, time);
        let (duration, played) = (segment.motion.duration(), (time - segment.clip_start) as f32);
        let laps = if segment.motion.is_loop() && duration > 0.0 {
            ((played - crate::edit::keying::SAME_TIME) / duration).floor().max(0.0)
        } else {
            0.0
        };
        ClipPlace {
            name: segment.motion.name(),
            start: segment.clip_start as f32 + laps * duration,
            duration,
            time: (played - laps * duration).clamp(0.0, duration),
        }
    }
}

/// One pass through a clip, in a take. All in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClipPlace<'a> {
    pub name: &'a str,
    /// The take's time at which the pass began.
    pub start: f32,
    pub duration: f32,
    /// Into the clip.
    pub time: f32,
}

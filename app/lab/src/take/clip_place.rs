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
        let (motion, played, _) =
            segment.own_clips(&self.shot, time).next().unwrap_or((&segment.motion, 0.0, 1.0));
        let (duration, speed, clip_start, played) =
            (motion.duration(), motion.speed(), (time - played) as f32, played as f32);
        let laps = if motion.is_loop() && duration > 0.0 {
            ((played - crate::edit::keying::SAME_TIME) / duration).floor().max(0.0)
        } else {
            0.0
        };
        ClipPlace {
            name: motion.name(),
            start: clip_start + laps * duration,
            speed,
            duration: duration * speed,
            time: (played - laps * duration).clamp(0.0, duration) * speed,
        }
    }
}

/// One pass through a clip, in a take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClipPlace<'a> {
    pub name: &'a str,
    /// The take's time at which the pass began.
    pub start: f32,
    /// The clip's own seconds in each of the take's.
    pub speed: f32,
    /// In the clip's own seconds: its length, and how far into it the take is.
    pub duration: f32,
    pub time: f32,
}

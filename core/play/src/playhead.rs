//! The time that is shown. Steps come in bursts, so it runs evenly, as little behind them as it can.

use serde::{Deserialize, Serialize};

/// Seconds over which the closest approach to the steps is taken. It spans the beat between usual rates.
const WATCH_SECONDS: f64 = 1.0;
/// The share by which it runs fast to win back a delay that is no longer needed: too little to be seen.
const CATCH_UP: f64 = 0.02;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Playhead {
    pub time: f64,
    watched: f64,
    /// The least that it has been behind the steps while watching.
    least_behind: f64,
    /// What is left to win back.
    needless: f64,
}

impl Playhead {
    pub fn at(time: f64) -> Self {
        Self { time, watched: 0.0, least_behind: f64::INFINITY, needless: 0.0 }
    }

    /// Moves on by a frame, and stays within a `burst` of seconds before the last step.
    pub fn advance(&mut self, frame_seconds: f64, last_step: f64, burst: f64) {
        let gain = self.needless.min(CATCH_UP * frame_seconds);
        self.needless -= gain;
        self.time = (self.time + frame_seconds + gain).clamp(last_step - burst, last_step);
        self.least_behind = (self.least_behind - gain).min(last_step - self.time);
        self.watched += frame_seconds;
        if self.watched > WATCH_SECONDS {
            *self = Self { needless: self.least_behind.max(0.0), ..Self::at(self.time) };
        }
    }
}

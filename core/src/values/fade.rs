//! A weight on its way to a goal.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Fade {
    from: f32,
    pub goal: f32,
    /// From 0 to 1.
    progress: f32,
    seconds: f32,
}

impl Fade {
    /// Asking again for the goal that it is heading to changes nothing, so a game may ask every frame.
    pub fn start(&mut self, goal: f32, seconds: f32) {
        let at_once = seconds.is_nan() || seconds <= 0.0;
        if goal != self.goal || at_once {
            *self = Self { from: self.value(), goal, progress: if at_once { 1.0 } else { 0.0 }, seconds };
        }
    }

    /// Eased at both ends, so that a switch changes no velocity abruptly.
    pub fn value(&self) -> f32 {
        if self.progress >= 1.0 {
            self.goal
        } else {
            self.from + (self.goal - self.from) * ease(self.progress)
        }
    }

    pub fn is_moving(&self) -> bool {
        self.progress < 1.0 && self.from != self.goal
    }

    /// Returns whether the value changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let moving = self.is_moving();
        if moving {
            self.progress = (self.progress + seconds / self.seconds).min(1.0);
        }
        moving
    }
}

/// From 0 to 1, with no slope and no curvature at either end.
pub(crate) fn ease(progress: f32) -> f32 {
    let t = progress.clamp(0.0, 1.0);
    (t * t * t * (10.0 + t * (6.0 * t - 15.0))).min(1.0)
}

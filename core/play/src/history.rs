//! Values with their times, so that frames and steps need not coincide.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Seconds. Times this close are the same instant: a step's length is rounded differently by each clock.
pub(crate) const SAME_INSTANT: f64 = 1e-5;

/// Oldest first. Forgotten values are reused, so that a pose costs no allocation.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct History<T> {
    entries: VecDeque<(f64, T)>,
    #[serde(skip, default = "Vec::new")]
    spare: Vec<T>,
}

impl<T: Default> History<T> {
    /// The value at `time`, to be overwritten. It replaces any that is not earlier, as while the game is paused.
    pub fn record(&mut self, time: f64) -> &mut T {
        while let Some((_, value)) = self.entries.pop_back_if(|(recorded, _)| *recorded >= time) {
            self.spare.push(value);
        }
        &mut self.entries.push_back_mut((time, self.spare.pop().unwrap_or_default())).1
    }

    pub fn latest(&self) -> Option<(f64, &T)> {
        self.entries.back().map(|(time, value)| (*time, value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().map(|(_, value)| value)
    }

    /// The values on either side of `time`, and how far it lies between them. The ends hold for ever.
    pub fn around(&self, time: f64) -> Option<(&T, &T, f32)> {
        let last = self.entries.len().checked_sub(1)?;
        let next = self.entries.partition_point(|(recorded, _)| *recorded < time - SAME_INSTANT).min(last);
        let ((from, earlier), (to, later)) = (&self.entries[next.saturating_sub(1)], &self.entries[next]);
        Some(if next == 0 || time > to - SAME_INSTANT {
            (later, later, 1.0)
        } else {
            (earlier, later, ((time - from) / (to - from)) as f32)
        })
    }

    /// Keeps what is needed for `time` and later.
    pub fn forget_before(&mut self, time: f64) {
        while self.entries.get(1).is_some_and(|(next, _)| *next <= time) {
            self.spare.extend(self.entries.pop_front().map(|(_, value)| value));
        }
    }

    /// Keeps only the latest value, so that nothing is interpolated across a jump.
    pub fn cut(&mut self) {
        self.forget_before(f64::INFINITY);
    }
}

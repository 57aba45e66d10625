//! Where something has been. What the game moves on its fixed ticks is recorded at those, and anything else at the
//! frames: on the wrong clock, steady motion would reach the physics as jolts.

use crate::history::History;
use crate::place::{between, is_same};
use serde::{Deserialize, Serialize};
use tonus_core::Transform;

/// Seconds before the last record that are kept. The steps are never further behind.
pub(crate) const KEPT: f64 = 0.5;

/// Places in the world, with their times.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Path {
    pub(crate) places: History<Transform>,
    moves_on_ticks: bool,
}

impl Path {
    /// Call it after each frame's moves, and after each fixed tick's if the game has those.
    pub fn record(&mut self, time: f64, place: Transform, is_tick: bool) {
        if self.places.latest().is_none_or(|(_, latest)| !is_same(latest, &place)) {
            self.moves_on_ticks = is_tick;
        }
        if self.moves_on_ticks == is_tick {
            *self.places.record(time) = place;
            self.places.forget_before(time - KEPT);
        }
    }

    /// The last record, and its time.
    pub fn latest(&self) -> Option<(f64, Transform)> {
        self.places.latest().map(|(time, place)| (time, *place))
    }

    pub(crate) fn at(&self, time: f64) -> Option<Transform> {
        self.places.around(time).map(|(earlier, later, share)| between(earlier, later, share))
    }
}

//! Where characters and obstacles have been. An entity that the game moves in a fixed schedule is recorded at the
//! fixed ticks, and any other at the frames: on the wrong clock, steady motion would reach the physics as jolts.

use crate::convert::{to_bevy, to_tonus};
use crate::history::History;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;

/// Seconds before the last frame that are kept. Characters are at most a tick and a step behind it.
const KEPT: f64 = 0.5;

#[derive(Component, Debug, Default)]
pub(crate) struct Path {
    /// In the world.
    pub places: History<Transform>,
    moves_on_ticks: bool,
}

impl Path {
    pub fn at(&self, time: f64) -> Option<Transform> {
        let (earlier, later, share) = self.places.around(time)?;
        Some(if earlier == later {
            *later
        } else {
            to_bevy(&to_tonus(earlier).lerp(&to_tonus(later), share))
        })
    }

    pub fn known_until(&self) -> f64 {
        self.places.latest().map_or(f64::INFINITY, |(time, _)| time)
    }

    fn record(&mut self, time: &Time, place: Transform, is_tick: bool) {
        if self.places.latest().is_some_and(|(_, latest)| *latest != place) {
            self.moves_on_ticks = is_tick;
        }
        if self.moves_on_ticks == is_tick {
            *self.places.record(time.elapsed_secs_f64()) = place;
        }
        if !is_tick {
            self.places.forget_before(time.elapsed_secs_f64() - time.delta_secs_f64() - KEPT);
        }
    }
}

type Paths<'world, 'state> = Query<'world, 'state, (Entity, &'static mut Path)>;

pub(crate) fn record_frame(time: Res<Time>, paths: Paths, transforms: TransformHelper) {
    record(&time, paths, &transforms, false);
}

pub(crate) fn record_tick(time: Res<Time>, paths: Paths, transforms: TransformHelper) {
    record(&time, paths, &transforms, true);
}

/// `GlobalTransform` would be a frame old.
fn record(time: &Time, mut paths: Paths, transforms: &TransformHelper, is_tick: bool) {
    for (entity, mut path) in &mut paths {
        if let Ok(place) = transforms.compute_global_transform(entity) {
            path.record(time, place.compute_transform(), is_tick);
        }
    }
}

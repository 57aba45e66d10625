//! Where obstacles are, after each frame and each fixed tick.

use crate::convert::to_tonus;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::helper::TransformHelper;

/// An obstacle's. A character's is its actor's.
#[derive(Component, Debug, Default)]
pub(crate) struct Path(pub tonus_play::Path);

pub(crate) type Paths<'world, 'state> = Query<'world, 'state, (Entity, &'static mut Path)>;

/// In the world. `GlobalTransform` would be a frame old.
pub(crate) fn place_of(entity: Entity, transforms: &TransformHelper) -> Option<tonus_core::Transform> {
    Some(to_tonus(&transforms.compute_global_transform(entity).ok()?.compute_transform()))
}

pub(crate) fn record_frame(time: Res<Time>, paths: Paths, transforms: TransformHelper) {
    record(&time, paths, &transforms, false);
}

pub(crate) fn record(time: &Time, mut paths: Paths, transforms: &TransformHelper, is_tick: bool) {
    for (entity, mut path) in &mut paths {
        if let Some(place) = place_of(entity, transforms) {
            path.0.record(time.elapsed_secs_f64(), place, is_tick);
        }
    }
}

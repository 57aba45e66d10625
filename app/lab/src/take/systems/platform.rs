//! Moves the platform along its path.

use super::{System, Tick};
use crate::Error;
use crate::model::block::to_pose;
use crate::take::world::SceneWorld;

#[derive(Clone)]
pub(super) struct Platform;

impl System<SceneWorld> for Platform {
    fn before_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let shot = &tick.take.shot;
        if let Some((body, platform)) = tick.world.platform.zip(shot.objects.platform.as_ref()) {
            let frame = platform.path.at(tick.number as f64 / shot.step_hz());
            tick.world.physics.bodies[body].set_next_kinematic_position(to_pose(&frame));
        }
        Ok(())
    }
}

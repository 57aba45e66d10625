//! The part of a stage that a take came near, for its trace.

use super::{flat, with_shape};
use crate::take::Take;
use crate::take::stage::Reached;
use glam::Quat;
use serde_json::{Value, json};

impl Take {
    pub(super) fn trace_stage(&self) -> Option<Value> {
        let (stage, setting) = (self.shot.stage.as_ref()?, self.shot.scenario.stage.as_ref()?);
        let bodies = self.states.iter().zip(self.binding.bodies.iter().cycle());
        let spheres = bodies.map(|(state, body)| (state.simulated.point(body.center), body.reach));
        let (mut ground, mut obstacles) = (Vec::new(), Vec::new());
        Reached::default().extend(stage, spheres, |cell, near| {
            ground.push(json!({"vertices": cell.vertices, "triangles": cell.triangles}));
            obstacles.extend(
                near.iter().map(|it| with_shape(json!({"name": it.name}), &it.shape, Quat::IDENTITY)),
            );
        });
        let world_from_stage = flat(&stage.world_from_stage);
        Some(
            json!({"place": setting.place, "world_from_stage": world_from_stage, "ground": ground, "obstacles": obstacles}),
        )
    }
}

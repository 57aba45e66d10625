//! A companion's world: the floor, the levels and the statics that cannot break.

use super::{SceneWorld, World};
use crate::take::Shot;
use rapier3d::prelude::ColliderBuilder;
use tonus_core::authoring::{shape_of, solid};
use tonus_core::private_world::{Character, PrivateWorld};
use tonus_core::{Error, Step, Transform};

impl World for Character {
    type Host = PrivateWorld;

    fn start(shot: &Shot, _: f64, start: Step) -> Result<Self, Error> {
        let mut character = Self::new(&shot.tuning, &shot.library.rig.skeleton, start)?;
        if shot.stage.is_none() {
            character.add_floor(Transform::from_translation([0.0, shot.floor.solid, 0.0]))?;
        }
        for block in shot.objects.statics.iter().filter(|block| block.breakable.is_none()) {
            character.add_obstacle(&solid(block.shape()), block.frame().to_transform())?;
        }
        for level in &shot.levels.0 {
            character.add_shape(
                &shape_of(&ColliderBuilder::new(level.shape.clone()).build()),
                level.frame.to_transform(),
            )?;
        }
        for held in &shot.objects.held {
            character.attach(shot.bone(&held.bone)?, &solid(held.shape.clone()), held.mass)?;
        }
        Ok(character)
    }

    fn character(&self) -> &Self {
        self
    }

    fn character_mut(&mut self) -> &mut Self {
        self
    }

    fn scene(&self) -> Option<&SceneWorld> {
        None
    }

    fn advance(&mut self, _: &Shot, keys: Step) -> Result<(), Error> {
        self.step(keys)
    }
}

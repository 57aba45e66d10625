//! A small game around one character.

use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use serde_json::Value;
use tonus_core::rapier_0_36::Character;
use tonus_core::{Drawn, Skeleton, Step, Transform, Tuning};

pub const VERSION_1: &str = include_str!("../fixtures/version_1.tuning.json");

pub fn tuning() -> Tuning {
    Tuning::from_json(VERSION_1).unwrap()
}

/// The fixture's text with some of its JSON changed.
pub fn changed(change: impl FnOnce(&mut Value)) -> String {
    let mut json = serde_json::from_str(VERSION_1).unwrap();
    change(&mut json);
    json.to_string()
}

pub fn floored_world() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    world
}

pub struct Game {
    pub world: PhysicsWorld,
    pub character: Character,
    pub skeleton: Skeleton,
    pub pose: Vec<Transform>,
    pub root: Transform,
}

impl Game {
    pub fn new(tuning: &Tuning) -> Self {
        Self::with_skeleton(tuning, tuning.skeleton())
    }

    pub fn with(change: impl FnOnce(&mut Value)) -> Self {
        Self::new(&Tuning::from_json(&changed(change)).unwrap())
    }

    pub fn with_skeleton(tuning: &Tuning, skeleton: Skeleton) -> Self {
        let (mut world, pose, root) = (floored_world(), skeleton.rest_pose().to_vec(), Transform::IDENTITY);
        let character = Character::spawn(&mut world, tuning, &skeleton, Step::new(&pose, root)).unwrap();
        Self { world, character, skeleton, pose, root }
    }

    pub fn step_with(&mut self, tell: impl for<'a> FnOnce(Step<'a>) -> Step<'a>) {
        self.character.before_step(&mut self.world, tell(Step::new(&self.pose, self.root))).unwrap();
        self.world.step();
        self.character.after_step(&mut self.world).unwrap();
    }

    pub fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.step_with(|step| step));
    }

    pub fn bone(&self, name: &str) -> usize {
        self.skeleton.find(name).unwrap()
    }

    pub fn drawn(&self, name: &str) -> Transform {
        let mut drawn = Drawn::default();
        self.character.draw(1.0, &self.pose, self.root, &mut drawn).unwrap();
        drawn.world(self.bone(name)).unwrap()
    }

    pub fn position(&self, name: &str) -> Vec3 {
        self.drawn(name).translation.into()
    }

    /// Degrees between a drawn bone and the root, for a game that holds the rest pose.
    pub fn lean(&self, name: &str) -> f32 {
        let turn =
            Quat::from_array(self.drawn(name).rotation) * Quat::from_array(self.root.rotation).conjugate();
        2.0 * libm::asinf(turn.xyz().length().min(1.0)).to_degrees()
    }

    pub fn hit_chest(&mut self, reaction: &str) {
        let chest = self.bone("upperChest");
        self.character
            .react(reaction, chest, self.position("upperChest").to_array(), [0.0, 0.0, -1.0], 1.0)
            .unwrap();
    }
}

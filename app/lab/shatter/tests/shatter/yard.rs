//! A floor on which things are broken, for tests and the benchmark.

use glam::Vec3;
use rapier3d::prelude::*;
use tonus_shatter::{Breakable, Placed, Wreck, Wreckage};

pub struct Yard {
    pub world: PhysicsWorld,
    pub wreck: Wreck,
    wreckage: Wreckage,
    pub steps: u32,
}

impl Yard {
    pub fn new(wreck: Wreck) -> Self {
        Self::on(SharedShape::halfspace(Vec3::Y), wreck)
    }

    /// On level triangles a metre wide, which have no inside, as a stage's ground has none.
    pub fn on_mesh() -> Self {
        let heights = rapier3d::parry::utils::Array2::zeros(81, 81);
        let (corners, triangles) = HeightField::new(heights, Vec3::new(80.0, 1.0, 80.0)).to_trimesh();
        Self::on(SharedShape::trimesh(corners, triangles).unwrap(), Wreck::default())
    }

    fn on(ground: SharedShape, wreck: Wreck) -> Self {
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::new(ground), None);
        Self { world, wreck, wreckage: Wreckage::default(), steps: 0 }
    }

    pub fn make_breakable(&mut self, collider: ColliderHandle, settings: Breakable) {
        self.wreckage.add(&mut self.world, collider, (&settings, 1.0), &mut self.wreck).unwrap();
    }

    /// It stands on the floor at `x`, across Z.
    pub fn wall(&mut self, x: f32, half: Vec3, settings: Breakable) {
        let wall = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vec3::new(x, half.y, 0.0));
        let wall = self.world.insert_collider(wall, None);
        self.make_breakable(wall, settings);
    }

    /// It flies level along +Z, from half a metre before the walls.
    pub fn ball(&mut self, [x, y]: [f32; 2], mass: f32, speed: f32) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic().translation(Vec3::new(x, y, -0.5)).linvel(Vec3::Z * speed);
        self.world.insert(body.gravity_scale(0.0), ColliderBuilder::ball(0.2).mass(mass)).0
    }

    pub fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.wreckage.before_step(&mut self.world, |_| None, &mut self.wreck);
            self.world.step();
            self.wreckage.after_step(&self.world, &mut self.wreck);
            self.steps += 1;
        }
    }

    pub fn pieces(&self) -> Vec<Placed> {
        self.wreck.at(self.steps, 1.0).collect()
    }
}

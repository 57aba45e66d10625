//! The rapier world behind a private world.

use super::{Sets, collider_for, copy_world, move_kinematic, to_pose};
use crate::Tuning;
use crate::transform::math::Rigid;
use crate::tuning::ragdoll::Shape as TunedShape;
use rapier3d::prelude::*;

pub(crate) struct Sandbox {
    world: Box<PhysicsWorld>,
    /// Whether the obstacles have, since rapier last stepped.
    has_changed: bool,
}

/// Rapier's default world, with the step, gravity and unit of length that a tuning was previewed with.
pub fn preview_world(tuning: &Tuning) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    set_parameters(&mut world, tuning);
    world
}

fn set_parameters(world: &mut PhysicsWorld, tuning: &Tuning) {
    world.gravity = tuning.gravity().into();
    world.integration_parameters.dt = tuning.step_seconds();
    world.integration_parameters.length_unit = tuning.length_unit();
}

impl Clone for Sandbox {
    fn clone(&self) -> Self {
        Self { world: Box::new(copy_world(&self.world)), has_changed: self.has_changed }
    }
}

impl Sandbox {
    pub fn new(tuning: &Tuning) -> Self {
        // A copy has none of the spare room that a new world reserves for joints and contacts.
        let mut world = copy_world(&preview_world(tuning));
        // With room for the pins' anchor and a floor. Left to double, the sets would be half empty.
        let count = tuning.0.ragdoll.bodies.len();
        (world.bodies, world.colliders) =
            (RigidBodySet::with_capacity(count + 2), ColliderSet::with_capacity(count + 1));
        Self { world: Box::new(world), has_changed: true }
    }

    pub fn retune(&mut self, tuning: &Tuning) {
        set_parameters(&mut self.world, tuning);
    }

    pub fn sets(&mut self) -> Sets<'_> {
        (&mut *self.world).into()
    }

    /// Unless rapier has a character to move, it steps only to take in changed obstacles.
    pub fn step(&mut self, has_character: bool) {
        if std::mem::take(&mut self.has_changed) || has_character {
            self.world.step();
        }
    }

    /// Adds a shape, or a half-space for `None`. It stays fixed until it is first moved.
    pub fn add(&mut self, shape: Option<&TunedShape>, frame: &Rigid) -> (u32, u32) {
        let collider =
            shape.map_or_else(|| ColliderBuilder::new(SharedShape::halfspace(Vector::Y)), collider_for);
        self.insert(collider, frame)
    }

    /// The error is the reason.
    pub fn add_mesh(
        &mut self,
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        frame: &Rigid,
    ) -> Result<(u32, u32), String> {
        let vertices = vertices.iter().copied().map(Vector::from).collect();
        ColliderBuilder::trimesh_with_flags(vertices, triangles.to_vec(), TriMeshFlags::FIX_INTERNAL_EDGES)
            .map(|collider| self.insert(collider, frame))
            .map_err(|error| error.to_string())
    }

    pub fn add_heightfield(
        &mut self,
        heights: &[f32],
        columns: usize,
        [x, z]: [f32; 2],
        frame: &Rigid,
    ) -> (u32, u32) {
        let grid =
            Array2::from_fn(heights.len() / columns, columns, |row, column| heights[row * columns + column]);
        let flags = rapier3d::parry::shape::HeightFieldFlags::FIX_INTERNAL_EDGES;
        self.insert(ColliderBuilder::heightfield_with_flags(grid, Vector::new(x, 1.0, z), flags), frame)
    }

    /// The obstacle that has this collider.
    pub fn owner(&self, (index, generation): (u32, u32)) -> Option<(u32, u32)> {
        let collider = self.world.colliders.get(ColliderHandle::from_raw_parts(index, generation))?;
        Some(collider.parent()?.into_raw_parts())
    }

    fn insert(&mut self, collider: ColliderBuilder, frame: &Rigid) -> (u32, u32) {
        self.has_changed = true;
        self.world
            .insert(RigidBodyBuilder::fixed().pose(to_pose(frame)), collider.friction(1.0))
            .0
            .into_raw_parts()
    }

    pub fn move_to(&mut self, (index, generation): (u32, u32), frame: &Rigid, jump: bool) {
        self.has_changed = true;
        if let Some(body) = self.world.bodies.get_mut(RigidBodyHandle::from_raw_parts(index, generation)) {
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            if jump {
                body.set_position(to_pose(frame), true);
            }
            move_kinematic(body, frame);
        }
    }

    pub fn remove(&mut self, (index, generation): (u32, u32)) {
        self.has_changed = true;
        self.world.remove_body(RigidBodyHandle::from_raw_parts(index, generation));
    }
}

//! The rapier world behind a private world.

use super::{Sets, collider_for, move_kinematic, to_pose};
use crate::Tuning;
use crate::math::Rigid;
use crate::tuning::ragdoll::Shape as TunedShape;
use rapier3d::prelude::*;
use std::cell::Cell;

/// Steps without rapier after which its working memory, several times the character's own, is given back.
const IDLE_STEPS: u32 = 300;

pub(crate) struct Sandbox {
    world: Box<World>,
    /// Made when it is needed. A new one steps to the same bits.
    solver: Option<Box<(PhysicsPipeline, CCDSolver)>>,
    /// Since rapier last stepped; `None` before it has.
    idle_steps: Option<u32>,
    /// Whether the obstacles have, since rapier last stepped.
    has_changed: bool,
}

/// A [`PhysicsWorld`] without its pipelines and the sets that a character never uses.
#[derive(Clone, Default)]
struct World {
    gravity: Vector,
    parameters: IntegrationParameters,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    impulse_joints: ImpulseJointSet,
}

/// Lends the sets that rapier wants, which stay empty and take 5 kB, so that a thread's private worlds share them.
fn with_unused<T>(work: impl FnOnce(&mut (MultibodyJointSet, SoftBodySet)) -> T) -> T {
    thread_local! {
        static UNUSED: Cell<Option<Box<(MultibodyJointSet, SoftBodySet)>>> = const { Cell::new(None) };
    }
    // Taken, not borrowed: with rapier's `parallel` feature, a thread that waits in one step may start another.
    let mut unused = UNUSED.take().unwrap_or_default();
    let result = work(&mut unused);
    UNUSED.set(Some(unused));
    result
}

/// Rapier's default world, with the step, gravity and unit of length that a tuning was previewed with.
pub fn preview_world(tuning: &Tuning) -> PhysicsWorld {
    PhysicsWorld {
        gravity: tuning.gravity().into(),
        integration_parameters: parameters(tuning),
        ..PhysicsWorld::new()
    }
}

fn parameters(tuning: &Tuning) -> IntegrationParameters {
    IntegrationParameters {
        dt: tuning.step_seconds(),
        length_unit: tuning.length_unit(),
        ..Default::default()
    }
}

impl Clone for Sandbox {
    fn clone(&self) -> Self {
        Self { world: self.world.clone(), solver: None, ..*self }
    }
}

impl Sandbox {
    pub fn new(tuning: &Tuning) -> Self {
        // A copy has none of the spare room that new sets reserve for joints and contacts.
        let mut world = Box::new(World::default().clone());
        // With room for the pins' anchor and a floor. Left to double, the sets would be half empty.
        let count = tuning.0.ragdoll.bodies.len();
        (world.bodies, world.colliders) =
            (RigidBodySet::with_capacity(count + 2), ColliderSet::with_capacity(count + 1));
        let mut sandbox = Self { world, solver: None, idle_steps: None, has_changed: true };
        sandbox.retune(tuning);
        sandbox
    }

    pub fn retune(&mut self, tuning: &Tuning) {
        self.has_changed = true;
        (self.world.gravity, self.world.parameters) = (tuning.gravity().into(), parameters(tuning));
    }

    /// Rapier finds a new obstacle only after it has stepped with it.
    pub fn is_unchanged(&self) -> bool {
        !self.has_changed && self.idle_steps > Some(0)
    }

    pub fn with_sets<T>(&mut self, work: impl FnOnce(&mut Sets) -> T) -> T {
        let world = &mut *self.world;
        with_unused(|(multibody_joints, soft_bodies)| {
            work(&mut Sets {
                integration_parameters: &world.parameters,
                gravity: world.gravity,
                bodies: &mut world.bodies,
                colliders: &mut world.colliders,
                impulse_joints: &mut world.impulse_joints,
                multibody_joints,
                soft_bodies,
                islands: &mut world.islands,
                broad_phase: &world.broad_phase,
                narrow_phase: &world.narrow_phase,
            })
        })
    }

    /// Unless rapier has a character to move, it steps only to take in changed obstacles.
    pub fn step(&mut self, has_character: bool) {
        if !std::mem::take(&mut self.has_changed) && !has_character {
            self.idle_steps = self.idle_steps.map(|steps| steps.saturating_add(1));
            self.solver.take_if(|_| self.idle_steps > Some(IDLE_STEPS));
            return;
        }
        let (world, (pipeline, ccd)) = (&mut *self.world, &mut **self.solver.get_or_insert_default());
        with_unused(|(multibody_joints, soft_bodies)| {
            pipeline.step(
                world.gravity,
                &world.parameters,
                &mut world.islands,
                &mut world.broad_phase,
                &mut world.narrow_phase,
                &mut world.bodies,
                &mut world.colliders,
                &mut world.impulse_joints,
                multibody_joints,
                soft_bodies,
                ccd,
                &(),
                &(),
            )
        });
        // The first step takes in the level, and may be the only one.
        if self.idle_steps.replace(0).is_none() && !has_character {
            self.solver = None;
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
        let World { bodies, colliders, .. } = &mut *self.world;
        let body = bodies.insert(RigidBodyBuilder::fixed().pose(to_pose(frame)));
        colliders.insert_with_parent(collider.friction(1.0), body, bodies);
        body.into_raw_parts()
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
        self.with_sets(|sets| sets.remove_body(RigidBodyHandle::from_raw_parts(index, generation)));
    }
}

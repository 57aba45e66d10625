//! Builds the world of a shot.

use super::Shot;
use super::mirror::Mirror;
use crate::model::block::to_pose;
use crate::model::scenario::{Action, Static, rotation_of};
use glam::Vec3;
use rapier3d::prelude::*;
use tonus_core::authoring::{Shape as TunedShape, ShownBodies, collider_for, inside, preview_world, solid};
use tonus_core::scene::{Character, Scene};
use tonus_core::{Error, Step, Transform, private_world};
use tonus_shatter::{Wreck, Wreckage};

/// Metres at size 1: the side of a triangle of a meshed static, so that a body spans several.
const TRIANGLE_SIDE: f32 = 0.25;
/// Along one edge of a meshed static.
const MAX_TRIANGLES_ACROSS: f32 = 64.0;
const PROP_FRICTION: f32 = 0.6;

pub(super) struct Stage {
    /// It holds the scenario's character, and then a bout's rival.
    pub scene: Scene,
    /// It moves the props and the debris, and the scene mirrors it.
    pub world: PhysicsWorld,
    mirror: Mirror,
    /// The characters in that world, once anything there has to meet them.
    shown: Vec<ShownBodies>,
    /// Those that cannot break.
    pub statics: Vec<ColliderHandle>,
    pub props: Vec<RigidBodyHandle>,
    pub platform: Option<RigidBodyHandle>,
}

impl Stage {
    /// As it is at `time`, with the tuning's step and gravity, and the character at `start`.
    pub fn new(shot: &Shot, time: f64, start: Step) -> Result<Self, Error> {
        let (mut world, scenario) = (preview_world(&shot.tuning), &shot.scenario);
        // A box as large as a floor sometimes blows a ragdoll apart.
        if shot.site.is_none() {
            let floor = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
            world.insert_collider(floor.translation(Vec3::Y * shot.floor.solid).friction(1.0), None);
        }
        let statics = scenario.statics.iter().filter(|block| block.breakable.is_none()).map(|block| {
            let [x, y, z] = block.half;
            let meshed = block.triangles.then(|| triangles_of(block, shot.ragdoll().size())).flatten();
            let collider = meshed.unwrap_or_else(|| ColliderBuilder::cuboid(x, y, z));
            world.insert_collider(collider.position(to_pose(&block.frame())).friction(1.0), None)
        });
        let statics = statics.collect();
        let props = scenario.props.iter().map(|prop| {
            let mut collider = collider_for(&prop.shape);
            collider.set_mass(prop.mass);
            collider.set_friction(PROP_FRICTION);
            let placed = Pose::from_parts(prop.position.into(), rotation_of(prop.turn));
            world.insert(RigidBodyBuilder::dynamic().pose(placed), collider).0
        });
        let props: Vec<_> = props.collect();
        shot.throws().for_each(|(prop, _)| world.bodies[props[prop]].set_enabled(false));
        let platform = scenario.platform.as_ref().map(|platform| {
            let mut collider = collider_for(&platform.shape());
            collider.set_friction(1.0);
            world
                .insert(
                    RigidBodyBuilder::kinematic_position_based().pose(to_pose(&platform.path.at(time))),
                    collider,
                )
                .0
        });
        let mut scene = Scene::like(&shot.tuning);
        scene.spawn(&shot.tuning, &shot.library.rig.skeleton, start)?;
        Ok(Self { scene, world, mirror: Mirror::default(), shown: Vec::new(), statics, props, platform })
    }

    pub fn character(&self) -> &Character {
        &self.scene.characters()[0]
    }

    pub fn character_mut(&mut self) -> &mut Character {
        &mut self.scene.characters_mut()[0]
    }

    /// From now on, props, debris and cloth meet the characters.
    pub fn show_characters(&mut self) {
        let unshown = self.scene.characters().iter().skip(self.shown.len());
        self.shown.extend(unshown.map(|character| ShownBodies::new(&mut self.world, character)));
    }

    /// The scenario's character's body that has this collider.
    pub fn body_of(&self, collider: ColliderHandle) -> Option<usize> {
        self.shown.first()?.body_of(collider)
    }

    /// Breaks what is struck too hard, which slows the character.
    pub fn strike(&mut self, wreckage: &mut Wreckage, wreck: &mut Wreck) {
        let bodies = &inside(&self.scene.characters()[0]).binding.bodies;
        let mass = |collider| Some(bodies[self.shown.first()?.body_of(collider)?].mass);
        let slowing = wreckage.before_step(&mut self.world, mass, wreck);
        self.character_mut().add_velocity(slowing.to_array());
    }

    /// Steps the characters, each toward its keys, and then all else.
    pub fn step<'a>(&mut self, keys: impl IntoIterator<Item = Step<'a>>) -> Result<(), Error> {
        let Self { scene, world, mirror, shown, .. } = self;
        mirror.update(world, scene, |collider| shown.iter().any(|it| it.body_of(collider).is_some()))?;
        scene.step(|characters, view| {
            characters.iter_mut().zip(keys).try_for_each(|(it, keys)| it.step(view, keys))
        })?;
        shown
            .iter_mut()
            .zip(scene.characters())
            .for_each(|(shown, character)| shown.follow(world, character));
        mirror.give_blows(world, scene);
        world.step();
        Ok(())
    }

    /// Lets fly the balls that are thrown in the step that starts at `step`.
    pub fn throw(&mut self, shot: &Shot, step: isize) {
        for (prop, cue) in shot.throws().filter(|(_, cue)| shot.step_of(cue.time) == step) {
            let Action::Throw { from, to, flight_s, .. } = cue.action else { continue };
            let velocity = (Vec3::from(to) - Vec3::from(from)) / flight_s
                - Vec3::from(shot.tuning.gravity()) * flight_s / 2.0;
            let ball = &mut self.world.bodies[self.props[prop]];
            ball.set_enabled(true);
            ball.enable_ccd(true);
            ball.set_linvel(velocity, true);
        }
    }
}

/// Gives a companion's private world the floor and the statics that cannot break.
pub(super) fn mirror_statics(shot: &Shot, companion: &mut private_world::Character) -> Result<(), Error> {
    if shot.site.is_none() {
        companion.add_floor(Transform::from_translation([0.0, shot.floor.solid, 0.0]))?;
    }
    for block in shot.scenario.statics.iter().filter(|block| block.breakable.is_none()) {
        let shape = TunedShape::Box { center: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], half: block.half };
        companion
            .add_shape(&tonus_core::scene::Shape::solid(&solid(shape))?, block.frame().to_transform())?;
    }
    Ok(())
}

/// The six faces of a box, each a grid.
fn triangles_of(block: &Static, size: f32) -> Option<ColliderBuilder> {
    let half = Vec3::from(block.half);
    let cells =
        (half * 2.0 / (TRIANGLE_SIDE * size)).ceil().clamp(Vec3::ONE, Vec3::splat(MAX_TRIANGLES_ACROSS));
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (u, v) =
            if side > 0.0 { ((axis + 1) % 3, (axis + 2) % 3) } else { ((axis + 2) % 3, (axis + 1) % 3) };
        let (across, first) = (cells[u] as u32 + 1, vertices.len() as u32);
        for (row, column) in
            (0..=cells[v] as u32).flat_map(|row| (0..across).map(move |column| (row, column)))
        {
            let mut point = Vec3::splat(side);
            (point[u], point[v]) = (column as f32 / cells[u] * 2.0 - 1.0, row as f32 / cells[v] * 2.0 - 1.0);
            vertices.push(point * half);
            if row > 0 && column > 0 {
                let corner = first + row * across + column;
                indices.extend([
                    [corner - across - 1, corner - across, corner],
                    [corner - across - 1, corner, corner - 1],
                ]);
            }
        }
    }
    ColliderBuilder::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()
}

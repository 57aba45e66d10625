//! Builds the world of a shot.

use super::Shot;
use crate::scenario::{Action, Static, rotation_of};
use glam::Vec3;
use rapier3d::prelude::*;
use tonus_core::authoring::{Rigid, Shape as TunedShape, collider_for, preview_world, solid};
use tonus_core::{Transform, private_world};

/// Metres at size 1: the side of a triangle of a meshed static, so that a body spans several.
const TRIANGLE_SIDE: f32 = 0.25;
/// Along one edge of a meshed static.
const MAX_TRIANGLES_ACROSS: f32 = 64.0;
const PROP_FRICTION: f32 = 0.6;

pub(super) struct Stage {
    pub world: PhysicsWorld,
    /// Those that cannot break.
    pub statics: Vec<ColliderHandle>,
    pub props: Vec<RigidBodyHandle>,
    pub platform: Option<RigidBodyHandle>,
}

pub(crate) fn to_pose(frame: &Rigid) -> Pose {
    Pose::from_parts(frame.position, frame.rotation)
}

impl Stage {
    /// Rapier's default world with the tuning's step and gravity, as it is at `time`.
    pub fn new(shot: &Shot, time: f64) -> Self {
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
        Self { world, statics, props, platform }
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
pub(super) fn mirror_statics(
    shot: &Shot,
    companion: &mut private_world::Character,
) -> Result<(), tonus_core::Error> {
    if shot.site.is_none() {
        companion.add_floor(Transform::from_translation([0.0, shot.floor.solid, 0.0]))?;
    }
    for block in shot.scenario.statics.iter().filter(|block| block.breakable.is_none()) {
        let shape = TunedShape::Box { center: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], half: block.half };
        companion.add_obstacle(&solid(shape), block.frame().to_transform())?;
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
    ColliderBuilder::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES).ok()
}

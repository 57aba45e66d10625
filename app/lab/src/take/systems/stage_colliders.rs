//! Adds a stage's colliders to a world as things come near them.

use super::{System, Tick};
use crate::Error;
use crate::take::stage::Reached;
use crate::take::world::{SceneWorld, World};
use glam::Vec3;
use rapier3d::prelude::ColliderBuilder;
use tonus_core::authoring::{inside, solid, world_from_bones};
use tonus_core::{Transform, private_world};

#[derive(Clone, Default)]
pub(super) struct StageColliders(Reached);

impl System<SceneWorld> for StageColliders {
    /// All that the character, its coming keyframes and any loose thing can reach.
    fn prepare(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let Some(stage) = &tick.take.shot.stage else { return Ok(()) };
        let mut spheres = spheres_of(tick);
        spheres.extend(tick.world.debris.iter().map(|&place| (place, 0.0)));
        let world = &mut tick.world.physics;
        for (_, body) in world.bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_enabled()) {
            let colliders = body.colliders().iter().map(|&handle| &world.colliders[handle]);
            let radii = colliders.map(|it| it.shape().compute_local_bounding_sphere().radius);
            spheres.push((body.center_of_mass(), radii.fold(0.0, f32::max)));
        }
        self.0.extend(stage, spheres, |cell, obstacles| {
            let ground =
                cell.ground.iter().map(|shape| ColliderBuilder::new(shape.clone()).friction(1.0).build());
            for collider in ground.chain(obstacles.iter().map(|it| it.collider.clone())) {
                world.insert_collider(collider, None);
            }
        });
        Ok(())
    }
}

impl System<private_world::Character> for StageColliders {
    fn prepare(&mut self, tick: &mut Tick<private_world::Character>) -> Result<(), Error> {
        let Some(stage) = &tick.take.shot.stage else { return Ok(()) };
        let mut added = Vec::new();
        self.0.extend(stage, spheres_of(tick), |cell, obstacles| {
            added.push(tick.world.add_mesh(&cell.vertices, &cell.triangles, Transform::IDENTITY));
            for it in obstacles {
                added.push(tick.world.add_obstacle(&solid(it.shape.clone()), Transform::IDENTITY));
            }
        });
        Ok(added.into_iter().try_for_each(|added| added.map(drop))?)
    }
}

/// Around each body, where it is and where it is keyed.
fn spheres_of(tick: &Tick<impl World>) -> Vec<(Vec3, f32)> {
    let inside = inside(tick.world.character());
    let bones = world_from_bones(&inside.binding.skeleton, tick.pose, &tick.root);
    let bodies = inside.binding.bodies.iter().zip(inside.bodies);
    bodies
        .flat_map(|(body, state)| {
            [state.simulated.position, bones[body.bone].translation.into()].map(|at| (at, 2.0 * body.reach))
        })
        .collect()
}

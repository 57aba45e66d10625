//! Adds a stage's colliders to a world as things come near them. The order follows from the take alone.

use super::Site;
use super::cell::{Cell, CellIndex, Solid};
use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use std::collections::BTreeSet;
use tonus_core::authoring::{inside, solid, world_from_bones};
use tonus_core::scene::Shape;
use tonus_core::{Character, Error, Transform, private_world};

/// Metres beyond anything that moves: two steps at 120 m/s, since rapier sees a new collider a step late.
const MARGIN: f32 = 4.0;

/// The part of a stage that a world has.
#[derive(Default)]
pub(crate) struct Reached {
    cells: BTreeSet<CellIndex>,
    /// By the bits of their bounds.
    solids: BTreeSet<[[u32; 3]; 2]>,
}

impl Reached {
    /// Calls `add` with each new cell near these spheres, and with its new solids.
    pub(crate) fn extend(
        &mut self,
        site: &Site,
        spheres: impl IntoIterator<Item = (Vec3, f32)>,
        mut add: impl FnMut(&Cell, &[&Solid]),
    ) {
        let near = spheres.into_iter().flat_map(|(center, radius)| site.cells_near(center, radius + MARGIN));
        for cell in near.filter(|&index| self.cells.insert(index)).map(|index| site.cell(index)) {
            let key =
                |it: &Solid| [it.bounds.mins, it.bounds.maxs].map(|end| end.to_array().map(f32::to_bits));
            add(&cell, &Vec::from_iter(cell.solids.iter().filter(|it| self.solids.insert(key(it)))));
        }
    }

    /// Before a step: all that the character, its coming keyframes and any loose thing can reach.
    pub fn furnish<Host>(
        &mut self,
        site: &Site,
        world: &mut PhysicsWorld,
        character: &Character<Host>,
        (pose, root): (&[Transform], &Transform),
        debris: impl Iterator<Item = Vec3>,
    ) {
        let mut spheres = spheres_of(character, pose, root);
        spheres.extend(debris.map(|place| (place, 0.0)));
        for (_, body) in world.bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_enabled()) {
            let colliders = body.colliders().iter().map(|&handle| &world.colliders[handle]);
            let radii = colliders.map(|it| it.shape().compute_local_bounding_sphere().radius);
            spheres.push((body.center_of_mass(), radii.fold(0.0, f32::max)));
        }
        self.extend(site, spheres, |cell, solids| {
            let ground =
                cell.ground.iter().map(|shape| ColliderBuilder::new(shape.clone()).friction(1.0).build());
            for collider in ground.chain(solids.iter().map(|it| it.collider.clone())) {
                world.insert_collider(collider, None);
            }
        });
    }

    /// The same for a companion's private world.
    pub fn mirror(
        &mut self,
        site: &Site,
        companion: &mut private_world::Character,
        (pose, root): (&[Transform], &Transform),
    ) -> Result<(), Error> {
        let mut shapes = Vec::new();
        self.extend(site, spheres_of(companion, pose, root), |cell, solids| {
            shapes.push(Shape::mesh(&cell.vertices, &cell.triangles));
            shapes.extend(solids.iter().map(|it| Shape::solid(&solid(it.shape.clone()))));
        });
        shapes.into_iter().try_for_each(|shape| companion.add_shape(&shape?, Transform::IDENTITY).map(drop))
    }
}

/// Around each body, where it is and where it is keyed.
fn spheres_of<Host>(character: &Character<Host>, pose: &[Transform], root: &Transform) -> Vec<(Vec3, f32)> {
    let inside = inside(character);
    let bones = world_from_bones(&inside.binding.skeleton, pose, root);
    let bodies = inside.binding.bodies.iter().zip(inside.bodies);
    bodies
        .flat_map(|(body, state)| {
            [state.simulated.position, bones[body.bone].translation.into()].map(|at| (at, 2.0 * body.reach))
        })
        .collect()
}

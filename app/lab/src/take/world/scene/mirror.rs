//! Keeps a scene up with the rapier world that holds a take's level, props and debris.

use rapier3d::prelude::*;
use std::collections::BTreeMap;
use tonus_core::authoring::{give_blow, shape_of};
use tonus_core::scene::{LooseBody, Material, Obstacle, Scene, ThingHandle};
use tonus_core::{Error, Transform};

#[derive(Debug, Clone, Copy)]
enum Image {
    Obstacle(Obstacle),
    Loose(LooseBody),
}

impl From<Image> for ThingHandle {
    fn from(image: Image) -> Self {
        match image {
            Image::Obstacle(obstacle) => obstacle.into(),
            Image::Loose(body) => body.into(),
        }
    }
}

/// By collider.
#[derive(Clone, Default)]
pub(super) struct Mirror(BTreeMap<(u32, u32), Image>);

fn to_transform(pose: &Pose) -> Transform {
    Transform::new(pose.translation.to_array(), pose.rotation.to_array())
}

fn body_of<'a>(world: &'a PhysicsWorld, collider: &Collider) -> Option<&'a RigidBody> {
    world.bodies.get(collider.parent()?)
}

fn is_present(world: &PhysicsWorld, collider: &Collider) -> bool {
    body_of(world, collider).map_or(collider.is_enabled(), RigidBody::is_enabled)
}

impl Mirror {
    /// Before the scene's step. A collider that `is_left_out` is not added.
    pub fn update(
        &mut self,
        world: &PhysicsWorld,
        scene: &mut Scene,
        is_left_out: impl Fn(ColliderHandle) -> bool,
    ) -> Result<(), Error> {
        self.0.retain(|&(index, generation), image| {
            let collider = world.colliders.get(ColliderHandle::from_raw_parts(index, generation));
            let stays = collider.is_some_and(|collider| is_present(world, collider));
            if !stays {
                scene.remove_thing(*image);
            }
            stays
        });
        for (handle, collider) in world.colliders.iter().filter(|(_, it)| is_present(world, it)) {
            let (body, placed) = (body_of(world, collider), to_transform(collider.position()));
            let image = match self.0.get(&handle.into_raw_parts()) {
                Some(image) => *image,
                None if is_left_out(handle) => continue,
                None => {
                    let image = match body.is_some_and(RigidBody::is_dynamic) {
                        true => Image::Loose(scene.add_loose_body(
                            &shape_of(collider),
                            collider.mass(),
                            placed,
                        )?),
                        false => Image::Obstacle(scene.add_obstacle(&shape_of(collider), placed)?),
                    };
                    scene.set_material(
                        image,
                        Material { friction: collider.friction(), restitution: collider.restitution() },
                    )?;
                    *self.0.entry(handle.into_raw_parts()).or_insert(image)
                }
            };
            match (image, body.zip(collider.position_wrt_parent())) {
                (Image::Loose(image), Some((body, _))) => {
                    scene.set_loose_body(image, placed, body.linvel().to_array(), body.angvel().to_array())?
                }
                (Image::Obstacle(image), Some((body, on_body))) => {
                    scene.move_obstacle(image, to_transform(&(body.next_position() * on_body)))?
                }
                (_, None) => {}
            }
        }
        Ok(())
    }

    pub fn loose_body(&self, collider: ColliderHandle) -> Option<LooseBody> {
        if let Image::Loose(body) = self.0.get(&collider.into_raw_parts())? { Some(*body) } else { None }
    }

    /// After the scene's step, and before the world's.
    pub fn give_blows(&self, world: &mut PhysicsWorld, scene: &Scene) {
        for (&(index, generation), image) in &self.0 {
            let body = world
                .colliders
                .get(ColliderHandle::from_raw_parts(index, generation))
                .and_then(Collider::parent);
            if let (Image::Loose(image), Some(body)) = (*image, body) {
                give_blow(world, body, scene, image);
            }
        }
    }
}

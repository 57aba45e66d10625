//! What characters can touch, and its place in each one's private world.

use crate::convert::to_tonus;
use crate::path::Path;
use crate::trouble::Troubles;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_transform::components::Transform;
use std::sync::{Mutex, PoisonError};
use tonus_core::private_world::{self, Character};
use tonus_core::scene::Shape;
use tonus_core::{Error, Solid};

/// m/s. An obstacle that moves faster has been put somewhere else, and sweeps nothing along.
const JUMP_SPEED: f32 = 120.0;
/// The share by which a scale may differ through the rounding of a turning transform.
const SAME_SCALE: f32 = 1e-4;

/// A shape that pushes every [`Physical`](crate::Physical) character and is never pushed. It follows its entity's
/// transform, scale included, and may be moved, changed or removed at any time.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform, Path, Built)]
#[non_exhaustive]
pub enum Obstacle {
    /// Everything below the entity's XZ plane.
    Floor,
    /// A box of this full size, as in `Cuboid::from_size`.
    Cuboid(Vec3),
    /// A ball of this radius.
    Sphere(f32),
    /// Along Y, as in `Capsule3d::new`.
    Capsule {
        /// Metres.
        radius: f32,
        /// Of the straight part.
        length: f32,
    },
    /// The convex hull of 4 to 256 points.
    Hull(Vec<Vec3>),
    /// A level's surface, which has no inside. It is solid from both sides.
    Mesh {
        /// Metres.
        vertices: Vec<Vec3>,
        /// Three indices into the vertices each.
        triangles: Vec<[u32; 3]>,
    },
}

impl Obstacle {
    /// The triangles of a mesh. `None` if it is not a list of triangles, or only the renderer has its data.
    pub fn from_mesh(mesh: &Mesh) -> Option<Self> {
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
        let corners: Vec<u32> = match mesh.try_indices_option().ok()? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        (mesh.primitive_topology() == PrimitiveTopology::TriangleList).then(|| Self::Mesh {
            vertices: positions.iter().copied().map(Vec3::from).collect(),
            triangles: corners.as_chunks().0.to_vec(),
        })
    }

    fn shape(&self, signed_scale: Vec3) -> Result<Shape, Error> {
        let scale = signed_scale.abs();
        let scaled = |point: &Vec3| (*point * signed_scale).to_array();
        Shape::solid(&match self {
            Self::Floor => return Ok(Shape::floor()),
            Self::Cuboid(size) => Solid::cuboid([0.0; 3], (*size * scale / 2.0).to_array()),
            Self::Sphere(radius) => Solid::capsule([0.0; 3], [0.0; 3], radius * scale.max_element()),
            Self::Capsule { radius, length } => {
                let end = length * scale.y / 2.0;
                Solid::capsule([0.0, -end, 0.0], [0.0, end, 0.0], radius * scale.x.max(scale.z))
            }
            Self::Hull(points) => Solid::hull(points.iter().map(scaled)),
            Self::Mesh { vertices, triangles } => {
                return Shape::mesh(&vertices.iter().map(scaled).collect::<Vec<_>>(), triangles);
            }
        })
    }
}

/// The shape that all characters share, with the change and the scale that it was built for.
#[derive(Component, Default)]
pub(crate) struct Built(Mutex<Option<(Tick, Vec3, Shape)>>);

impl Built {
    fn shape(&self, obstacle: &Ref<Obstacle>, scale: Vec3) -> Result<Shape, Error> {
        let mut built = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*built {
            Some((tick, known, shape))
                if *tick == obstacle.last_changed() && is_same_scale(*known, scale) =>
            {
                Ok(shape.clone())
            }
            _ => Ok(built.insert((obstacle.last_changed(), scale, obstacle.shape(scale)?)).2.clone()),
        }
    }
}

fn is_same_scale(known: Vec3, scale: Vec3) -> bool {
    known.abs_diff_eq(scale, SAME_SCALE * known.abs().max_element())
}

fn rigid(place: &Transform) -> tonus_core::Transform {
    tonus_core::Transform { scale: [1.0; 3], ..to_tonus(place) }
}

pub(crate) type Obstacles<'world, 'state> =
    Query<'world, 'state, (Entity, Ref<'static, Obstacle>, &'static Path, &'static Built)>;

/// The obstacles that one character's world holds.
#[derive(Debug, Default)]
pub(crate) struct Mirror(EntityHashMap<Reflection>);

#[derive(Debug)]
struct Reflection {
    shape_changed: Tick,
    /// What the shape was built with.
    scale: Vec3,
    place: Transform,
    /// `None` if it was refused.
    handle: Option<private_world::Obstacle>,
}

impl Reflection {
    fn can_become(&self, shape: &Ref<Obstacle>, place: &Transform, seconds: f32) -> bool {
        self.shape_changed == shape.last_changed()
            && is_same_scale(self.scale, place.scale)
            && self.place.translation.distance(place.translation) < JUMP_SPEED * seconds
    }
}

impl Mirror {
    /// Brings the world to where the obstacles are at `time`, the end of the coming step.
    pub fn update(
        &mut self,
        character: &mut Character,
        obstacles: &Obstacles,
        time: f64,
        troubles: &mut Troubles,
    ) {
        let seconds = character.tuning().step_seconds();
        self.0.retain(|&entity, known| {
            let found =
                obstacles.get(entity).ok().and_then(|(_, shape, path, _)| Some((shape, path.at(time)?)));
            let stays = found.is_some_and(|(shape, place)| known.can_become(&shape, &place, seconds));
            if let Some(handle) = known.handle.filter(|_| !stays) {
                character.remove_obstacle(handle);
            }
            stays
        });
        for (entity, shape, path, built) in obstacles {
            let Some(place) = path.at(time) else { continue };
            let mut refuse = |error| troubles.note(format_args!("it ignores the obstacle {entity}: {error}"));
            let known = self.0.entry(entity).or_insert_with(|| {
                let added =
                    built.shape(&shape, place.scale).and_then(|it| character.add_shape(&it, rigid(&place)));
                let handle = added.map_err(&mut refuse).ok();
                Reflection { shape_changed: shape.last_changed(), scale: place.scale, place, handle }
            });
            if let Some(handle) = known.handle.filter(|_| known.place != place) {
                character.move_obstacle(handle, rigid(&place)).unwrap_or_else(refuse);
            }
            known.place = place;
        }
    }

    pub fn entity_of(&self, handle: private_world::Obstacle) -> Option<Entity> {
        self.0.iter().find(|(_, known)| known.handle == Some(handle)).map(|(&entity, _)| entity)
    }
}

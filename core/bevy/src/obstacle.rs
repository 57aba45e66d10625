//! What characters can touch, and its copy in each world.

use crate::path::Path;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_transform::components::Transform;
use tonus_core::scene::{CollisionLayers, Shape};
use tonus_core::{Error, Solid};
use tonus_play::{ThingId, World};

/// The share by which a scale may differ through the rounding of a turning transform.
const SAME_SCALE: f32 = 1e-4;

/// A shape that pushes every [`Physical`](crate::Physical) character. It follows its entity's
/// transform, scale included, and may be moved, changed or removed at any time.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform, Path)]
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

/// Makes a solid [`Obstacle`] one that characters push. The game's own physics moves it: keep its velocities here up to
/// date, and give it each [`Push`].
#[derive(Component, Debug, Clone, Copy, PartialEq)]
pub struct LooseBody {
    /// Kilograms.
    pub mass: f32,
    /// Of its middle, in m/s.
    pub velocity: Vec3,
    /// The axis of its turn, times rad/s.
    pub angular_velocity: Vec3,
}

/// What characters did to a [`LooseBody`] in one tick, in the world.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// The entity that is the loose body.
    pub body: Entity,
    /// N·s, through its middle.
    pub linear: Vec3,
    /// N·m·s.
    pub angular: Vec3,
}

/// Chooses what a character or an obstacle collides with. Without it, that is everything.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CollisionGroups(pub CollisionLayers);

#[derive(QueryData)]
pub(crate) struct Thing {
    entity: Entity,
    obstacle: Ref<'static, Obstacle>,
    pub path: &'static Path,
    loose: Option<&'static LooseBody>,
    groups: Option<&'static CollisionGroups>,
}

pub(crate) type Obstacles<'world, 'state> = Query<'world, 'state, Thing>;

/// The obstacles that one world holds.
#[derive(Debug, Default)]
pub(crate) struct Mirror(EntityHashMap<Reflection>);

#[derive(Debug)]
struct Reflection {
    /// What it was built from: the shape's last change, the scale, and the bits of the mass.
    source: (Tick, Vec3, Option<u32>),
    /// `None` if it was refused.
    id: Option<ThingId>,
}

impl Mirror {
    /// Tells the world where the obstacles last were. It gives a message for each that is newly refused.
    pub fn update(&mut self, world: &mut World, obstacles: &Obstacles) -> Vec<String> {
        let source = |it: &ThingItem| {
            Some((
                it.obstacle.last_changed(),
                Vec3::from(it.path.0.latest()?.1.scale),
                it.loose.map(|it| it.mass.to_bits()),
            ))
        };
        self.0.retain(|&entity, Reflection { source: (tick, scale, mass), id }| {
            let is_same = |now: (Tick, Vec3, _)| {
                (now.0, now.2) == (*tick, *mass)
                    && scale.abs_diff_eq(now.1, SAME_SCALE * scale.abs().max_element())
            };
            let stays = obstacles.get(entity).ok().as_ref().and_then(source).is_some_and(is_same);
            id.iter().filter(|_| !stays).for_each(|&id| world.remove_thing(id));
            stays
        });
        let mut refusals = Vec::new();
        for it in obstacles {
            let Some(((time, place), source)) = it.path.0.latest().zip(source(&it)) else { continue };
            let mut refuse =
                |error| refusals.push(format!("Tonus ignores the obstacle {}: {error}", it.entity));
            let known = self.0.entry(it.entity).or_insert_with(|| {
                let add =
                    |shape| world.add_thing(&shape, place, it.loose.map(|it| it.mass), it.entity.to_bits());
                Reflection { source, id: it.obstacle.shape(source.1).and_then(add).map_err(&mut refuse).ok() }
            });
            let Some(id) = known.id else { continue };
            let moved = match it.loose {
                Some(loose) => {
                    world.place_thing(id, place, [loose.velocity, loose.angular_velocity].map(Into::into))
                }
                None => world.move_obstacle(id, place, Some(time)),
            };
            // It stays where it last was, while its place is not a number.
            moved.ok();
            world.set_thing_layers(id, it.groups.map(|it| it.0).unwrap_or_default()).unwrap_or_else(refuse);
        }
        refusals
    }

    pub fn pushes(&self, world: &World) -> impl Iterator<Item = Push> {
        self.0.iter().filter_map(|(&body, known)| {
            let push = world.push_on(known.id?).filter(|it| it.linear != [0.0; 3])?;
            Some(Push { body, linear: push.linear.into(), angular: push.angular.into() })
        })
    }
}

pub(crate) fn remove_needless_paths(
    paths: Query<Entity, (With<Path>, Without<Obstacle>)>,
    mut commands: Commands,
) {
    for entity in &paths {
        commands.entity(entity).try_remove::<Path>();
    }
}

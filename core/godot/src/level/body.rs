//! One of Godot's bodies, mirrored into the world.

use super::shapes::{self, Made};
use crate::convert::{rigid, to_tonus, vector};
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{CollisionObject3D, PhysicsServer3D};
use godot::prelude::*;
use tonus_core::Error;
use tonus_core::scene::{CollisionLayers, Material};
use tonus_play::{ThingId, World};

/// What a shape is made from. A rigid turn or move of its body changes none of it.
#[derive(Debug, Clone, Copy)]
pub struct Part {
    pub shape: Rid,
    fingerprint: u32,
    pub stretch: Basis,
    offset: Transform3D,
}

pub struct Body {
    rid: Rid,
    /// A grid map's and CSG's bodies have none, and may be freed at any time. They are read only when they are found.
    node: Option<Gd<CollisionObject3D>>,
    shape_count: i32,
    parts: Vec<Part>,
    /// Of a loose body.
    mass: Option<f32>,
    things: Vec<(ThingId, Transform3D)>,
    place: Transform3D,
    material: Material,
}

/// Shapes up to which a body is read whole whenever it is found.
const FEW_SHAPES: i32 = 16;

/// Godot's layers in the runtime's bits, of which the top two are for the characters.
pub fn level_layers(layers: u32) -> u32 {
    layers & u32::MAX >> 2 | u32::from(layers >> 30 != 0) << 29
}

impl Part {
    pub fn is_made_as(&self, other: &Self) -> bool {
        let is_near = |row: usize| {
            (self.stretch.rows[row] - other.stretch.rows[row]).length()
                < 1e-4 * self.stretch.rows[row].length()
        };
        (self.shape, self.fingerprint) == (other.shape, other.fingerprint) && (0..3).all(is_near)
    }

    fn is_same(&self, other: &Self) -> bool {
        let moved = |point: Vector3| (self.offset * point).distance_to(other.offset * point);
        self.is_made_as(other)
            && [Vector3::ZERO, Vector3::UP, Vector3::RIGHT].into_iter().all(|it| moved(it) < 1e-3)
    }
}

impl Body {
    pub fn new(rid: Rid, node: Option<Gd<CollisionObject3D>>) -> Self {
        let (place, material) = (Transform3D::IDENTITY, Material::default());
        Self { rid, node, shape_count: 0, parts: Vec::new(), mass: None, things: Vec::new(), place, material }
    }

    fn parameter(&self, parameter: BodyParameter) -> f32 {
        PhysicsServer3D::singleton().body_get_param(self.rid, parameter).try_to_relaxed().unwrap_or_default()
    }

    fn state<T: FromGodot + Default>(&self, state: BodyState) -> T {
        PhysicsServer3D::singleton().body_get_state(self.rid, state).try_to().unwrap_or_default()
    }

    /// A node that a script has just moved is ahead of the server, and one that physics moves is behind it.
    fn transform(&self) -> Transform3D {
        let scripted = self.node.as_ref().filter(|_| self.mass.is_none());
        scripted.map_or_else(|| self.state(BodyState::TRANSFORM), |node| node.get_global_transform())
    }

    fn read_parts(&self, is_thorough: bool) -> Vec<Part> {
        let (server, whole) = (PhysicsServer3D::singleton(), self.transform());
        let scaled = Transform3D::new(rigid(whole).basis.transposed() * whole.basis, Vector3::ZERO);
        let is_on = |&index: &i32| {
            self.node.as_ref().is_none_or(|it| !it.is_shape_owner_disabled(it.shape_find_owner(index)))
        };
        let part = |index| {
            let (shape, placed) = (
                server.body_get_shape(self.rid, index),
                scaled * server.body_get_shape_transform(self.rid, index),
            );
            let known = (!is_thorough && shapes::is_large(shape))
                .then(|| self.parts.iter().find(|it| it.shape == shape));
            let fingerprint = known.flatten().map_or_else(|| shapes::fingerprint(shape), |it| it.fingerprint);
            Part {
                shape,
                fingerprint,
                stretch: rigid(placed).basis.transposed() * placed.basis,
                offset: rigid(placed),
            }
        };
        (0..self.shape_count).filter(is_on).map(part).collect()
    }

    /// When a query has found it. Unless it `is_thorough`, many shapes or large ones are taken to be unchanged.
    pub fn refresh(
        &mut self,
        world: &mut World,
        is_thorough: bool,
        mut make: impl FnMut(&Part) -> Option<Made>,
    ) -> Result<(), Error> {
        let server = PhysicsServer3D::singleton();
        let is_loose = [BodyMode::RIGID, BodyMode::RIGID_LINEAR].contains(&server.body_get_mode(self.rid));
        let mass = (is_loose && self.node.is_some()).then(|| self.parameter(BodyParameter::MASS));
        let count = server.body_get_shape_count(self.rid);
        let is_new =
            (std::mem::replace(&mut self.mass, mass), std::mem::replace(&mut self.shape_count, count))
                != (mass, count);
        let parts = (is_new || is_thorough || count <= FEW_SHAPES).then(|| self.read_parts(is_thorough));
        let is_same = |parts: &Vec<Part>| {
            parts.len() == self.parts.len() && parts.iter().zip(&self.parts).all(|(a, b)| a.is_same(b))
        };
        if let Some(parts) = parts.filter(|parts| is_new || !is_same(parts)) {
            self.remove(world);
            let made = parts
                .iter()
                .filter_map(|part| make(part).map(|it| Made { offset: part.offset * it.offset, ..it }));
            let made = Vec::from_iter(made);
            let made = if mass.is_some() { Vec::from_iter(Made::around(&made)) } else { made };
            (self.parts, self.place, self.material) = (parts, rigid(self.transform()), Material::default());
            for Made { shape, offset, .. } in made {
                let owner = server.body_get_object_instance_id(self.rid);
                self.things
                    .push((world.add_thing(&shape, to_tonus(self.place * offset), mass, owner)?, offset));
            }
        }
        let layers = CollisionLayers {
            is_in: level_layers(server.body_get_collision_layer(self.rid)),
            meets: u32::MAX,
        };
        let [friction, bounce] =
            [BodyParameter::FRICTION, BodyParameter::BOUNCE].map(|it| self.parameter(it));
        let material = Material { friction: friction.abs(), restitution: bounce.clamp(0.0, 1.0) };
        let is_new = std::mem::replace(&mut self.material, material) != material;
        self.things.iter().try_for_each(|&(thing, _)| {
            world.set_thing_layers(thing, layers)?;
            if is_new { world.set_material(thing, material) } else { Ok(()) }
        })
    }

    pub fn has_node(&self) -> bool {
        self.node.is_some()
    }

    pub fn is_gone(&self) -> bool {
        self.node.as_ref().is_some_and(|node| !node.is_instance_valid() || !node.is_inside_tree())
    }

    pub fn thing(&self) -> Option<ThingId> {
        self.things.first().map(|it| it.0)
    }

    /// At the tick that ends at `time`.
    pub fn follow(&mut self, world: &mut World, time: f64) -> Result<(), Error> {
        let place = rigid(self.transform());
        let has_moved = std::mem::replace(&mut self.place, place) != place;
        self.things.iter().try_for_each(|&(thing, offset)| match self.mass {
            Some(_) => {
                let motion = [BodyState::LINEAR_VELOCITY, BodyState::ANGULAR_VELOCITY]
                    .map(|it| self.state::<Vector3>(it).to_array());
                world.place_thing(thing, to_tonus(place * offset), motion)
            }
            None if has_moved => world.move_obstacle(thing, to_tonus(place * offset), Some(time)),
            None => Ok(()),
        })
    }

    /// Gives Godot's body what the characters did to it.
    pub fn push(&self, world: &World) {
        let push = self.thing().and_then(|thing| world.push_on(thing));
        if let Some(push) = push.filter(|it| it.linear != [0.0; 3] && !self.is_gone()) {
            let (mut server, arm) = (PhysicsServer3D::singleton(), vector(push.center) - self.place.origin);
            server.body_apply_impulse_ex(self.rid, vector(push.linear)).position(arm).done();
            server.body_apply_torque_impulse(self.rid, vector(push.angular));
        }
    }

    pub fn remove(&mut self, world: &mut World) {
        self.things.drain(..).for_each(|(thing, _)| world.remove_thing(thing));
    }
}

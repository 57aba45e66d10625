//! The rapier world of one `always_full` character in a scene. It holds copies of what is near, which share their meshes.

use super::bodies::Bodies;
use super::part::{set_velocity, velocity_of};
use super::{Sets, copy_world, move_kinematic, to_rigid};
use crate::collision::survey::{Kind, Survey, Thing};
use crate::event::ThingId;
use crate::math::Velocity;
use crate::solver::{Impulse, Push};
use crate::step::{self, Scratch, State, Status};
use crate::world::World;
use crate::{Error, Step, Tuning};
use glam::Vec3;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

/// m/s: another character's body that is slower is taken to be borne by something, and does not give way.
const BORNE_SPEED: f32 = 0.5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Sandbox {
    world: PhysicsWorld,
    bodies: Bodies,
    /// In the order of their ids.
    copies: Vec<(ThingId, RigidBodyHandle)>,
    pub pushes: Vec<Push>,
}

/// Rapier's default world, with the step, gravity and unit of length that a tuning was previewed with.
pub fn preview_world(tuning: &Tuning) -> PhysicsWorld {
    PhysicsWorld {
        gravity: tuning.gravity().into(),
        integration_parameters: IntegrationParameters {
            dt: tuning.step_seconds(),
            length_unit: tuning.length_unit(),
            ..Default::default()
        },
        ..PhysicsWorld::new()
    }
}

impl Clone for Sandbox {
    fn clone(&self) -> Self {
        let world = copy_world(&self.world);
        Self { world, bodies: self.bodies.clone(), copies: self.copies.clone(), pushes: self.pushes.clone() }
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Sandbox").finish_non_exhaustive()
    }
}

impl Sandbox {
    pub fn new(state: &State) -> Self {
        let mut world = preview_world(&state.binding.tuning);
        let bodies = Bodies::insert(&mut (&mut world).into(), state, true);
        Self { world, bodies, copies: Vec::new(), pushes: Vec::new() }
    }

    pub fn with_bodies<T>(&mut self, work: impl FnOnce(&mut Bodies, &mut Sets) -> T) -> T {
        work(&mut self.bodies, &mut (&mut self.world).into())
    }

    /// Returns whether the bodies jumped to where they started the step.
    pub fn step(
        &mut self,
        state: &mut State,
        world: &impl World,
        step: &Step,
        scratch: &mut Scratch,
    ) -> Result<bool, Error> {
        let conditions = world.conditions();
        let parameters = &mut self.world.integration_parameters;
        (parameters.dt, parameters.length_unit) = (conditions.seconds, state.binding.tuning.length_unit());
        self.world.gravity = conditions.gravity;
        let engine = self.with_bodies(|bodies, sets| bodies.report(sets, state));
        let movement = step::begin(state, world, Some(engine), step, scratch)?;
        self.with_bodies(|bodies, sets| bodies.drive(sets, state, movement, scratch));
        self.pushes.clear();
        if state.status == Status::OnKeys || state.status == Status::Asleep && conditions.is_unchanged {
            return Ok(false);
        }
        if state.status == Status::Asleep {
            state.look_around(world, Vec3::ZERO, scratch);
        }
        self.copy(&scratch.survey);
        self.world.step();
        self.read_pushes(&scratch.survey);
        scratch.survey.clear();
        let id_of = |_, copy: &Collider| ((copy.user_data >> 32) as u32, copy.user_data as u32);
        self.with_bodies(|bodies, sets| bodies.finish(sets, state, id_of, scratch));
        Ok(movement.is_some_and(|movement| movement != step::Move::None))
    }

    fn copy(&mut self, survey: &Survey) {
        let things = || {
            survey.obstacles.iter().map(|it| &it.thing).chain(survey.neighbours.iter().map(|it| &it.thing))
        };
        let world = &mut self.world;
        self.copies.retain(|&(id, body)| {
            // Live tuning may have given another character's body a new shape.
            let extent = world.colliders[world.bodies[body].colliders()[0]].shape().compute_local_aabb();
            let stays = things().any(|thing| thing.id == id && thing.shape.compute_local_aabb() == extent);
            if !stays {
                Sets::from(&mut *world).remove_body(body);
            }
            stays
        });
        let seconds = self.world.integration_parameters.dt;
        for thing in survey.obstacles.iter().map(|it| &it.thing) {
            let kind =
                if thing.moves() { RigidBodyType::KinematicPositionBased } else { RigidBodyType::Fixed };
            let start =
                if thing.moves() { thing.pose_on(&thing.carrier(-seconds, Vec3::ZERO)) } else { thing.pose };
            let body = self.place(thing, kind, start, None);
            move_kinematic(body, &to_rigid(&thing.pose));
        }
        for neighbour in &survey.neighbours {
            let (thing, dynamic) = (&neighbour.thing, RigidBodyType::Dynamic);
            let body = match neighbour.kind {
                Kind::Loose(loose) => {
                    self.place(thing, dynamic, thing.pose, Some((loose.mass.x_axis.x, Group::ALL)))
                }
                Kind::Simulated { mass, .. } if neighbour.speed > BORNE_SPEED => {
                    self.place(thing, dynamic, thing.pose, Some((mass, Group::GROUP_1)))
                }
                _ => self.place(thing, RigidBodyType::KinematicVelocityBased, thing.pose, None),
            };
            let linear = thing.velocity.at(body.center_of_mass() - thing.center);
            set_velocity(body, Velocity { linear, ..thing.velocity });
        }
    }

    /// `dynamic` is the mass of a copy that gives way, and the groups that it meets. Only the character is in the first.
    fn place(
        &mut self,
        thing: &Thing,
        kind: RigidBodyType,
        pose: Pose,
        dynamic: Option<(f32, Group)>,
    ) -> &mut RigidBody {
        let place = self.copies.binary_search_by_key(&thing.id, |(id, _)| *id).unwrap_or_else(|place| {
            let id = u128::from(thing.id.0) << 32 | u128::from(thing.id.1);
            let collider = ColliderBuilder::new(thing.shape.shared()).user_data(id);
            let (body, _) = self.world.insert(RigidBodyBuilder::new(kind).pose(pose), collider);
            self.copies.insert(place, (thing.id, body));
            place
        });
        let body = &mut self.world.bodies[self.copies[place].1];
        body.set_body_type(kind, true);
        if *body.position() != pose {
            body.set_position(pose, true);
        }
        let (handle, (mass, meets)) = (body.colliders()[0], dynamic.unwrap_or((0.0, Group::ALL)));
        let groups = InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(meets);
        let collider = &mut self.world.colliders[handle];
        collider.set_friction(thing.material.friction);
        collider.set_restitution(thing.material.restitution);
        collider.set_collision_groups(groups);
        collider.set_mass(mass);
        body
    }

    /// The game's own physics gives a loose body its weight and its other contacts.
    fn read_pushes(&mut self, survey: &Survey) {
        let (world, seconds) = (&self.world, self.world.integration_parameters.dt);
        for neighbour in survey.near_neighbours() {
            let (Kind::Loose(loose), thing) = (neighbour.kind, &neighbour.thing) else { continue };
            let Some(&(_, body)) = self.copies.iter().find(|(id, _)| *id == thing.id) else { continue };
            let (body, mut push) = (&world.bodies[body], Impulse::default());
            let (own, mut meets_more) = (body.colliders()[0], false);
            for pair in
                world.narrow_phase.contact_pairs_with(own).filter(|it| it.total_impulse_magnitude() > 0.0)
            {
                let is_first = pair.collider1 == own;
                if self.bodies.body_of(if is_first { pair.collider2 } else { pair.collider1 }).is_none() {
                    meets_more = true;
                } else if let Some((_, deepest)) = pair.find_deepest_contact() {
                    let point = thing.pose * if is_first { deepest.local_p1 } else { deepest.local_p2 };
                    let impulse = pair.total_impulse() * if is_first { -1.0 } else { 1.0 };
                    (push.linear, push.angular) =
                        (push.linear + impulse, push.angular + (point - thing.center).cross(impulse));
                }
            }
            // Rapier's contacts do not tell their friction. With nothing else touching, the change of motion does.
            if !meets_more && push.linear != Vec3::ZERO {
                let Velocity { linear, angular } = velocity_of(body) - thing.velocity;
                (push.linear, push.angular) =
                    (loose.mass * (linear - world.gravity * seconds), loose.inertia * angular);
            }
            let (body, center) = (loose.body, thing.center);
            self.pushes.push(Push { body, center, impulse: push, blow: 0.0 });
        }
    }

    /// Moves all that it holds.
    pub fn shift(&mut self, by: Vec3) {
        let pins = self.bodies.helpers.first().copied();
        for (_, body) in self.world.bodies.iter_mut().filter(|(handle, _)| Some(*handle) != pins) {
            body.set_translation(body.translation() + by, false);
        }
        // Rapier keeps a contact with a fixed body in world space, until that body's shape is set.
        for &(_, body) in self.copies.iter().filter(|(_, body)| self.world.bodies[*body].is_fixed()) {
            let collider = &mut self.world.colliders[self.world.bodies[body].colliders()[0]];
            collider.set_shape(collider.shared_shape().clone());
        }
    }
}

//! A character as the others see it during a step: as it ended the last one.

use super::{Character, CharacterId, CollisionLayers};
use crate::binding::Binding;
use crate::buffers::prefetch;
use crate::collision::extent::Extent;
use crate::collision::survey::{Kind, Material, Neighbour, Search, Survey, Thing};
use crate::event::ThingId;
use crate::math::{Packed, Velocity};
use crate::step::Status;
use crate::tuning::channel::Channel;
use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A shape's id starts with this plus its character's, and ends with its body and its place among that body's shapes.
pub(super) const FIRST_THING: u32 = 1 << 31;

pub(super) fn shape_id(character: CharacterId, body: usize, place: usize) -> ThingId {
    (FIRST_THING + character.0, (body << 16 | place) as u32)
}

/// The character and the body that a shape's id names, if it is a character's.
pub(super) fn owner((first, second): ThingId) -> Option<(CharacterId, usize)> {
    Some((CharacterId(first.checked_sub(FIRST_THING)?), (second >> 16) as usize))
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct ProxyBody {
    frame: Packed,
    /// Its mean over the last step.
    velocity: Velocity,
    material: Material,
    is_animated: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Proxy {
    /// They hold it throughout the coming step if it coasts, and what is drawn of it. Invalid while it is absent.
    pub bounds: Aabb,
    pub id: CharacterId,
    pub layers: CollisionLayers,
    #[serde(skip)]
    pub binding: Arc<Binding>,
    bodies: Vec<ProxyBody>,
    is_still: bool,
}

impl Proxy {
    pub fn new(character: &Character) -> Self {
        let (binding, layers) = (Arc::clone(&character.state.binding), character.host.layers);
        let (bounds, id) = (Aabb::new_invalid(), character.id());
        let mut proxy = Self { bounds, id, layers, binding, bodies: Vec::new(), is_still: false };
        proxy.follow(character, None, 1.0);
        proxy
    }

    /// Takes in what the game has changed since the last step. Returns whether it has.
    pub fn refresh(&mut self, character: &mut Character) -> bool {
        let has_changed =
            self.layers != character.host.layers || !Arc::ptr_eq(&self.binding, &character.state.binding);
        // The game may have put a clone of another in its place.
        let is_other = std::mem::replace(&mut character.host.id, self.id) != self.id;
        if is_other || self.bodies.len() != character.state.bodies.len() {
            *self = Self::new(character);
        } else if has_changed {
            (self.layers, self.binding) = (character.host.layers, Arc::clone(&character.state.binding));
        }
        has_changed || is_other
    }

    /// Ends a step of `seconds`. `stepped` is whether the bodies jumped in it, if the character took it. Returns whether
    /// anything has changed.
    pub fn follow(&mut self, character: &Character, stepped: Option<bool>, seconds: f32) -> bool {
        let state = &character.state;
        let is_still = stepped.is_none() || state.status == Status::Asleep || state.is_absent();
        let was_still = std::mem::replace(&mut self.is_still, is_still);
        if was_still && is_still && state.is_absent() == self.is_absent() {
            return false;
        }
        let (jumps, rest) = (stepped == Some(true) || self.is_absent(), Velocity::default());
        let (mut bounds, means) = (Extent::NONE, state.mean_velocities().filter(|_| !jumps));
        self.bodies.resize(state.bodies.len(), ProxyBody::default());
        let bodies = self.bodies.iter_mut().zip(&state.binding.bodies).enumerate();
        for (index, (own, body)) in bodies.filter(|_| !state.is_absent()) {
            let (frame, values) = (state.bodies[index].simulated, &state.mixer.values[index]);
            let start = if jumps { state.earlier[index].simulated } else { own.frame.get() };
            let is_unknown = is_still || jumps && state.status == Status::OnKeys;
            let velocity = match means {
                _ if is_unknown => rest,
                Some(means) => means[index],
                None => Velocity::between(&start, &frame, body.center, seconds),
            };
            let material =
                Material { friction: values[Channel::Friction], restitution: values[Channel::Restitution] };
            *own = ProxyBody { frame: frame.into(), velocity, material, is_animated: values.is_animated() };
            let (reach, drawn) =
                (body.span + velocity.linear.length() * seconds, state.shown.frames[index].position);
            bounds = bounds.merged(Extent::between(frame.position.into(), drawn.into()).loosened(reach));
        }
        self.bounds = bounds.into();
        true
    }

    /// What [`follow`](Self::follow) reads, which in a large crowd has left the cache since the character's step.
    pub fn prefetch(&self, Character { state, .. }: &Character) {
        if !self.is_still {
            prefetch(&self.bodies);
            prefetch(&state.bodies);
            prefetch(&state.mixer.values);
            prefetch(&state.velocities);
            prefetch(&state.shown.frames);
        }
    }

    pub fn is_absent(&self) -> bool {
        self.bounds.mins.x > self.bounds.maxs.x
    }

    pub fn add_to(&self, search: &Search, survey: &mut Survey) {
        let bodies = self.bodies.iter().zip(&self.binding.bodies).enumerate();
        for (index, (own, body)) in bodies.filter(|(_, (_, it))| !it.passenger) {
            let capsule = body.capsule.at(&own.frame.get());
            let speed = own.velocity.linear.length() + own.velocity.angular.length() * body.reach;
            if !search.meets(Extent::of_capsule(&capsule).loosened(speed * search.seconds)) {
                continue;
            }
            for (thing, kind) in (0..body.geometry.len()).filter_map(|place| self.shape(index, place)) {
                match capsule.is_exact {
                    true => survey.insert(Neighbour { thing, kind, speed, is_near: true }),
                    false => survey.add_neighbour(search, thing, kind),
                }
            }
        }
    }

    /// A body's own shape is at `place` 0, and its props follow.
    #[inline]
    pub fn shape(&self, index: usize, place: usize) -> Option<(Thing, Kind)> {
        let (ProxyBody { frame, velocity, material, is_animated }, body) =
            (*self.bodies.get(index)?, self.binding.bodies.get(index)?);
        let frame = frame.get();
        let kind = if is_animated {
            Kind::Animated
        } else {
            Kind::Simulated { mass: body.mass, whole: self.binding.total_mass() }
        };
        let (geometry, id, center) =
            (body.geometry.get(place)?, shape_id(self.id, index, place), frame.point(body.center));
        Some((
            Thing {
                id,
                shape: (&geometry.shape).into(),
                material,
                pose: geometry.pose_at(&frame),
                center,
                velocity,
            },
            kind,
        ))
    }

    pub fn shift(&mut self, by: Vec3) {
        if !self.is_absent() {
            self.bounds = self.bounds.translated(by);
        }
        self.bodies.iter_mut().for_each(|own| own.frame.position += by);
    }
}

//! A character's colliders: those of its props, and their materials.

use super::Sets;
use super::bodies::Bodies;
use super::part::{body_collider, refresh_contacts};
use crate::collision::Plane;
use crate::constants::{CONTACT_LOOKAHEAD, CROSSING_DEPTH};
use crate::math::{Rigid, Velocity};
use crate::step::State;
use crate::tuning::channel::Channel;
use crate::{Error, Solid};
use rapier3d::prelude::*;

impl Bodies {
    /// A body's own collider, then its props'.
    pub(super) fn colliders_of(&self, body: usize) -> impl Iterator<Item = ColliderHandle> + Clone {
        let props = self.props.iter().filter(move |(_, holder, _)| *holder == body);
        std::iter::once(self.parts[body].collider).chain(props.map(|(.., collider)| *collider))
    }

    pub(crate) fn body_of(&self, collider: ColliderHandle) -> Option<usize> {
        let prop = || self.props.iter().find(|(.., found)| *found == collider).map(|(_, body, _)| *body);
        self.parts.iter().position(|part| part.collider == collider).or_else(prop)
    }

    pub(crate) fn attach(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        bone: usize,
        solid: &Solid,
        mass: f32,
    ) -> Result<(), Error> {
        self.validate_present(sets, usize::MAX)?;
        state.attach(bone, solid, mass)?;
        self.follow_props(sets, state);
        Ok(())
    }

    /// Gives each of the character's props a collider, where it is on its body. One that stays keeps its handle.
    pub(super) fn follow_props(&mut self, sets: &mut Sets, state: &State) {
        let (binding, mut kept) = (&state.binding, 0);
        for (index, prop) in binding.props.iter().enumerate() {
            let name = (prop.bone, prop.item);
            let place = 1 + binding.props[..index].iter().filter(|it| it.body == prop.body).count();
            let geometry = &binding.bodies[prop.body].geometry[place];
            match self.props[kept..].iter().position(|(known, ..)| *known == name) {
                Some(found) => self.props[kept..=kept + found].rotate_right(1),
                None => {
                    let own = &sets.colliders[self.parts[prop.body].collider];
                    let collider = body_collider(geometry)
                        .collision_groups(own.collision_groups())
                        .active_collision_types(own.active_collision_types());
                    let collider =
                        sets.colliders.insert_with_parent(collider, self.parts[prop.body].body, sets.bodies);
                    self.props.insert(kept, (name, prop.body, collider));
                }
            }
            let handle = self.props[kept].2;
            if sets.colliders.get(handle).is_some_and(|it| it.position_wrt_parent() != Some(&geometry.offset))
            {
                sets.colliders[handle].set_position_wrt_parent(geometry.offset);
            }
            kept += 1;
        }
        for (.., collider) in self.props.drain(kept..) {
            sets.colliders.remove(collider, sets.islands, sets.bodies, sets.soft_bodies, true);
        }
    }

    pub(crate) fn detach(&mut self, sets: &mut Sets, state: &mut State, bone: usize) {
        state.detach(bone);
        if self.validate_present(sets, usize::MAX).is_ok() {
            self.follow_props(sets, state);
        }
    }

    pub(super) fn set_material(
        &self,
        sets: &mut Sets,
        state: &State,
        index: usize,
        (frame, velocity): &(Rigid, Velocity),
        has_neighbour: bool,
    ) {
        let (values, binding) = (&state.mixer.values[index], &state.binding);
        let planes = || state.planes.iter().filter(|plane| plane.body == index);
        // Looking ahead makes rapier snag on a mesh's inner edges, so a body that the keys slide along a face
        // does without.
        let is_crossing = |plane: &Plane| {
            let ending = velocity.carry(frame, binding.bodies[index].center, state.seconds);
            binding.bodies[index].depth_in(plane, &ending).1 > CROSSING_DEPTH * binding.size
        };
        // Things that move give no planes, and a falling body would be a step deep in one before rapier saw it.
        let looks_ahead =
            if state.pinned { planes().any(is_crossing) } else { has_neighbour || planes().next().is_some() };
        let lookahead = if looks_ahead { CONTACT_LOOKAHEAD * binding.size } else { 0.0 };
        sets.bodies[self.parts[index].body].set_soft_ccd_prediction(lookahead);

        let keyed_on_ground = planes().any(|plane| state.drives().is_keyed_on(plane));
        self.set_friction(sets, state, index, if keyed_on_ground { 0.0 } else { values[Channel::Friction] });
    }

    /// And the body's restitution.
    pub(super) fn set_friction(&self, sets: &mut Sets, state: &State, index: usize, friction: f32) {
        let values = &state.mixer.values[index];
        for handle in self.colliders_of(index) {
            let collider = &sets.colliders[handle];
            if collider.friction() != friction || collider.restitution() != values[Channel::Restitution] {
                let collider = &mut sets.colliders[handle];
                collider.set_friction(friction);
                collider.set_restitution(values[Channel::Restitution]);
                refresh_contacts(collider);
            }
        }
    }
}

//! The colliders of props that a character holds.

use super::bodies::Bodies;
use super::{Sets, colliders::body_collider};
use crate::binding::HeldProp;
use crate::binding::geometry::Geometry;
use crate::step::State;
use crate::{Error, Solid};

impl Bodies {
    pub(crate) fn attach(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        bone: usize,
        solid: &Solid,
        mass: f32,
    ) -> Result<(), Error> {
        self.check_present(sets, usize::MAX)?;
        state.attach(bone, solid, mass)?;
        self.insert_prop(sets, state, state.binding.props.len() - 1);
        Ok(())
    }

    pub(super) fn insert_prop(&mut self, sets: &mut Sets, state: &State, prop: usize) {
        let HeldProp { bone, body, ref shape, .. } = state.binding.props[prop];
        let own = &sets.colliders[self.parts[body].collider];
        let collider = body_collider(&Geometry::new(shape))
            .collision_groups(own.collision_groups())
            .active_collision_types(own.active_collision_types());
        self.props.push((
            bone,
            body,
            sets.colliders.insert_with_parent(collider, self.parts[body].body, sets.bodies),
        ));
    }

    pub(crate) fn detach(&mut self, sets: &mut Sets, state: &mut State, bone: usize) {
        for (_, _, collider) in self.props.extract_if(.., |(holder, ..)| *holder == bone) {
            sets.colliders.remove(collider, sets.islands, sets.bodies, sets.soft_bodies, true);
        }
        state.detach(bone);
    }
}

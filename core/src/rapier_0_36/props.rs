//! Props that a character holds.

use super::bodies::Bodies;
use super::{Sets, colliders::body_collider};
use crate::binding::HeldProp;
use crate::math::Rigid;
use crate::step::{Scratch, State};
use crate::tuning::validate::check_shape;
use crate::{Error, Solid};
use std::sync::Arc;

impl Bodies {
    pub(crate) fn attach(
        &mut self,
        sets: &mut Sets,
        state: &mut State,
        bone: usize,
        solid: &Solid,
        mass: f32,
    ) -> Result<(), Error> {
        self.check_present(sets)?;
        check_shape("a prop's", &solid.0)?;
        let body = state.binding.body_of(bone).filter(|_| mass > 0.0 && mass.is_finite());
        let body = body.ok_or_else(|| {
            Error::invalid("a prop", "it needs a mass above 0, and a bone that a body moves")
        })?;
        Scratch::lend(|scratch| state.leave_keys(scratch));
        let body_from_bone: Rigid = state.keyed[body].inverse() * state.keyed_bone(bone);
        let shape = solid.0.moved(&body_from_bone);
        let groups = sets.colliders[self.parts[body].collider].collision_groups();
        let collider = body_collider(&shape).collision_groups(groups);
        self.props.push((
            bone,
            body,
            sets.colliders.insert_with_parent(collider, self.parts[body].body, sets.bodies),
        ));
        Arc::make_mut(&mut state.binding)
            .change_props(|props| props.push(HeldProp { bone, body, shape, mass }));
        state.masses_changed = true;
        Ok(())
    }

    pub(crate) fn detach(&mut self, sets: &mut Sets, state: &mut State, bone: usize) {
        for (_, _, collider) in self.props.extract_if(.., |(holder, ..)| *holder == bone) {
            sets.colliders.remove(collider, sets.islands, sets.bodies, sets.soft_bodies, true);
        }
        Arc::make_mut(&mut state.binding).change_props(|props| props.retain(|prop| prop.bone != bone));
        state.masses_changed = true;
    }
}

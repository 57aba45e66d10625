//! Props that a character holds.

use super::{Scratch, State};
use crate::binding::HeldProp;
use crate::math::Rigid;
use crate::tuning::validate::validate_shape;
use crate::{Error, Solid};
use std::sync::Arc;

impl State {
    /// The prop is the last of the binding's afterward.
    pub fn attach(&mut self, bone: usize, solid: &Solid, mass: f32) -> Result<(), Error> {
        validate_shape("a prop's", &solid.0)?;
        let body = self.binding.body_of(bone).filter(|_| mass > 0.0 && mass.is_finite());
        let body = body.ok_or_else(|| {
            Error::invalid("a prop", "it needs a mass above 0, and a bone that a body moves")
        })?;
        Scratch::lend(|scratch| self.leave_keys(scratch));
        let (pose, root) = &self.last_keys;
        let keyed_bone = Rigid::of(&self.binding.skeleton.world_from_bone(pose, root, bone));
        let shape = solid.0.moved(&(self.keyed_frames()[body].inverse() * keyed_bone));
        Arc::make_mut(&mut self.binding).change_props(|props| {
            props.push(HeldProp { bone, body, shape, mass, item: None, moved: Rigid::IDENTITY })
        });
        (self.masses_changed, self.spare_binding) = (true, None);
        Ok(())
    }

    pub fn detach(&mut self, bone: usize) {
        Arc::make_mut(&mut self.binding)
            .change_props(|props| props.retain(|prop| prop.bone != bone || prop.item.is_some()));
        (self.masses_changed, self.spare_binding) = (true, None);
    }
}

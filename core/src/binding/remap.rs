//! Which bodies of two bindings to one skeleton stand for each other.

use super::{Binding, HeldProp};
use crate::{Error, Tuning};
use glam::Affine3A;

/// Where a body of the new binding comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Remap {
    /// The old body that moved its bone, or the old root if none did.
    pub from: usize,
    /// Whether that body was on the same bone.
    pub is_kept: bool,
    /// Whether it also hung from the same bone.
    pub keeps_joint: bool,
}

impl Binding {
    /// Another tuning on the same skeleton, holding the same props. `bones` is the present keyed pose.
    pub(crate) fn retuned(&self, tuning: &Tuning, bones: &[Affine3A]) -> Result<Self, Error> {
        let mut new = Self::of_character(tuning, &self.skeleton)?;
        let (items, old_items) = (&tuning.0.equipment, &self.tuning.0.equipment);
        new.carry(|index| {
            let item = &items[index];
            let old = old_items.iter().position(|old| old.name == item.name && old.stowed == item.stowed);
            old.map_or(!item.stowed, |old| self.carried[old])
        });
        let (old_frames, new_frames) = (self.frames(bones), new.frames(bones));
        let handed_over = |prop: &HeldProp| {
            let body = new.body_of(prop.bone)?;
            let shape = if new.bodies[body].bone == self.bodies[prop.body].bone {
                prop.shape.clone()
            } else {
                prop.shape.moved(&(new_frames[body].inverse() * old_frames[prop.body]))
            };
            Some(HeldProp { body, shape, ..*prop })
        };
        let kept: Vec<_> =
            self.props.iter().filter(|prop| prop.item.is_none()).filter_map(handed_over).collect();
        new.change_props(|props| props.extend(kept));
        Ok(new)
    }

    /// One per body of this binding.
    pub(crate) fn remap_from(&self, old: &Self) -> Vec<Remap> {
        let parent_bone =
            |binding: &Self, body: usize| binding.bodies[body].parent.map(|it| binding.bodies[it].bone);
        let remap = |body: usize| {
            let from = old.body_of(self.bodies[body].bone).unwrap_or(0);
            let is_kept = old.bodies[from].bone == self.bodies[body].bone;
            Remap { from, is_kept, keeps_joint: is_kept && parent_bone(old, from) == parent_bone(self, body) }
        };
        (0..self.bodies.len()).map(remap).collect()
    }
}

/// Per new body: the value of the old one that it comes from.
pub(crate) fn inherit<T: Copy>(remap: &[Remap], old: &[T]) -> Vec<T> {
    remap.iter().map(|remap| old[remap.from]).collect()
}

//! What a binding is made again from, when a snapshot is read.

use super::{Binding, HeldProp};
use crate::math::Rigid;
use crate::{Bone, Error, Skeleton, Transform, Tuning};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// JSON, as are the props' shapes.
    tuning: String,
    bones: Vec<(String, Option<usize>, Transform)>,
    placement: Transform,
    /// Each one's bone, body, shape, mass and item, and how it has been moved.
    props: Vec<(usize, usize, String, f32, Option<usize>, Rigid)>,
    carried: Vec<bool>,
}

impl Recipe {
    pub fn of(binding: &Binding) -> Self {
        let Binding { skeleton, props, carried, .. } = binding;
        let bone = |index: usize| {
            (skeleton.names()[index].clone(), skeleton.parents()[index], skeleton.rest_pose()[index])
        };
        let prop = |it: &HeldProp| {
            (it.bone, it.body, serde_json::json!(it.shape).to_string(), it.mass, it.item, it.moved)
        };
        Self {
            tuning: binding.whole().tuning.to_json(),
            carried: carried.clone(),
            bones: (0..skeleton.bone_count()).map(bone).collect(),
            placement: skeleton.placement(),
            props: props.iter().map(prop).collect(),
        }
    }

    pub fn bind(self) -> Result<Arc<Binding>, Error> {
        let skeleton =
            Skeleton::new(self.bones.into_iter().map(|(name, parent, rest)| Bone { name, parent, rest }))?;
        let mut binding = Binding::of_character(
            &Tuning::from_json(&self.tuning)?,
            &skeleton.with_placement(self.placement),
        )?;
        binding.carried = self.carried;
        binding.change_props(Vec::clear);
        for (bone, body, shape, mass, item, moved) in self.props {
            let shape =
                serde_json::from_str(&shape).map_err(|error| Error::Syntax { reason: error.to_string() })?;
            binding.change_props(|props| props.push(HeldProp { bone, body, shape, mass, item, moved }));
        }
        Ok(Arc::new(binding))
    }
}

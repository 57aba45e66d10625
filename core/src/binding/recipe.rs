//! What a binding is made again from, when a snapshot is read.

use super::{Binding, HeldProp};
use crate::{Bone, Error, Skeleton, Transform, Tuning};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// JSON, as are the props' shapes.
    tuning: String,
    bones: Vec<(String, Option<usize>, Transform)>,
    placement: Transform,
    /// Each one's bone, body, shape and mass.
    props: Vec<(usize, usize, String, f32)>,
}

impl Recipe {
    pub fn of(Binding { tuning, skeleton, props, .. }: &Binding) -> Self {
        let bone = |index: usize| {
            (skeleton.names()[index].clone(), skeleton.parents()[index], skeleton.rest_pose()[index])
        };
        let prop = |it: &HeldProp| (it.bone, it.body, serde_json::json!(it.shape).to_string(), it.mass);
        Self {
            tuning: tuning.to_json(),
            bones: (0..skeleton.bone_count()).map(bone).collect(),
            placement: skeleton.placement(),
            props: props.iter().map(prop).collect(),
        }
    }

    pub fn bind(self) -> Result<Arc<Binding>, Error> {
        let skeleton =
            Skeleton::new(self.bones.into_iter().map(|(name, parent, rest)| Bone { name, parent, rest }))?;
        let mut binding =
            Binding::new(&Tuning::from_json(&self.tuning)?, &skeleton.with_placement(self.placement))?;
        for (bone, body, shape, mass) in self.props {
            let shape =
                serde_json::from_str(&shape).map_err(|error| Error::Syntax { reason: error.to_string() })?;
            binding.change_props(|props| props.push(HeldProp { bone, body, shape, mass }));
        }
        Ok(Arc::new(binding))
    }
}

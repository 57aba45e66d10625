//! Shapes that are drawn, and do not collide.

use super::Objects;
use super::thing::{Ground, Kind, Thing};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::{Rigid, Shape, validate_shape};

pub(super) const KIND: Kind =
    Kind { name: "scenery", list: |it| &it.scenery, list_mut: |it| &mut it.scenery, additions: &[] };

/// Something that is only seen, as the bars that hands are keyed around.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenery {
    /// In the world, or in the root's frame if it is carried.
    pub shape: Shape,
    /// Moves with the character's root, as a rope does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
}

impl Thing for Scenery {
    fn name(&self) -> String {
        "scenery".to_owned()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_shape(place, &self.shape)
    }

    fn enter(&self, objects: &mut Objects, ground: Option<Ground>) {
        let mut scenery = self.clone();
        if let Some(ground) = ground.filter(|_| !self.carried) {
            let (corners, _) = self.shape.corners();
            let lift = ground(corners.iter().sum::<Vec3>() / corners.len() as f32);
            scenery.shape = self.shape.moved(&Rigid::new(Vec3::Y * lift, Quat::IDENTITY));
        }
        objects.scenery.push(scenery);
    }
}

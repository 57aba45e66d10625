//! Shapes that are drawn, and do not collide.

use super::Objects;
use super::thing::{Addition, Anchor, Field, Ground, Kind, Thing};
use crate::model::block::{Block, Nudge, nudged};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::{Rigid, Shape, validate_shape};

pub(super) const KIND: Kind = Kind {
    name: "scenery",
    list: |it| &it.scenery,
    list_mut: |it| &mut it.scenery,
    additions: &[Addition {
        label: "Scenery",
        help: "A shape that is only seen, such as a bar that the hands are keyed around.",
        add: |scenario, at| {
            let shape = Shape::Box {
                center: at.ahead(1.0, 1.0),
                rotation: Quat::IDENTITY.to_array(),
                half: at.sized(0.5, 0.03, 0.03),
            };
            KIND.push(&mut scenario.scenery, Scenery { shape, carried: false })
        },
    }],
};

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

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some((if self.carried { Anchor::Root } else { Anchor::Ground }, Block::around(&self.shape)))
    }

    fn nudge(&mut self, nudge: Nudge) {
        self.shape = nudged(&self.shape, nudge);
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        let before = Block::around(&self.shape).frame.position;
        let mut middle = before.to_array();
        row(Field::Position("Where its middle is.", &mut middle));
        if middle != before.to_array() {
            self.nudge(Nudge::Move(Vec3::from(middle) - before));
        }
        row(Field::Shape(&mut self.shape));
        row(Field::Switch("Carried", "Moves with the character's root, as a rope does.", &mut self.carried));
    }
}

//! Objects that the character carries.

use super::thing::{Addition, Anchor, Field, Ground, Kind, Thing};
use super::{MASSES, Objects, validate_numbers};
use crate::model::anatomy::{Part, Role, Side};
use crate::model::block::{Block, Nudge, nudged};
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::{Shape, validate_shape};

pub(super) const KIND: Kind = Kind {
    name: "held",
    list: |it| &it.held,
    list_mut: |it| &mut it.held,
    additions: &[Addition {
        label: "Held prop",
        help: "Something that a hand carries.",
        add: |scenario, at| {
            let bone = at.bone(&[Role::Sided(Side::Right, Part::Hand), Role::Head])?;
            let [a, b] = [-0.05, 0.6].map(|end| at.sized(0.0, 0.0, end));
            let shape = Shape::Capsule { a, b, radius: 0.025 * at.size() };
            KIND.push(&mut scenario.held, Held { bone, shape, mass: at.mass(1.5) })
        },
    }],
};

/// An object in the character's hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Held {
    /// A bone's name or its role.
    pub bone: String,
    /// In that bone's frame.
    pub shape: Shape,
    /// Kilograms.
    pub mass: f32,
}

impl Thing for Held {
    fn name(&self) -> String {
        format!("held by {}", self.bone)
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_shape(place, &self.shape)?;
        validate_numbers(&format!("{place}, mass"), &[self.mass], *MASSES.start())
    }

    fn enter(&self, objects: &mut Objects, _: Option<Ground>) {
        objects.held.push(self.clone());
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some((Anchor::Bone(&self.bone), Block::around(&self.shape)))
    }

    fn nudge(&mut self, nudge: Nudge) {
        self.shape = nudged(&self.shape, nudge);
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Bone("The bone that carries it.", &mut self.bone));
        row(Field::Shape(&mut self.shape));
        row(Field::Mass(&mut self.mass));
    }
}

//! Loose objects, such as crates.

use super::thing::{
    Adding, Addition, Anchor, Field, Ground, Item, Kind, Thing, heights_under, validate_breakable,
};
use super::{LARGEST, MASSES, Objects, Scenario, validate_numbers};
use crate::model::block::{Block, Nudge, nudged, rotation_of, shift, turned};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::{Rigid, Shape, collider_for, validate_shape};
use tonus_shatter::{Breakable, Material};

pub(super) const KIND: Kind = Kind {
    name: "props",
    list: |it| &it.props,
    list_mut: |it| &mut it.props,
    additions: &[
        Addition {
            label: "Crate",
            help: "A loose box that pushes and is pushed.",
            add: |scenario, at| add_crate(scenario, at, None),
        },
        Addition {
            label: "Wooden crate",
            help: "A loose box that splinters when it is hit or dropped.",
            add: |scenario, at| add_crate(scenario, at, Some(Material::Wood.into())),
        },
    ],
};

fn add_crate(scenario: &mut Scenario, at: &Adding, breakable: Option<Breakable>) -> Option<Item> {
    let shape =
        Shape::Box { center: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], half: at.sized(0.2, 0.2, 0.2) };
    let (name, position, mass) = (at.name("crate"), at.ahead(0.2, 0.7), at.mass(5.0));
    KIND.push(&mut scenario.props, Prop { name, shape, position, turn: [0.0; 3], mass, breakable })
}

/// A loose object that pushes the character and is pushed by it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub name: String,
    /// In its own frame.
    pub shape: Shape,
    pub position: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    /// Kilograms.
    pub mass: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakable: Option<Breakable>,
}

impl Prop {
    /// Where it starts.
    pub fn frame(&self) -> Rigid {
        Rigid::new(self.position.into(), rotation_of(self.turn))
    }

    pub fn extent(&self) -> Vec3 {
        collider_for(&self.shape).shape().compute_local_aabb().extents()
    }
}

impl Thing for Prop {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_shape(place, &self.shape)?;
        validate_numbers(place, [self.position, self.turn].as_flattened(), -LARGEST)?;
        validate_numbers(&format!("{place}, mass"), &[self.mass], *MASSES.start())?;
        validate_breakable(place, self.breakable, self.extent())
    }

    /// On the highest ground under it, so that it does not start inside a slope.
    fn enter(&self, objects: &mut Objects, ground: Option<Ground>) {
        let mut prop = self.clone();
        if let Some(ground) = ground {
            prop.position[1] +=
                heights_under(&self.shape.moved(&self.frame()), ground).fold(f32::MIN, f32::max);
        }
        objects.props.push(prop);
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        let block = Block::around(&self.shape);
        Some((Anchor::Ground, Block { frame: self.frame() * block.frame, ..block }))
    }

    fn nudge(&mut self, nudge: Nudge) {
        match nudge {
            Nudge::Move(by) => shift(&mut self.position, by),
            Nudge::Turn(by) => self.turn = turned(self.turn, by),
            Nudge::Grow(_) => self.shape = nudged(&self.shape, nudge),
        }
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Placing(&mut self.name, &mut self.position, &mut self.turn));
        row(Field::Shape(&mut self.shape));
        row(Field::Mass(&mut self.mass));
        row(Field::Breakable { extent: self.extent(), mass: Some(self.mass), settings: &mut self.breakable });
    }
}

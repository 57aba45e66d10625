//! The moving platform.

use super::thing::{Addition, Anchor, Field, Ground, Item, Kind, Thing};
use super::{LEAST_HALF, Objects, PathKey, RootPath, validate_numbers};
use crate::model::block::{Block, Nudge, nudge_box};
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::Shape;

pub(super) const KIND: Kind = Kind {
    name: "platform",
    list: |it| &it.platform,
    list_mut: |it| &mut it.platform,
    additions: &[Addition {
        label: "Platform",
        help: "A moving slab that the character stands on.",
        add: |scenario, at| {
            let keys = vec![PathKey { velocity: at.sized(1.0, 0.0, 0.0), ..PathKey::default() }];
            let path = RootPath { start: at.sized(0.0, 0.2, 0.0), keys };
            scenario.platform.get_or_insert(Platform { path, half: at.sized(1.0, 0.1, 1.0) });
            Some(Item::Thing(KIND.name, 0))
        },
    }],
};

/// A moving slab that the character stands on. The scenario's path is then relative to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    /// Of the middle of its top.
    pub path: RootPath,
    pub half: [f32; 3],
}

impl Platform {
    /// The slab, in the frame of its path.
    pub fn shape(&self) -> Shape {
        Shape::Box { center: [0.0, -self.half[1], 0.0], rotation: [0.0, 0.0, 0.0, 1.0], half: self.half }
    }
}

impl Thing for Platform {
    fn name(&self) -> String {
        "platform".to_owned()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        self.path.validate(place)?;
        validate_numbers(&format!("{place} half"), &self.half, LEAST_HALF)
    }

    fn enter(&self, objects: &mut Objects, _: Option<Ground>) {
        objects.platform = Some(self.clone());
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        let block = Block::around(&self.shape());
        Some((Anchor::World, Block { frame: self.path.at(0.0) * block.frame, ..block }))
    }

    fn nudge(&mut self, nudge: Nudge) {
        match nudge {
            Nudge::Turn(by) => self.path.turn(by),
            _ => nudge_box(&mut self.path.start, &mut [0.0; 3], &mut self.half, nudge),
        }
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Position("Where the middle of its top starts.", &mut self.path.start));
        row(Field::Size(&mut self.half));
        row(Field::AddKey("Add platform key", &mut self.path));
    }
}

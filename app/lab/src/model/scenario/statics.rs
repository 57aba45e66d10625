//! Fixed boxes: walls, slopes and panes.

use super::thing::{
    Adding, Addition, Anchor, Field, Ground, Item, Kind, Thing, heights_under, validate_breakable,
};
use super::{LARGEST, LEAST_HALF, Objects, Scenario, validate_numbers};
use crate::model::block::{Block, Nudge, nudge_box, rotation_of};
use crate::model::error::ensure;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::{Rigid, Shape};
use tonus_shatter::{Breakable, Material};

pub(super) const WALKABLE: &str =
    "The keyframes climb onto it, feet included. Otherwise it is an obstacle to run into.";

pub(super) const KIND: Kind = Kind {
    name: "statics",
    list: |it| &it.statics,
    list_mut: |it| &mut it.statics,
    additions: &[
        Addition {
            label: "Wall",
            help: "A fixed box.",
            add: |scenario, at| {
                let (name, center, half) = (at.name("wall"), at.ahead(1.0, 0.8), at.sized(1.0, 1.0, 0.1));
                KIND.push(&mut scenario.statics, Static { name, center, half, ..Static::default() })
            },
        },
        Addition {
            label: "Slope",
            help: "A fixed, tilted slab.",
            add: |scenario, at| {
                let (name, center, half) = (at.name("slope"), at.ahead(0.3, 1.5), at.sized(0.8, 0.1, 1.2));
                let turn = [0.0, -20.0, 0.0];
                let slope = Static { name, center, turn, half, walkable: true, ..Static::default() };
                KIND.push(&mut scenario.statics, slope)
            },
        },
        Addition {
            label: "Window pane",
            help: "Glass that a running or thrown character bursts through.",
            add: |scenario, at| {
                add_breakable(scenario, at, "window pane", at.sized(0.9, 1.1, 0.004), Material::Glass)
            },
        },
        Addition {
            label: "Concrete wall",
            help: "A wall that something heavy and fast knocks holes in.",
            add: |scenario, at| {
                add_breakable(scenario, at, "concrete wall", at.sized(1.2, 1.1, 0.08), Material::Concrete)
            },
        },
    ],
};

fn add_breakable(
    scenario: &mut Scenario,
    at: &Adding,
    name: &str,
    half: [f32; 3],
    material: Material,
) -> Option<Item> {
    let (name, center, breakable) = (at.name(name), at.ahead(1.1, 0.8), Some(material.into()));
    KIND.push(&mut scenario.statics, Static { name, center, half, breakable, ..Static::default() })
}

/// A fixed box, with friction 1 and restitution 0.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Static {
    pub name: String,
    pub center: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    pub half: [f32; 3],
    /// Collides as a mesh of small triangles, as a game's level does, and not as one solid.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub triangles: bool,
    /// The keyframes climb onto it. Otherwise it is an obstacle, as a breakable one always is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub walkable: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakable: Option<Breakable>,
}

impl Static {
    /// Whether it is upright, and reaches to within 2 mm of height 0.
    pub(crate) fn stands_on_floor(&self) -> bool {
        self.turn[1..] == [0.0; 2] && self.center[1] - self.half[1] < 0.002
    }

    pub(crate) fn is_walkable(&self) -> bool {
        self.walkable && self.breakable.is_none()
    }

    pub fn frame(&self) -> Rigid {
        Rigid::new(self.center.into(), rotation_of(self.turn))
    }

    /// In its own frame.
    pub fn shape(&self) -> Shape {
        Shape::Box { center: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], half: self.half }
    }

    pub fn extent(&self) -> Vec3 {
        2.0 * Vec3::from(self.half)
    }

    /// Raised by the ground at a point. An upright one that stood on the floor grows down to meet a slope.
    pub(crate) fn seated(mut self, ground: Option<Ground>, point: [f32; 3]) -> Self {
        let (Some(ground), stands) = (ground, self.stands_on_floor()) else { return self };
        self.center[1] += ground(point.into());
        let shape =
            Shape::Box { center: self.center, rotation: self.frame().rotation.into(), half: self.half };
        let gap = self.center[1] - self.half[1] - heights_under(&shape, ground).fold(f32::MAX, f32::min);
        if stands && gap > 0.0 {
            self.grow_down(gap);
        }
        self
    }

    pub(crate) fn grow_down(&mut self, metres: f32) {
        self.center[1] -= metres / 2.0;
        self.half[1] += metres / 2.0;
    }
}

impl Thing for Static {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(place, [self.center, self.turn].as_flattened(), -LARGEST)?;
        validate_numbers(&format!("{place}, half"), &self.half, LEAST_HALF)?;
        let reason = "a mesh of triangles has no inside to break. Turn off triangles";
        ensure(!self.triangles || self.breakable.is_none(), &format!("{place}, breakable"), reason)?;
        validate_breakable(place, self.breakable, self.extent())
    }

    fn enter(&self, objects: &mut Objects, ground: Option<Ground>) {
        objects.statics.push(self.clone().seated(ground, self.center));
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some((Anchor::Ground, Block::new(self.center, self.turn, self.half)))
    }

    fn nudge(&mut self, nudge: Nudge) {
        nudge_box(&mut self.center, &mut self.turn, &mut self.half, nudge);
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Placing(&mut self.name, &mut self.center, &mut self.turn));
        row(Field::Size(&mut self.half));
        row(Field::Breakable { extent: self.extent(), mass: None, settings: &mut self.breakable });
        self.triangles &= self.breakable.is_none();
        if self.breakable.is_none() {
            let help = "Collides as a mesh of small triangles, as a game's level does.";
            row(Field::Switch("Triangles", help, &mut self.triangles));
            row(Field::Switch("Walkable", WALKABLE, &mut self.walkable));
        }
    }
}

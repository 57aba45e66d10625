//! Flights of steps.

use super::statics::{Static, WALKABLE};
use super::thing::{Addition, Anchor, Field, Ground, Kind, Thing};
use super::{LARGEST, LEAST_HALF, Objects, validate_numbers};
use crate::model::block::{Block, Nudge, nudge_box, rotation_of};
use crate::model::error::ensure;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tonus_core::Error;
use tonus_core::authoring::Rigid;

/// Each is a collider of its own.
const MAX_STEPS: u32 = 64;

pub(super) const KIND: Kind = Kind {
    name: "stairs",
    list: |it| &it.stairs,
    list_mut: |it| &mut it.stairs,
    additions: &[Addition {
        label: "Stairs",
        help: "A flight of even steps.",
        add: |scenario, at| {
            let (name, center, half) = (at.name("stairs"), at.ahead(0.45, 1.25), at.sized(0.7, 0.45, 0.75));
            let stairs = Stairs { name, center, turn: [0.0; 3], half, steps: 5, walkable: true };
            KIND.push(&mut scenario.stairs, stairs)
        },
    }],
};

/// A flight of even steps that fills a box, and rises along its +Z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stairs {
    pub name: String,
    pub center: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default)]
    pub turn: [f32; 3],
    pub half: [f32; 3],
    pub steps: u32,
    /// The keyframes climb it. Otherwise it is an obstacle.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub walkable: bool,
}

impl Thing for Stairs {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(place, [self.center, self.turn].as_flattened(), -LARGEST)?;
        validate_numbers(&format!("{place}, half"), &self.half, LEAST_HALF)?;
        let reason = format!("it has {} steps, and must have from 1 to {MAX_STEPS}", self.steps);
        ensure((1..=MAX_STEPS).contains(&self.steps), place, &reason)
    }

    /// Each step is a static that reaches down to the ground.
    fn enter(&self, objects: &mut Objects, ground: Option<Ground>) {
        let (frame, [width, height, depth]) =
            (Rigid::new(self.center.into(), rotation_of(self.turn)), self.half);
        for step in 1..=self.steps {
            let (rise, tread) = (height * step as f32 / self.steps as f32, depth / self.steps as f32);
            let middle = Vec3::new(0.0, rise - height, tread * (2 * step - 1) as f32 - depth);
            let step = Static {
                name: format!("{} step {step}", self.name),
                center: frame.point(middle).into(),
                turn: self.turn,
                half: [width, rise, tread].map(|half| half.max(LEAST_HALF)),
                walkable: self.walkable,
                ..Static::default()
            };
            objects.statics.push(step.seated(ground, self.center));
        }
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
        row(Field::Count("Steps", "How many steps share its height.", 1..=MAX_STEPS, &mut self.steps));
        row(Field::Switch("Walkable", WALKABLE, &mut self.walkable));
    }
}

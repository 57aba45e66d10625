//! The wind.

use super::thing::{Addition, Anchor, Field, Item, Kind, Thing};
use super::{LARGEST, Scenario, validate_numbers};
use crate::model::block::{Block, Nudge, shift, tidy};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tonus_core::Error;

/// Seconds: its arrow is as long as the air travels in this time.
const ARROW: f32 = 0.1;

pub(super) const KIND: Kind = Kind {
    name: "wind",
    list: |it| &it.wind,
    list_mut: |it| &mut it.wind,
    additions: &[Addition {
        label: "Wind",
        help: "Air that pushes bodies by their drag.",
        add: |scenario, at| {
            scenario.wind.get_or_insert(Wind { velocity: at.sized(6.0, 0.0, 0.0), gusts: 0.3 });
            Some(Item::Thing(KIND.name, 0))
        },
    }],
};

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wind {
    /// m/s, on average.
    pub velocity: [f32; 3],
    /// How far gusts swing its strength and direction, as a share of it.
    pub gusts: f32,
}

impl Scenario {
    /// The air's velocity. Gusts are sines whose periods share no beat, so they never visibly repeat.
    pub fn wind_at(&self, time: f64) -> [f32; 3] {
        let Wind { velocity, gusts } = self.wind.unwrap_or_default();
        let wave = |period: f64| libm::sin(std::f64::consts::TAU * time / period) as f32;
        let strength = 1.0 + gusts * (0.6 * wave(1.7) + 0.4 * wave(0.61));
        (Quat::from_rotation_y(0.5 * gusts * wave(1.13)) * Vec3::from(velocity) * strength).to_array()
    }
}

impl Thing for Wind {
    fn name(&self) -> String {
        "wind".to_owned()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(place, &[&self.velocity[..], &[self.gusts]].concat(), -LARGEST)
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some((Anchor::Hips, Block::at(Vec3::from(self.velocity) * ARROW)))
    }

    fn nudge(&mut self, nudge: Nudge) {
        match nudge {
            Nudge::Move(by) => shift(&mut self.velocity, by / ARROW),
            Nudge::Turn(by) => self.velocity = tidy(by * Vec3::from(self.velocity)),
            Nudge::Grow(_) => {}
        }
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Velocity("The air's mean velocity.", &mut self.velocity));
        row(Field::Share("Gusts", "How far gusts swing its strength and direction.", &mut self.gusts));
        row(Field::Note(
            "Wind only moves bodies whose Drag is above 0. It is under Advanced on the Values tab.",
        ));
    }
}

//! A body of the first character that holds on to something, for a time.

use super::thing::{Addition, Anchor, Field, Kind, Number, Thing};
use super::{GripOn, LARGEST, validate_numbers};
use crate::model::anatomy::{Part, Role, Side};
use crate::model::block::{Block, Nudge, shift};
use crate::model::error::ensure;
use crate::model::is_default;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tonus_core::Error;

/// Newtons: more than a horse can pull.
const STRONGEST: f32 = 1e6;

pub(super) const KIND: Kind = Kind {
    name: "grips",
    list: |it| &it.grips,
    list_mut: |it| &mut it.grips,
    additions: &[Addition {
        label: "Grip",
        help: "Holds a body to a point, a prop or another character, for hanging, carrying and dragging.",
        add: |scenario, at| {
            let bone = at.bone(&[Role::Sided(Side::Right, Part::Hand), Role::Head])?;
            let to = GripOn::Point(at.ahead(1.7, 0.3));
            KIND.push(
                &mut scenario.grips,
                Grip { bone, to, from_s: at.time, until_s: None, breaks_at: None, rigid: false },
            )
        },
    }],
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grip {
    /// A bone's name or its role.
    pub bone: String,
    pub to: GripOn,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from_s: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub until_s: Option<f32>,
    /// Newtons.
    #[serde(default, skip_serializing_if = "is_default")]
    pub breaks_at: Option<f32>,
    /// The two do not turn against each other.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rigid: bool,
}

impl Thing for Grip {
    fn name(&self) -> String {
        format!("grip of {}", self.bone)
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(&format!("{place}, from_s"), &[self.from_s], 0.0)?;
        validate_numbers(&format!("{place}, until_s"), self.until_s.as_slice(), self.from_s)?;
        let reason = format!("it must be above 0, and at most {STRONGEST}");
        ensure(
            self.breaks_at.is_none_or(|it| it > 0.0 && it <= STRONGEST),
            &format!("{place}, breaks_at"),
            &reason,
        )?;
        if let GripOn::Point(point) = &self.to { validate_numbers(place, point, -LARGEST) } else { Ok(()) }
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some(match self.to {
            GripOn::Point(point) => (Anchor::Ground, Block::at(point.into())),
            _ => (Anchor::Bone(&self.bone), Block::at(Vec3::ZERO)),
        })
    }

    fn nudge(&mut self, nudge: Nudge) {
        if let (GripOn::Point(point), Nudge::Move(by)) = (&mut self.to, nudge) {
            shift(point, by);
        }
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Bone("The body that holds on.", &mut self.bone));
        row(Field::GripOn(&mut self.to));
        let time =
            |label, help, least| Number { label, help, allowed: least..=600.0, full: least + 5.0, unit: "s" };
        row(Field::Number(time("From", "When it takes hold.", 0.0), &mut self.from_s));
        self.until_s = self.until_s.map(|until| until.max(self.from_s));
        let until = time("Until", "When it lets go.", self.from_s);
        row(Field::Optional(
            ["Lets go", "Ends the grip at a set time."],
            until,
            self.from_s + 1.0,
            &mut self.until_s,
        ));
        let help = "The pull that breaks it. A person weighs about 700 N.";
        let force = Number { label: "Breaks at", help, allowed: 1.0..=STRONGEST, full: 3000.0, unit: "N" };
        row(Field::Optional(
            ["Can break", "Ends the grip under a hard pull."],
            force,
            1500.0,
            &mut self.breaks_at,
        ));
        if !matches!(self.to, GripOn::Character { .. }) {
            row(Field::Switch(
                "Rigid",
                "Keeps the two from turning, as a hand keeps a mug upright.",
                &mut self.rigid,
            ));
        }
    }
}

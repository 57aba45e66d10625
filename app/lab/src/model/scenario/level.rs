//! The user's own geometry, from a file: a level that stands, or a prop that is loose.

use super::thing::{Anchor, Field, Ground, Item, Kind, Number, Thing};
use super::{LARGEST, MASSES, Objects, Place, Scenario, validate_numbers};
use crate::model::block::{Block, Nudge, rotation_of, shift, turned};
use crate::model::is_default;
use crate::model::models::Part;
use glam::Quat;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use tonus_core::Error;
use tonus_core::authoring::Rigid;

pub(super) const KIND: Kind =
    Kind { name: "levels", list: |it| &it.levels, list_mut: |it| &mut it.levels, additions: &[] };

/// From a file in tenths of a millimetre to one in kilometres.
const SCALES: RangeInclusive<f32> = 1e-4..=1000.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// glTF or FBX.
    pub file: PathBuf,
    /// With none, all of the file but the meshes that the scenario has loose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mesh: Option<String>,
    /// Of the file's origin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: [f32; 3],
    /// Yaw, pitch and roll in degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: [f32; 3],
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale: f32,
    /// Kilograms. With them it is a loose prop, which collides as its convex hull.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: Option<f32>,
}

fn one() -> f32 {
    1.0
}

fn is_one(scale: &f32) -> bool {
    *scale == 1.0
}

impl Level {
    /// In the file's own units and place.
    pub fn new(file: PathBuf) -> Self {
        Self { file, mesh: None, position: [0.0; 3], turn: [0.0; 3], scale: 1.0, mass: None }
    }

    pub fn frame(&self) -> Rigid {
        Rigid::new(self.position.into(), rotation_of(self.turn))
    }

    /// Its meshes, beside `others` of the same scenario.
    pub fn part(&self, others: &[Self]) -> Part {
        let loose =
            others.iter().filter(|it| it.file == self.file && it.mass.is_some() && self.mass.is_none());
        self.mesh
            .clone()
            .map_or_else(|| Part::AllBut(loose.filter_map(|it| it.mesh.clone()).collect()), Part::Only)
    }
}

impl Scenario {
    pub fn add_level(&mut self, level: Level) -> Option<Item> {
        KIND.push(&mut self.levels, level)
    }

    /// Starts at a place on its stage, or else on its levels. As a stage is, those are moved under the character.
    pub fn start_at(&mut self, place: Place) {
        if let Some(stage) = &mut self.stage {
            stage.place = place;
            return;
        }
        let Place { at: [x, z], facing, height } = place;
        let place = Rigid::new([x, height.unwrap_or(0.0), z].into(), rotation_of([facing, 0.0, 0.0]));
        let by = Rigid::new(self.path.start.into(), Quat::IDENTITY) * place.inverse();
        for Level { position, turn, .. } in &mut self.levels {
            (*position, *turn) = (by.point((*position).into()).into(), turned(*turn, by.rotation));
        }
    }

    /// Whether any of its levels stands still.
    pub fn has_levels(&self) -> bool {
        self.levels.iter().any(|level| level.mass.is_none())
    }
}

impl Thing for Level {
    fn name(&self) -> String {
        self.mesh.clone().unwrap_or_else(|| self.file.file_stem().unwrap_or_default().display().to_string())
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        validate_numbers(place, [self.position, self.turn].as_flattened(), -LARGEST)?;
        validate_numbers(&format!("{place}, scale"), &[self.scale], *SCALES.start())?;
        validate_numbers(&format!("{place}, mass"), self.mass.as_slice(), *MASSES.start())
    }

    fn enter(&self, objects: &mut Objects, ground: Option<Ground>) {
        let mut level = self.clone();
        level.position[1] += ground.map_or(0.0, |ground| ground(self.position.into()));
        objects.levels.push(level);
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some((Anchor::Ground, Block::new(self.position, self.turn, [0.0; 3])))
    }

    fn nudge(&mut self, nudge: Nudge) {
        match nudge {
            Nudge::Move(by) => shift(&mut self.position, by),
            Nudge::Turn(by) => self.turn = turned(self.turn, by),
            Nudge::Grow(_) => {}
        }
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Model(&self.file, &mut self.mesh));
        row(Field::Position("Where the file's origin is.", &mut self.position));
        row(Field::Turn(&mut self.turn));
        let help = "1 is the file's own size. Use 0.01 for a file whose centimetres were taken for metres.";
        row(Field::Settled(
            Number { label: "Scale", help, allowed: SCALES, full: 2.0, unit: "×" },
            &mut self.scale,
        ));
        let number =
            Number { label: "Mass", help: "How much it weighs.", allowed: MASSES, full: 100.0, unit: "kg" };
        row(Field::Optional(
            ["Loose", "It pushes and is pushed, as one convex shape."],
            number,
            10.0,
            &mut self.mass,
        ));
    }
}

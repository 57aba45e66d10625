//! Other characters, who share the first one's world and collide with it.

use super::thing::{Addition, Anchor, Field, Item, Kind, Thing};
use super::{Guest, PathKey, RootPath, Scenario, validate_cues};
use crate::model::block::{Block, Nudge, shift};
use crate::model::error::ensure;
use crate::model::names::free_name;
use glam::Vec3;
use std::path::PathBuf;
use tonus_core::Error;

/// Each is a whole character in every step.
const MOST: usize = 16;

pub(super) const KIND: Kind = Kind {
    name: "characters",
    list: |it| &it.characters,
    list_mut: |it| &mut it.characters,
    additions: &[Addition {
        label: "Twin",
        help: "This character once more, with its own clip and cues. The two collide.",
        add: |scenario, at| scenario.add_guest("twin", None, at.ahead(0.0, 1.2)),
    }],
};

impl Scenario {
    /// It stands at `start`, and faces the way that the first character comes from.
    pub fn add_guest(&mut self, name: &str, file: Option<PathBuf>, start: [f32; 3]) -> Option<Item> {
        let name = free_name(name, |name| self.characters.iter().any(|it| it.name == name));
        let path = RootPath { start, keys: vec![PathKey { turn: [180.0, 0.0, 0.0], ..PathKey::default() }] };
        KIND.push(&mut self.characters, Guest { name, file, path, ..Guest::default() })
    }

    pub(super) fn validate_guests(&self) -> Result<(), Error> {
        let (place, is_bout) = (self.place("characters"), self.balance.is_some_and(|it| it.bout.is_some()));
        ensure(self.characters.len() <= MOST, &place, &format!("there may be at most {MOST}"))?;
        for (index, Guest { name, .. }) in self.characters.iter().enumerate() {
            let is_unique = !name.is_empty() && self.characters[..index].iter().all(|it| it.name != *name);
            ensure(is_unique, &place, &format!("give character {} a name that no other has", index + 1))?;
        }
        let reason = "a bout or a companion takes no other characters. Remove one or the other";
        ensure(self.characters.is_empty() || !is_bout && self.carrier.is_none(), &place, reason)?;
        let reason = "a companion cannot hold on. Remove the grips or the carrier";
        ensure(self.grips.is_empty() || self.carrier.is_none(), &self.place("grips"), reason)
    }
}

impl Thing for Guest {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        self.path.validate(&format!("{place}, path"))?;
        let reason = "only the first character takes balls and orders. Move the cue to the scenario's own";
        ensure(self.cues.iter().all(|cue| Self::takes(&cue.action)), place, reason)?;
        validate_cues(&format!("{place}, "), &self.cues)
    }

    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        Some((Anchor::Ground, Block { frame: self.path.at(0.0), half: Vec3::ZERO }))
    }

    fn nudge(&mut self, nudge: Nudge) {
        match nudge {
            Nudge::Move(by) => shift(&mut self.path.start, by),
            Nudge::Turn(by) => self.path.turn(by),
            Nudge::Grow(_) => {}
        }
    }

    fn form(&mut self, row: &mut dyn FnMut(Field)) {
        row(Field::Guest(self));
    }
}

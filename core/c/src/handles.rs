//! The handles of the C API, and the tables that check them.

use crate::error::{Failure, Outcome, TonusResult};
use std::collections::BTreeMap;

/// A text that has become a number, by tonusName.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusName {
    pub id: u32,
}

/// An exported X.tuning.json.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusTuning {
    pub id: u32,
}

/// A level and the characters in it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusScene {
    pub id: u32,
}

/// A scene's state at one instant.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusSnapshot {
    pub id: u32,
}

/// A shape that any number of things share.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusShape {
    pub scene: TonusScene,
    pub id: u32,
}

/// An obstacle or a loose body.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusThing {
    pub scene: TonusScene,
    pub id: u32,
}

/// A skeleton with a tuning, which any number of characters share.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusRig {
    pub scene: TonusScene,
    pub id: u32,
}

/// A physical character.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusCharacter {
    pub scene: TonusScene,
    pub id: u32,
}

/// A modelled mesh that is fastened to a cloth.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusWrap {
    pub scene: TonusScene,
    pub id: u32,
}

pub(crate) fn stale(kind: &str) -> Failure {
    TonusResult::StaleHandle
        .because(format!("the {kind} was never made, has been destroyed, or is of another scene"))
}

/// No id is given twice, so a stale handle never names anything else.
#[derive(Debug)]
pub(crate) struct Table<T> {
    kind: &'static str,
    last_id: u32,
    items: BTreeMap<u32, T>,
}

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, last_id: 0, items: BTreeMap::new() }
    }

    pub fn add(&mut self, item: T) -> Outcome<u32> {
        let refusal =
            || TonusResult::InvalidValue.because(format!("no id is left for another {}", self.kind));
        self.last_id = self.last_id.checked_add(1).ok_or_else(refusal)?;
        self.items.insert(self.last_id, item);
        Ok(self.last_id)
    }

    pub fn get(&mut self, id: u32) -> Outcome<&mut T> {
        self.items.get_mut(&id).ok_or_else(|| stale(self.kind))
    }

    pub fn remove(&mut self, id: u32) -> Outcome<T> {
        self.items.remove(&id).ok_or_else(|| stale(self.kind))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.items.values()
    }
}

//! What a thing in a scenario must say of itself. Each kind is one module, listed in [`KINDS`](super::KINDS).

use super::{Objects, RootPath, Scenario};
use crate::model::anatomy::{Role, role_of};
use crate::model::block::{Block, Nudge, tidy};
use crate::model::error::invalid;
use crate::model::names::free_name;
use glam::Vec3;
use std::ops::RangeInclusive;
use std::path::Path;
use tonus_core::Error;
use tonus_core::authoring::{Shape, TuningFile};
use tonus_shatter::Breakable;

/// The height of a stage's ground under a point. Things are saved as if on a floor, and are raised by it.
pub type Ground<'a> = &'a dyn Fn(Vec3) -> f32;

pub trait Thing {
    /// What lists and errors call it.
    fn name(&self) -> String;

    /// `place` is how an error names it.
    fn validate(&self, place: &str) -> Result<(), Error>;

    /// Adds the objects that stand for it in a take, which collides, records and draws them.
    fn enter(&self, _: &mut Objects, _: Option<Ground>) {}

    /// Where a gizmo holds it. `None` keeps it out of the editor.
    fn handle(&self) -> Option<(Anchor<'_>, Block)> {
        None
    }

    /// Takes a gizmo's change, which is given in the frame of its anchor.
    fn nudge(&mut self, _: Nudge) {}

    /// Offers each row of its form for editing.
    fn form(&mut self, _: &mut dyn FnMut(Field)) {}
}

/// The frame that a thing's handle is given in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor<'a> {
    World,
    /// The world, raised by the ground under the thing.
    Ground,
    /// A bone's name or its role.
    Bone(&'a str),
    /// The character's root.
    Root,
    /// The hips' place. The handle is the tip of an arrow from there.
    Hips,
}

/// A row of a thing's form. Texts are a label, a tooltip, or both in that order.
pub enum Field<'a> {
    /// Its name, the place of its middle, and its turn.
    Placing(&'a mut String, &'a mut [f32; 3], &'a mut [f32; 3]),
    Position(&'static str, &'a mut [f32; 3]),
    Velocity(&'static str, &'a mut [f32; 3]),
    /// Half of it along each axis.
    Size(&'a mut [f32; 3]),
    Shape(&'a mut Shape),
    Mass(&'a mut f32),
    Bone(&'static str, &'a mut String),
    Switch(&'static str, &'static str, &'a mut bool),
    /// From 0 to 1.
    Share(&'static str, &'static str, &'a mut f32),
    Count(&'static str, &'static str, RangeInclusive<u32>, &'a mut u32),
    Breakable {
        extent: Vec3,
        mass: Option<f32>,
        settings: &'a mut Option<Breakable>,
    },
    /// A button that adds a key to its path.
    AddKey(&'static str, &'a mut RootPath),
    Note(&'static str),
    Turn(&'a mut [f32; 3]),
    Number(Number, &'a mut f32),
    /// One that changes only when its drag ends.
    Settled(Number, &'a mut f32),
    /// A switch, and while that is on a number that starts at the value given.
    Optional([&'static str; 2], Number, f32, &'a mut Option<f32>),
    /// A file, and which of its meshes.
    Model(&'a Path, &'a mut Option<String>),
    GripOn(&'a mut super::GripOn),
    Guest(&'a mut super::Guest),
}

/// How a number is shown.
pub struct Number {
    pub label: &'static str,
    pub help: &'static str,
    pub allowed: RangeInclusive<f32>,
    /// The value that fills its bar.
    pub full: f32,
    pub unit: &'static str,
}

/// Whose path a key is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mover {
    Root,
    Platform,
}

/// One part of a scenario, by its place in its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Item {
    /// Where the character's root is at time 0.
    Start,
    Key(Mover, usize),
    /// With the name of its kind.
    Thing(&'static str, usize),
    Parameter(usize),
    Cue(usize),
}

/// Where a scenario keeps one kind of thing, and the entries that add one.
pub(super) struct Kind {
    /// The scenario's field.
    pub name: &'static str,
    pub list: fn(&Scenario) -> &dyn List,
    pub list_mut: fn(&mut Scenario) -> &mut dyn List,
    pub additions: &'static [Addition],
}

/// A scenario's field: many things, or at most one.
pub(super) trait List {
    fn thing(&self, index: usize) -> Option<&dyn Thing>;
    fn thing_mut(&mut self, index: usize) -> Option<&mut dyn Thing>;
    fn delete(&mut self, index: usize);
}

impl<T: Thing> List for Vec<T> {
    fn thing(&self, index: usize) -> Option<&dyn Thing> {
        Some(self.get(index)?)
    }

    fn thing_mut(&mut self, index: usize) -> Option<&mut dyn Thing> {
        Some(self.get_mut(index)?)
    }

    fn delete(&mut self, index: usize) {
        self.remove(index);
    }
}

impl<T: Thing> List for Option<T> {
    fn thing(&self, index: usize) -> Option<&dyn Thing> {
        Some(self.as_slice().get(index)?)
    }

    fn thing_mut(&mut self, index: usize) -> Option<&mut dyn Thing> {
        Some(self.as_mut_slice().get_mut(index)?)
    }

    fn delete(&mut self, _: usize) {
        *self = None;
    }
}

/// An entry of the editor's Add menu.
pub struct Addition {
    pub label: &'static str,
    pub help: &'static str,
    /// `None` if the project lacks what it would name: a body, a clip, a reaction or a profile.
    pub(crate) add: fn(&mut Scenario, &Adding) -> Option<Item>,
}

/// What a new thing is fitted to.
pub(crate) struct Adding<'a> {
    pub tuning: &'a TuningFile,
    /// The clip that plays unless another is chosen.
    pub clip: Option<&'a str>,
    /// Where the character's hips are, and the playhead's seconds.
    pub near: Vec3,
    pub time: f32,
    /// Those of the scenario's things.
    pub names: Vec<String>,
}

impl Adding<'_> {
    /// The character's, against a human.
    pub fn size(&self) -> f32 {
        self.tuning.ragdoll.size()
    }

    /// Metres or m/s that suit a human, for this character.
    pub fn sized(&self, x: f32, y: f32, z: f32) -> [f32; 3] {
        tidy(Vec3::new(x, y, z) * self.size())
    }

    /// So far up from the floor, and ahead of the character.
    pub fn ahead(&self, y: f32, z: f32) -> [f32; 3] {
        tidy(self.near.with_y(0.0) + Vec3::new(0.0, y, z) * self.size())
    }

    pub fn mass(&self, kilograms: f32) -> f32 {
        (kilograms * self.size().powi(3)).clamp(*super::MASSES.start(), *super::MASSES.end())
    }

    pub fn name(&self, stem: &str) -> String {
        free_name(stem, |name| self.names.iter().any(|taken| taken == name))
    }

    /// The bone of the first of these roles that has a body, or else the root's.
    pub fn bone(&self, roles: &[Role]) -> Option<String> {
        let bodies = &self.tuning.ragdoll.bodies;
        let found = roles.iter().find_map(|&role| bodies.iter().find(|body| role_of(body) == Some(role)));
        Some(found.or(bodies.first())?.bone.clone())
    }
}

impl Kind {
    /// Puts a thing last in this kind's list.
    pub fn push<T>(&self, list: &mut Vec<T>, thing: T) -> Option<Item> {
        list.push(thing);
        Some(Item::Thing(self.name, list.len() - 1))
    }
}

/// Of the ground under each corner of a shape.
pub(super) fn heights_under(shape: &Shape, ground: Ground) -> impl Iterator<Item = f32> {
    let (corners, radius) = shape.corners();
    let around = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| side * radius);
    corners.into_iter().flat_map(move |corner| around.map(|side| ground(corner + side)))
}

/// `extent` is the thing's whole size.
pub(super) fn validate_breakable(
    place: &str,
    settings: Option<Breakable>,
    extent: Vec3,
) -> Result<(), Error> {
    let checked = settings.map_or(Ok(()), |settings| settings.validate(extent));
    checked.map_err(|why| invalid(format!("{place}, breakable"), why.to_string()))
}

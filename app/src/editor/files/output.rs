//! What can be written, and what can stand in its way.

use super::draft::Draft;
use crate::editor::Shared;
use crate::editor::shared::OpenProject;
use crate::film::{Destination, GIF};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use tonus_lab::Error;
use tonus_lab::deliver::bake::{self, Format};
use tonus_lab::deliver::export::TUNING;
use tonus_lab::deliver::output::picture::PICTURE;
use tonus_lab::deliver::output::{Consent, Kind};
use tonus_lab::deliver::roles::ROLE_MAP;
use tonus_lab::model::error::Protected;
use tonus_lab::model::project::EXTENSION;
use tonus_lab::model::role_map;

pub const TUNING_SUFFIX: &str = "tuning.json";

/// What is to be written.
pub enum Output {
    /// And then what the save was holding up.
    Project(Option<Leaving>),
    Tuning {
        /// Whether it turns on export on change.
        is_live: bool,
    },
    Roles,
    Gif,
    Frames,
    Product(Product),
    Stage,
}

/// What would drop the open project.
pub enum Leaving {
    /// With its draft, if it was recovered.
    Open(Box<OpenProject>, Option<Draft>),
    Quit,
}

/// What is written for another engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Bake(Format),
    Ragdoll,
}

/// Files that an output replaces only if the user confirms it.
pub struct Conflict {
    pub files: Vec<Protected>,
    /// The name that the output was given.
    pub name: PathBuf,
    pub output: Output,
}

/// Those that wait for the user's answer.
#[derive(Default)]
pub struct Conflicts(pub VecDeque<Conflict>);

impl Conflicts {
    /// Says why an output was not written, or has the user asked about the files that are in its way.
    pub fn refuse(&mut self, shared: &mut Shared, title: &str, error: Error, name: PathBuf, output: Output) {
        match error {
            Error::Protected(files) => self.0.push_back(Conflict { files, name, output }),
            other => shared.refuse(title, other),
        }
    }
}

/// A bake, or an export of the ragdoll.
#[derive(Clone)]
pub struct Order {
    pub file: PathBuf,
    pub product: Product,
    pub consent: Consent,
}

/// A file that an order would embed, from a folder that the user has not allowed.
pub struct ExternalFile {
    pub file: PathBuf,
    /// The rig or clip file that refers to it.
    pub owner: PathBuf,
    pub order: Order,
}

impl Output {
    /// Those that its file may have. The first is the usual one.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Project(_) => &[EXTENSION],
            Self::Tuning { .. } | Self::Roles => &["json"],
            Self::Gif => &["gif"],
            Self::Frames => &["png"],
            Self::Stage => &[],
            Self::Product(Product::Bake(Format::Glb)) => &["glb", "vrm", "vrma"],
            Self::Product(Product::Bake(Format::Vrm)) => &["vrm"],
            Self::Product(Product::Bake(Format::Vrma)) => &["vrma"],
            Self::Product(Product::Bake(Format::Bvh)) => &["bvh"],
            Self::Product(Product::Bake(Format::Fbx)) => &["fbx"],
            Self::Product(Product::Ragdoll) => &["glb", "vrm"],
        }
    }

    /// The name that was given, with the ending that it needs.
    pub fn complete(&self, given: &Path) -> PathBuf {
        let (ending, allowed) = (given.extension(), self.extensions());
        let is_right = ending.is_some_and(|ending| allowed.iter().any(|it| ending.eq_ignore_ascii_case(it)));
        match (self, allowed.first()) {
            (Self::Tuning { .. }, _) if ending.is_none() => given.with_added_extension(TUNING_SUFFIX),
            (Self::Roles, _) if ending.is_none() => given.with_added_extension(role_map::SUFFIX),
            (Self::Tuning { .. }, _) => given.to_owned(),
            (_, Some(usual)) if !is_right => given.with_added_extension(usual),
            _ => given.to_owned(),
        }
    }

    /// Of its first file, unless that is a project or a folder.
    pub fn kind(&self) -> Option<&'static Kind> {
        match self {
            Self::Project(_) | Self::Stage => None,
            Self::Tuning { .. } => Some(&TUNING),
            Self::Roles => Some(&ROLE_MAP),
            Self::Gif => Some(&GIF),
            Self::Frames => Some(&PICTURE),
            Self::Product(Product::Bake(format)) => Some(format.kind()),
            Self::Product(Product::Ragdoll) => Some(&bake::RAGDOLL),
        }
    }

    /// The first file that writing under this name makes.
    pub fn first_file(&self, name: &Path) -> PathBuf {
        if matches!(self, Self::Frames) {
            Destination::Frames(name.to_owned()).file(0)
        } else {
            name.to_owned()
        }
    }
}

/// An error without the remedy that only the command line has.
pub fn explain(error: &Error) -> String {
    match error {
        Error::Protected(files) => format!("{}, so it is left as it is", Protected::describe(files)),
        other => other.to_string(),
    }
}

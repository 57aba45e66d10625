//! What a project's source files hold, stood up and ready to play.

use crate::model::anatomy::{Placement, Role, find_roles};
use crate::model::clips::{self, ClipSettings, Motion};
use crate::model::error::unknown;
use crate::model::source::Source;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_formats::Rig;

/// The choices of a project that its library is built from.
#[derive(Debug, Clone, Copy)]
pub struct Choices<'a> {
    pub placement: Placement,
    pub roles: &'a BTreeMap<String, String>,
    pub clips: &'a BTreeMap<String, ClipSettings>,
}

/// The rig, its roles and its clips.
#[derive(Debug, Clone)]
pub struct Library {
    pub source: Source,
    pub clip_sources: Vec<Source>,
    /// The source's rig, at life size, upright and facing +Z.
    pub rig: Arc<Rig>,
    /// One per bone.
    pub roles: Vec<Option<Role>>,
    pub motions: Vec<Arc<Motion>>,
    /// What was skipped, repaired or guessed, a sentence each.
    pub warnings: Vec<String>,
    /// The characters that scenarios have this one ride, by their file.
    pub carriers: BTreeMap<PathBuf, crate::Document>,
}

impl Library {
    pub fn new(source: Source, clip_sources: Vec<Source>, choices: Choices) -> Self {
        let roles = find_roles(&source.rig, choices.roles);
        let placement = choices.placement.apply(source.rig.skeleton.placement());
        let mut rig = Arc::clone(&source.rig);
        if placement != rig.skeleton.placement() {
            Arc::make_mut(&mut rig).skeleton = source.rig.skeleton.clone().with_placement(placement);
        }
        let (motions, report) =
            clips::gather(&source.rig, choices.placement, &roles, &clip_sources, choices.clips);
        let warnings = rig.warnings.iter().cloned().chain(report).collect();
        Self {
            source,
            clip_sources,
            rig,
            roles,
            motions: motions.into_iter().map(Arc::new).collect(),
            warnings,
            carriers: BTreeMap::new(),
        }
    }

    /// A clip by its name or index; with neither, the opening one, or else the rest pose.
    pub fn motion(&self, name_or_index: Option<&str>) -> Result<Arc<Motion>, tonus_core::Error> {
        match name_or_index {
            Some(wanted) => Ok(Arc::clone(
                &self.motions[find_clip(self.motions.iter().map(|motion| motion.name()), wanted)?],
            )),
            None => Ok(self.opening_motion().cloned().unwrap_or_else(|| Arc::new(Motion::rest()))),
        }
    }
}

/// A name wins over an index, and an exact name over one in another letter case.
pub fn find_clip<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Result<usize, tonus_core::Error> {
    let names: Vec<&str> = names.collect();
    let found = names.iter().position(|name| *name == wanted);
    let found = found.or_else(|| wanted.parse().ok().filter(|&index| index < names.len()));
    found
        .or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
        .ok_or_else(|| unknown("clip", wanted, names))
}

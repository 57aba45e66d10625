//! `X.tonus`: the tuning, the scenarios, and where the source files are.

mod encodings;
mod field_errors;
pub(crate) mod groups;
pub mod locks;
mod version_1;

pub use encodings::Encodings;

use super::anatomy::Placement;
use super::clips::ClipSettings;
use super::error::{ensure, invalid, unknown};
use super::fit_record::FitRecord;
use super::scenario::{self, Scenario};
use super::source::Casting;
use super::{is_default, paths};
use crate::Error;
use field_errors::Located;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tonus_core::authoring::{TuningFile, parse_versioned, to_diffable_json};
use tonus_formats::{Fault, decode_text};

/// A project file's extension.
pub const EXTENSION: &str = "tonus";
const FORMAT: &str = "tonus-project";
const VERSION: u32 = 2;

/// Everything that is saved. Paths are absolute in memory, and relative to the project in its file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub rig: PathBuf,
    /// The one to take, if the rig's file has several. With none, the whole file is one rig.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character: Option<String>,
    /// How the rig's file is brought to life size and stood up.
    #[serde(default)]
    pub placement: Placement,
    /// Corrections to the roles that are found, by bone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<String, String>,
    /// Files that add clips.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clip_files: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clip_roles: super::role_map::ClipRoles,
    /// Of the files whose text is not UTF-8.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encodings: Encodings,
    /// By the name that a clip has before it is renamed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clips: BTreeMap<String, ClipSettings>,
    /// By the name of a mesh of the rig.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meshes: super::meshes::Meshes,
    /// By item: the files of the equipment that is not in the rig.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub equipment_files: BTreeMap<String, PathBuf>,
    /// The project's own. The stock ones are always there too, after these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenarios: Vec<Scenario>,
    /// The user's named groups of bodies, by bone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, Vec<String>>,
    /// What auto-tuning leaves alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locks: locks::Locks,
    /// The findings that `tonus check` no longer reports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<super::rule::Dismissal>,
    /// With none, an export goes by the folder that it is written to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<super::engine::Engine>,
    pub tuning: TuningFile,
    /// What the ragdoll was fitted to, so that a new export of the rig keeps the tuning.
    #[serde(default, skip_serializing_if = "FitRecord::is_empty")]
    pub fitted: FitRecord,
}

impl Project {
    /// Whether a path names a project and not a rig.
    pub fn is_project(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
    }

    pub fn casting(&self) -> Casting<'_> {
        self.character.as_deref().map_or(Casting::AllAsOne, Casting::Named)
    }

    /// Reads a project without its source files.
    pub fn read(file: &Path) -> Result<Self, Error> {
        Self::read_as(file, &Encodings::default())
    }

    /// The same, with encodings that the user has `named` for it or for its files. They outrank its own.
    pub fn read_as(file: &Path, named: &Encodings) -> Result<Self, Error> {
        let bytes = tonus_formats::read_file(file)?;
        let as_version_1 = |fault: Fault| {
            let text = version_1::encoding_then(&fault).and_then(|then| decode_text(&bytes, then).ok());
            text.filter(|text| version_1::is_version_1(text)).ok_or_else(|| fault.of(file))
        };
        let text = decode_text(&bytes, named.of(file)).or_else(as_version_1)?;
        let mut project = Self::from_json(&text, file)
            .map_err(|source| Error::Project { file: file.to_owned(), source })?;
        if version_1::is_version_1(&text) {
            version_1::migrate(&mut project);
        }
        project.encodings.extend(named);
        project.encodings.forget(file);
        Ok(project)
    }

    /// Parses the text of the project at `file`.
    pub fn from_json(text: &str, file: &Path) -> Result<Self, tonus_core::Error> {
        let (Located::<Self>(mut project), version) = parse_versioned(text, FORMAT, VERSION)?;
        if version == 1 {
            project.migrate_solvers();
            // Turning was then no part of root motion.
            let moves_root = |it: &&mut ClipSettings| it.looped == Some(true) || !is_default(&it.root_motion);
            project.clips.values_mut().filter(moves_root).for_each(|clip| clip.turns_in_pose = true);
        }
        project.validate()?;
        for path in project.paths_mut() {
            *path = paths::from_stored(path, file);
        }
        Ok(project)
    }

    /// What is compared with a character that rapier solves stays with rapier too.
    fn migrate_solvers(&mut self) {
        self.tuning.solver.migrate_from_version_1();
        for comparison in self.scenarios.iter_mut().flat_map(|scenario| &mut scenario.comparisons) {
            comparison.solver.migrate_from_version_1();
            comparison.solver.always_full |= self.tuning.solver.always_full;
        }
    }

    /// The text that the project has when it is saved at `file`.
    pub fn to_json(&self, file: &Path) -> String {
        let mut saved = self.clone();
        saved.paths_mut().for_each(|path| *path = paths::to_stored(path, file));
        to_diffable_json(&saved, FORMAT, VERSION)
    }

    /// The same, unless it could not be read back.
    pub(crate) fn to_valid_json(&self, file: &Path) -> Result<String, Error> {
        self.validate().map_err(|source| Error::Project { file: file.to_owned(), source })?;
        Ok(self.to_json(file))
    }

    fn validate(&self) -> Result<(), tonus_core::Error> {
        self.tuning.clone().validated()?;
        super::cloth::sheets(&self.tuning)?;
        let Placement { scale, lift, .. } = self.placement;
        let is_placed = scale > 0.0 && scale.is_finite() && lift.is_finite();
        ensure(is_placed, "placement", "its scale must be above 0, and its lift a number")?;
        self.groups.keys().try_for_each(|name| groups::validate_name(name))?;
        for (name, speed) in self.clips.iter().filter_map(|(name, clip)| Some((name, clip.speed?))) {
            let (least, most) = ClipSettings::SPEEDS.into_inner();
            let reason = format!("it is {speed}, and must be from {least} to {most}");
            ensure(ClipSettings::SPEEDS.contains(&speed), &format!("clip \"{name}\", speed"), &reason)?;
        }
        for (index, scenario) in self.scenarios.iter().enumerate() {
            if scenario.name.is_empty() || self.scenarios[..index].iter().any(|it| it.name == scenario.name) {
                return Err(invalid(format!("scenario {}", index + 1), "give it a name that no other has"));
            }
        }
        self.scenarios.iter().try_for_each(Scenario::validate)
    }

    /// The rig's path, then the clip files', the equipment's and the scenarios', then those with encodings.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let others =
            self.scenarios.iter_mut().flat_map(|Scenario { carrier, stage, levels, characters, .. }| {
                let heightmap = stage.as_mut().and_then(|stage| stage.recipe.heightmap.as_mut());
                chain!(
                    carrier.iter_mut().map(|it| &mut it.file),
                    heightmap.map(|it| &mut it.path),
                    levels.iter_mut().map(|it| &mut it.file),
                    characters.iter_mut().flat_map(|it| &mut it.file),
                )
            });
        chain!(
            [&mut self.rig],
            &mut self.clip_files,
            self.equipment_files.values_mut(),
            others,
            self.encodings.paths_mut()
        )
    }

    /// Those of its levels, loose models and equipment.
    pub fn model_files(&self) -> impl Iterator<Item = &PathBuf> {
        let levels = self.scenarios.iter().flat_map(|scenario| &scenario.levels);
        self.equipment_files.values().chain(levels.map(|level| &level.file)).unique()
    }

    /// Those of its scenarios' other characters.
    pub(crate) fn character_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.scenarios.iter().flat_map(|scenario| &scenario.characters).flat_map(|it| &it.file).unique()
    }

    /// The project's own scenarios, then the stock ones that they do not replace.
    pub fn scenario_names(&self) -> Vec<&str> {
        let own = self.scenarios.iter().map(|scenario| scenario.name.as_str());
        let stand = super::profiles::is_biped(&self.tuning.ragdoll).then_some(scenario::STAND);
        chain!(own, scenario::STOCK, stand).unique().collect()
    }

    pub fn scenario(&self, name: &str) -> Result<Scenario, tonus_core::Error> {
        let own = self.scenarios.iter().find(|scenario| scenario.name == name).cloned();
        let stock = || scenario::stock(name, self.tuning.ragdoll.size());
        own.or_else(stock).ok_or_else(|| unknown("scenario", name, self.scenario_names()))
    }
}

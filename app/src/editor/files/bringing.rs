//! Brings a file into the project as a level, a loose model, another character or equipment.

use super::chooser::{Question, Wanted};
use super::file_name;
use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::Report;
use glam::Vec3;
use std::path::{Path, PathBuf};
use tonus_lab::edit::equipment;
use tonus_lab::model::models::Part;
use tonus_lab::model::paths::absolute;
use tonus_lab::model::project::EXTENSION;
use tonus_lab::model::scenario::{Level, Scenario};
use tonus_lab::{Document, Error};

/// Character heights ahead of the start at which a newcomer is put.
const AHEAD: f32 = 0.7;
/// Kilograms: a crate that a shove moves.
const LOOSE_MASS: f32 = 10.0;

#[derive(Debug, Clone, Copy)]
pub enum Bring {
    Level,
    LooseModel,
    Character,
    Equipment,
}

impl Bring {
    fn label(self) -> &'static str {
        match self {
            Self::Level => "Add level",
            Self::LooseModel => "Add loose model",
            Self::Character => "Add character",
            Self::Equipment => "Add equipment",
        }
    }

    pub(super) fn question(self, folder: PathBuf) -> Question {
        let (hint, extensions) = match self {
            Self::Character => (
                "The path of its project (.tonus), or of its rig.",
                [&[EXTENSION], tonus_formats::EXTENSIONS].concat(),
            ),
            _ => ("The path of a glTF, GLB or FBX file.", vec!["glb", "gltf", "fbx"]),
        };
        Question::new(self.label(), hint, "Add", Wanted::File, &extensions, folder)
    }

    /// The file is read before the project changes, so a broken one changes nothing.
    pub(super) fn start(self, shared: &mut Shared, file: &Path) {
        let (file, scenario) = (absolute(file), shared.chosen.scenario.clone());
        shared.changes.push_back(Change::new(self.label(), move |document| {
            self.add(document, &scenario, &file)?;
            Ok(Report::new(format!("Added {}", file_name(&file)), Vec::new()))
        }));
    }

    fn add(self, document: &mut Document, scenario: &str, file: &Path) -> Result<(), Error> {
        let reach = AHEAD * document.project.tuning.ragdoll.height;
        let ahead = Vec3::from(document.project.scenario(scenario)?.path.start) + Vec3::Z * reach;
        let mut level = Level::new(file.to_owned());
        match self {
            Self::Equipment => {
                return equipment::add_file(document, file, &equipment::usual_bone(document)).map(drop);
            }
            Self::Character => document.load_other(file)?,
            Self::Level => drop(document.model(file)?),
            Self::LooseModel => {
                let corners = document.model(file)?.hull(&Part::ALL)?.corners().0;
                let [low, high] = [Vec3::min, Vec3::max]
                    .map(|most| corners.iter().copied().reduce(most).unwrap_or_default());
                level.position = (ahead - low.with_x(low.x.midpoint(high.x))).into();
                level.mass = Some(LOOSE_MASS);
            }
        }
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let add = |it: &mut Scenario| match self {
            Self::Character => _ = it.add_guest(&name, Some(file.to_owned()), ahead.into()),
            _ => _ = it.add_level(level),
        };
        document.project.edit_scenario(scenario, add)?;
        Ok(())
    }
}

//! Brings a file into the project as a level, a loose model, another character or equipment.

use super::chooser::{Question, Wanted};
use super::file_name;
use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::Report;
use glam::Vec3;
use std::path::{Path, PathBuf};
use tonus_lab::edit::{equipment, reimport};
use tonus_lab::model::models::Part;
use tonus_lab::model::paths::absolute;
use tonus_lab::model::project::EXTENSION;
use tonus_lab::model::scenario::Carrier;
use tonus_lab::model::scenario::{Level, Scenario};
use tonus_lab::take::{Shot, TakeRequest};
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
    Carrier,
    Equipment,
}

impl Bring {
    fn label(self) -> &'static str {
        match self {
            Self::Level => "Add level",
            Self::LooseModel => "Add loose model",
            Self::Character => "Add character",
            Self::Carrier => "Ride another character",
            Self::Equipment => "Add equipment",
        }
    }

    pub(super) fn question(self, folder: PathBuf) -> Question {
        let (hint, extensions) = match self {
            Self::Character | Self::Carrier => (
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
            let remark = self.add(document, &scenario, &file)?.unwrap_or_default();
            Ok(Report::new(format!("Added {}{remark}", file_name(&file)), Vec::new()))
        }));
    }

    /// It gives the end of a sentence, if it did more than was asked.
    fn add(self, document: &mut Document, scenario: &str, file: &Path) -> Result<Option<String>, Error> {
        let (reach, before) =
            (AHEAD * document.project.tuning.ragdoll.height, document.project.scenario(scenario)?);
        let earlier = before.characters.len() + before.levels.iter().filter(|it| it.mass.is_some()).count();
        let ahead = Vec3::from(before.path.start) + Vec3::new(earlier as f32, 0.0, 1.0) * reach;
        let mut level = Level::new(file.to_owned());
        match self {
            Self::Equipment => {
                let name = equipment::add_file(document, file, &equipment::usual_bone(document))?;
                let scale = equipment::item(&mut document.project.tuning, &name)?.model.map(|it| it.scale[0]);
                return Ok(scale.filter(|it| *it != 1.0).map(|scale| format!(", at {scale} times its size")));
            }
            Self::Character | Self::Carrier => document.load_other(file)?,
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
            Self::Carrier => {
                it.carrier = Some(Carrier {
                    file: file.to_owned(),
                    clip: None,
                    profile: None,
                    bone: "chest".into(),
                    offset: [0.0, 0.0, -reach / 2.0],
                    turn: [0.0; 3],
                })
            }
            _ => _ = it.add_level(level),
        };
        let name = document.project.edit_scenario(scenario, add)?;
        if matches!(self, Self::Level) { step_outside(document, &name, reach) } else { Ok(None) }
    }
}

/// Puts a character that has no room at its start `reach` metres in front of its levels.
fn step_outside(document: &mut Document, scenario: &str, reach: f32) -> Result<Option<String>, Error> {
    let shot =
        Shot::new(document, &TakeRequest { scenario: Some(scenario.to_owned()), ..TakeRequest::default() })?;
    let Some(bounds) = shot.levels.bounds().filter(|_| !shot.has_room_to_start()) else { return Ok(None) };
    let start = [bounds.center().x, shot.floor.seen.min(0.0), bounds.maxs.z + reach];
    document.project.edit_scenario(scenario, |it| it.path.start = start)?;
    Ok(Some(". The character had no room at its start, and now stands in front of it".to_owned()))
}

impl Change {
    /// Puts `found` wherever the project names a file that is `lost`.
    pub(super) fn locate(lost: PathBuf, found: &Path) -> Self {
        let found = absolute(found);
        Self::new("Locate file", move |document| {
            if document.project.model_files().any(|file| *file == lost) {
                document.model(&found)?;
            }
            document
                .project
                .paths_mut()
                .filter(|path| **path == lost)
                .for_each(|path| path.clone_from(&found));
            *document = reimport::reload(document)?.0;
            Ok(Report::new(format!("Now using {}", file_name(&found)), Vec::new()))
        })
    }
}

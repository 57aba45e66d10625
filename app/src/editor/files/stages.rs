//! The files of a stage: a heightmap in, and a folder of tiles out.

use super::chooser::{Question, Wanted};
use super::{Files, Purpose};
use crate::editor::State;
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use tonus_lab::land::{Heightmap, Recipe};
use tonus_lab::model::paths::absolute;

impl Files {
    pub fn choose_heightmap(&mut self, context: &Context, state: &State) {
        let hint = "The path of a 16-bit grey PNG. It is stretched over the stage, with white the highest.";
        let question =
            Question::new("Use a heightmap", hint, "Use", Wanted::File, &["png"], state.project.folder());
        self.choose(context, question, Purpose::Heightmap);
    }

    pub fn choose_stage_folder(&mut self, context: &Context, state: &State) {
        let hint = "The tiles, the heightmap and the map go into a new folder within this one, named after the scenario.";
        let question =
            Question::new("Bake the stage", hint, "Bake", Wanted::Folder, &[], state.project.folder());
        self.choose(context, question, Purpose::BakeStage);
    }
}

/// Where the stage on show is baked to.
pub(super) fn folder_within(parent: &Path, state: &State) -> PathBuf {
    let name = state.shot.scenario.replace(|letter: char| !letter.is_alphanumeric(), "-");
    parent.join(format!("{name}-stage"))
}

/// What is drawn on the scenario's stage, if it has one, stays on the new ground.
pub(super) fn use_heightmap(context: &Context, state: &mut State, file: &Path) {
    let recipe = state.stage().map(|stage| stage.recipe.clone()).unwrap_or_default();
    let usual = (0.0, Recipe::default().relief);
    let (low, high) = recipe.heightmap.as_ref().map_or(usual, |old| (old.low, old.high));
    state.make_stage(
        context,
        Recipe { heightmap: Some(Heightmap { path: absolute(file), low, high }), ..recipe },
    );
}

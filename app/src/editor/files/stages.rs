//! The files of a stage: a heightmap in, and a folder of tiles out.

use super::Files;
use super::output::Output;
use crate::editor::Shared;
use crate::editor::job::Task;
use crate::editor::shared::Message;
use crate::editor::widgets::Report;
use crate::stage_files;
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use tonus_lab::Error;
use tonus_lab::deliver::output::Consent;
use tonus_lab::model::paths::absolute;
use tonus_lab::stage::{Heightmap, Recipe};
use tonus_lab::take::stage::cache;

/// It gives the folder, with a report.
pub type Bake = Task<(PathBuf, Result<Report, Error>)>;

impl Files {
    pub(super) fn bake_stage(
        &mut self,
        context: &Context,
        shared: &mut Shared,
        folder: PathBuf,
        consent: Consent,
    ) {
        let Some(recipe) = shared.stage().map(|stage| stage.recipe.clone()) else { return };
        let document = shared.document().clone();
        let progress = self.stage_bake.start(context, move |progress| {
            let manifest =
                cache::generate(&recipe, &|_| progress.report(0.0)).map_err(Error::from).and_then(|stage| {
                    stage_files::bake(&document, &stage, &folder, &consent, &|it| progress.report(it))
                });
            let place = format!("The files are in {}.", folder.display());
            let report = |manifest| Report::new("Baked the stage", vec![format!("It is {manifest}."), place]);
            (folder, manifest.map(report))
        });
        shared.tasks.push(("Baking the stage", progress));
    }

    pub(super) fn finish_stage_bake(&mut self, context: &Context, shared: &mut Shared) {
        const FAILURE: &str = "The stage was not baked";
        match self.stage_bake.poll(context) {
            None => {}
            Some(Ok((_, Ok(report)))) => shared.reports.push_back(report),
            Some(Ok((folder, Err(error)))) => {
                self.conflicts.refuse(shared, FAILURE, error, folder, Output::Stage)
            }
            Some(Err(crashed)) => shared.refuse(FAILURE, crashed),
        }
    }
}

/// Where the stage on show is baked to.
pub(super) fn folder_within(parent: &Path, shared: &Shared) -> PathBuf {
    let name = shared.chosen.scenario.replace(|letter: char| !letter.is_alphanumeric(), "-");
    parent.join(format!("{name}-stage"))
}

/// What is drawn on the scenario's stage, if it has one, stays on the new ground.
pub(super) fn use_heightmap(shared: &mut Shared, file: &Path) {
    let recipe = shared.stage().map(|stage| stage.recipe.clone()).unwrap_or_default();
    let usual = (0.0, Recipe::default().relief);
    let (low, high) = recipe.heightmap.as_ref().map_or(usual, |old| (old.low, old.high));
    let heightmap = Some(Heightmap { path: absolute(file), low, high });
    shared.messages.push(Message::MakeStage(Recipe { heightmap, ..recipe }.into()));
}

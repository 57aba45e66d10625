//! The samples' characters, each as a new project would have it.

use std::sync::OnceLock;
use tonus_formats::Rig;
use tonus_lab::Project;
use tonus_lab::model::profiles::add_presets;
use tonus_lab::model::scenario::Scenario;
use tonus_lab::model::source::Source;
use tonus_lab::{Document, Error};

/// `name` is that of the GLB that is written beside the project.
pub(super) fn project_of(name: &str, rig: &Rig) -> Result<Document, Error> {
    Document::from_sources(Source::generated(name, rig)?, Vec::new())
}

/// Most samples share it, so it is modelled and fitted once.
pub(super) fn mannequin() -> Result<Document, Error> {
    static MADE: OnceLock<Document> = OnceLock::new();
    if let Some(document) = MADE.get() {
        return Ok(document.clone());
    }
    let document = project_of("mannequin", &tonus_assets::mannequin())?;
    Ok(MADE.get_or_init(|| document).clone())
}

/// With the presets that the scenarios play.
pub(super) fn mannequin_in(scenarios: impl Into<Vec<Scenario>>) -> Result<Document, Error> {
    let mut document = mannequin()?;
    document.project.scenarios = scenarios.into();
    let Project { tuning, scenarios, .. } = &mut document.project;
    add_presets(tuning, |name| scenarios.iter().any(|scenario| scenario.profile.as_deref() == Some(name)));
    Ok(document)
}

/// A death is not acted, so that the blow alone says where it falls.
pub(super) fn collapsing(mut document: Document) -> Document {
    document.project.tuning.behaviours.dying.on = false;
    document
}

pub(super) fn quadruped() -> Result<Document, Error> {
    project_of("quadruped", &tonus_assets::quadruped())
}

pub(super) fn guard() -> Result<Document, Error> {
    project_of("guard", &tonus_assets::mannequin::guard())
}

//! One take that a check plays.

use crate::analyse::without_comparisons;
use crate::take::{Shot, TakeRequest};
use crate::{Document, Error};
use serde::Serialize;

/// The scenario in which every clip is played.
pub(super) const EVERY_CLIP: &str = "floor";

/// One take to check.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Case {
    pub scenario: String,
    /// `None` is the rest pose of a rig with no clips.
    pub clip: Option<String>,
    /// `None` is the base values.
    pub profile: Option<String>,
}

impl std::fmt::Display for Case {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.scenario)?;
        self.clip.iter().chain(&self.profile).try_for_each(|name| write!(formatter, " · {name}"))
    }
}

impl Case {
    /// The take that a request stands for. A name that is unknown stays, for [`shot`](Self::shot) to refuse.
    pub fn new(
        document: &Document,
        scenario: Option<&str>,
        clip: Option<&str>,
        profile: Option<&str>,
    ) -> Self {
        let Document { project, library } = document;
        let name = scenario.unwrap_or(project.scenario_names()[0]);
        let scenario = project.scenario(name).unwrap_or_default();
        let clip = clip.or(scenario.clip.as_deref());
        let found = library.motion(clip).ok().filter(|_| !library.motions.is_empty());
        let clip = found.map(|motion| motion.name().to_owned()).or(clip.map(str::to_owned));
        let profile = profile.map(str::to_owned).or(scenario.profile);
        Self { scenario: name.to_owned(), clip, profile: profile.or(project.tuning.default_profile.clone()) }
    }

    /// A scenario with its own clip and profile.
    pub fn of_scenario(document: &Document, name: &str) -> Self {
        Self::new(document, Some(name), None, None)
    }

    pub fn shot(&self, document: &Document) -> Result<Shot, Error> {
        let Self { scenario, clip, profile } = self.clone();
        let request = TakeRequest { scenario: Some(scenario), clip, profile, ..TakeRequest::default() };
        Shot::new(&without_comparisons(document), &request)
    }
}

//! What the Stage tab and the landscape brush remember, and the edits that they share.

mod errand;
mod feature;

pub use errand::{Errand, Task, work};
pub use feature::{Drawn, Feature};

use super::State;
use super::panels::Map;
use super::tools::Sculpting;
use super::viewport::Framing;
use tonus_lab::analyse::sweep::{Plan, Sweep, Visit};
use tonus_lab::model::scenario::{Place, Setting};
use tonus_lab::take::TakeRequest;

#[derive(Default)]
pub struct Landscaping {
    pub sculpting: Sculpting,
    pub map: Map,
    pub chosen: Option<Drawn>,
    /// What is being drawn on the map, and its points so far.
    pub drawing: Option<(Feature, Vec<[f32; 2]>)>,
    pub plan: Plan,
    swept: Option<Swept>,
    /// The visit of the sweep that is on show in place of the scenario's own start.
    visiting: Option<usize>,
    /// At most one of each task.
    pub errands: Vec<Errand>,
}

/// A finished sweep, with what it was of.
pub struct Swept {
    pub sweep: Sweep,
    request: TakeRequest,
    revision: u64,
}

impl Landscaping {
    /// Lets go of what belongs to the scenario that was on show.
    pub fn leave_scenario(&mut self) {
        (self.chosen, self.drawing, self.visiting, self.map) = (None, None, None, Map::default());
    }
}

impl State {
    pub(super) fn stage(&self) -> Option<&Setting> {
        self.document().project.scenarios.iter().find(|it| it.name == self.shot.scenario)?.stage.as_ref()
    }

    pub(super) fn edit_stage(&mut self, label: &str, change: impl FnOnce(&mut Setting)) {
        self.edit_scenario(label, |scenario| _ = scenario.stage.as_mut().map(change));
    }

    /// Gives the scenario on show another stage, or the floor.
    pub(super) fn replace_stage(&mut self, label: &str, stage: Option<Setting>) {
        self.project.end_gesture();
        self.edit_scenario(label, |scenario| scenario.stage = stage);
        self.landscaping.leave_scenario();
        (self.landscaping.swept, self.framing) = (None, Some(Framing::Shot));
    }

    pub(super) fn place_character(&mut self, label: &str, place: Place) {
        self.edit_stage(label, |stage| stage.place = place);
        (self.landscaping.visiting, self.framing) = (None, Some(Framing::Shot));
    }

    /// Adds what has been drawn, if it has enough points, and chooses it.
    pub(super) fn finish_drawing(&mut self) {
        let drawing = self.landscaping.drawing.take();
        let Some((feature, points)) = drawing.filter(|(it, points)| points.len() >= it.least_points()) else {
            return;
        };
        let mut chosen = None;
        self.edit_stage(&format!("Draw {}", feature.name()), |stage| {
            chosen = Some(feature.add(&mut stage.recipe, points));
        });
        self.landscaping.chosen = chosen;
    }

    /// The last sweep, if it is of the scenario on show and its places are still on the stage.
    pub(super) fn swept(&self) -> Option<&Swept> {
        let size = self.stage()?.recipe.size;
        self.landscaping.swept.as_ref().filter(|swept| {
            swept.request.scenario.as_ref() == Some(&self.shot.scenario)
                && swept.sweep.land.recipe().size == size
        })
    }

    /// Whether sweeping again could give another result.
    pub(super) fn is_sweep_stale(&self) -> bool {
        let now = (self.project.history().revision(), &TakeRequest { place: None, ..self.request() });
        self.swept().is_some_and(|swept| (swept.revision, &swept.request) != now)
    }

    pub(super) fn visit(&self) -> Option<&Visit> {
        self.swept()?.sweep.visits.get(self.landscaping.visiting?)
    }

    /// Shows the take at one of the sweep's places, paused on its fault; or else at the scenario's own place.
    pub(super) fn open_visit(&mut self, index: Option<usize>) {
        (self.landscaping.visiting, self.framing) = (index, Some(Framing::Shot));
        if let Some(time) = self.visit().and_then(|visit| visit.faults.first()).map(|fault| fault.time) {
            (self.playback.time, self.playback.playing) = (time, false);
        }
    }
}

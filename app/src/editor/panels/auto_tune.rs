//! Auto-tuning: the goals, the search on another thread, and its result.

mod goals;
mod locks;
mod result;
mod variations;

use crate::editor::job::Job;
use crate::editor::widgets::{self, count};
use crate::editor::{State, theme};
use eframe::egui::{Button, Context, ProgressBar, RichText, Ui};
use goals::Goals;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use tonus_core::authoring::Channel;
use tonus_lab::analyse::tune::{self, Axis, Outcome, Progress, Scope, Stopped, USUAL_CHANNELS};
use tonus_lab::take::TakeRequest;
use tonus_lab::{Document, Error};

/// Between looks at a search's progress, while nothing else redraws the window.
const PROGRESS_PERIOD: Duration = Duration::from_millis(150);
/// The factor between neighbours in the grid: plain to see, and still the same character.
const USUAL_STEP: f32 = 1.5;

pub struct AutoTune {
    goals: Goals,
    /// Besides the ones on show.
    clips: BTreeSet<String>,
    scenarios: BTreeSet<String>,
    channels: BTreeSet<Channel>,
    varies_reactions: bool,
    seed: u64,
    /// Of the grid of variations: across, then down.
    pub axes: [Axis; 2],
    search: Option<Search>,
    /// With the revision that it was searched in.
    found: Option<(u64, Result<Outcome, String>)>,
}

impl Default for AutoTune {
    fn default() -> Self {
        Self {
            goals: Goals::default(),
            clips: BTreeSet::new(),
            scenarios: BTreeSet::new(),
            channels: USUAL_CHANNELS.into(),
            varies_reactions: false,
            seed: 0,
            axes: [Channel::Muscle, Channel::Damping].map(|channel| Axis { channel, step: USUAL_STEP }),
            search: None,
            found: None,
        }
    }
}

/// Dropping it cancels it.
struct Search {
    job: Job<Result<Outcome, Stopped>>,
    progress: Arc<Progress>,
    revision: u64,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl State {
    /// The selected bodies in the take on show, and a document that has the reaction being tried in its scenario.
    pub(in crate::editor) fn tuning_scope(&self) -> Result<(Document, Scope), Error> {
        let mut document = self.document().clone();
        if let Some(trial) = &self.reactions.trial {
            trial.stage(&mut document.project, &self.shot.scenario)?;
        }
        let take = TakeRequest {
            scenario: Some(self.shot.scenario.clone()),
            clip: self.motion().map(|motion| motion.name().to_owned()),
            profile: self.profile().map(str::to_owned),
            ..TakeRequest::default()
        };
        Ok((document, Scope { bodies: self.selection.bodies(self.project.binding()), ..Scope::of(take) }))
    }
}

pub fn show(ui: &mut Ui, state: &mut State) {
    receive(ui.ctx(), state);
    widgets::heading(ui, "Auto-tune", |_| {});
    let bodies = match state.selection.bodies(state.project.binding()).len() {
        0 => "the whole body".to_owned(),
        selected => format!("{} selected, on both sides", count(selected, "body", "bodies")),
    };
    widgets::note(ui, format!("Tunes the profile “{}” for {bodies}.", state.shot.profile));
    let selected = state.selection.bodies(state.project.binding());
    let slots = selected.iter().flat_map(|&body| state.auto_tune.channels.iter().map(move |&it| (body, it)));
    for chain in slots.filter_map(|(body, channel)| state.overruling(body, channel)).collect::<BTreeSet<_>>()
    {
        let text =
            format!("The selection's values in “{chain}” change too, and that is on with every profile.");
        ui.label(RichText::new(text).small().color(theme::WARNING));
    }
    ui.add_enabled_ui(state.auto_tune.search.is_none(), |ui| goals::show(ui, state));
    ui.add_space(2.0);
    controls(ui, state);
    result::show(ui, state);
    widgets::section(ui, "Variations", true, |ui| variations::show(ui, state));
    widgets::section(ui, "What may change", false, |ui| locks::show(ui, state));
}

fn controls(ui: &mut Ui, state: &mut State) {
    let Some(Search { progress, .. }) = &state.auto_tune.search else {
        let has_goal = !state.auto_tune.goals.wanted(goals::has_hit(state)).is_empty();
        let button = |ui: &mut Ui| {
            ui.add_sized([ui.available_width(), theme::ROW], widgets::primary_button("Find values"))
        };
        let response = ui.add_enabled_ui(has_goal, button).inner.on_disabled_hover_text("Tick a goal first.");
        if response
            .on_hover_text("Tries values until the goals are met. Nothing changes until you apply them.")
            .clicked()
        {
            start(ui.ctx(), state);
        }
        return;
    };
    let text = match progress.trials() {
        0 | 1 => "Measuring".to_owned(),
        trials => format!("{trials} tried, {:.0}% off", 100.0 * progress.miss()),
    };
    let bar =
        ProgressBar::new(progress.share()).corner_radius(theme::RADIUS).text(RichText::new(text).small());
    ui.horizontal(|ui| {
        if ui.add(Button::new("Cancel")).on_hover_text("Stops the search, and changes nothing.").clicked() {
            state.auto_tune.search = None;
        }
        ui.add(bar.desired_height(theme::ROW));
    });
}

fn start(context: &Context, state: &mut State) {
    let (document, mut scope) = match state.tuning_scope() {
        Ok(ready) => ready,
        Err(error) => return state.refuse("Auto-tuning did not start", error),
    };
    let AutoTune { goals, clips, scenarios, channels, seed, .. } = &state.auto_tune;
    scope.channels = channels.iter().copied().collect();
    scope.varies_reactions = state.auto_tune.varies_reactions;
    scope.widen(&Vec::from_iter(clips.clone()), &Vec::from_iter(scenarios.clone()));
    let (goals, seed, progress) = (goals.wanted(goals::has_hit(state)), *seed, Arc::<Progress>::default());
    let shared = Arc::clone(&progress);
    let job = Job::spawn(context, move || tune::tune(&document, &scope, &goals, seed, &shared));
    state.auto_tune.search = Some(Search { job, progress, revision: state.project.history().revision() });
    state.auto_tune.found = None;
}

fn receive(context: &Context, state: &mut State) {
    let Some(search) = &state.auto_tune.search else { return };
    let Some(ended) = search.job.poll() else { return context.request_repaint_after(PROGRESS_PERIOD) };
    let found = ended.map_err(|crash| crash.to_string()).and_then(|it| it.map_err(|stop| stop.to_string()));
    (state.auto_tune.found, state.auto_tune.search) = (Some((search.revision, found)), None);
}

//! All that the interface is derived from.

use super::action::Action;
use super::dialog::Report;
use super::files::{Change, Obstacle};
use super::open_project::OpenProject;
use super::playback::Playback;
use super::selection::Selection;
use super::simulator::Simulator;
use super::tools::{Painting, TOOLS, Tool};
use super::viewport::{Display, Framing};
use crate::staging::Staged;
use eframe::egui::Context;
use std::collections::VecDeque;
use std::sync::Arc;
use tonus_core::authoring::{Channel, Values};
use tonus_lab::model::clips::Motion;
use tonus_lab::model::profiles::values_mut;
use tonus_lab::take::{Take, TakeRequest};
use tonus_lab::{Document, Error, Project};

/// What stands for the profile in a project that has none.
const BASE: &str = "base";
/// Frames a second until there is a take to ask.
const USUAL_FPS: f32 = 60.0;

/// Which take is on show. Each name exists in the project, from one frame to the next.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Choice {
    pub scenario: String,
    /// By the name that it has before any renaming, so that a rename and its undo keep it chosen.
    pub clip: Option<String>,
    /// It is also the one that is edited.
    pub profile: String,
}

pub struct State {
    pub(super) project: OpenProject,
    pub(super) shot: Choice,
    pub(super) selection: Selection,
    pub(super) simulator: Simulator,
    pub(super) playback: Playback,
    pub(super) display: Display,
    pub(super) tool: &'static Tool,
    /// What the brush paints and the heat map shows.
    pub(super) channel: Channel,
    pub(super) painting: Painting,
    pub(super) handwork: super::tools::Handwork,
    pub(super) directing: super::tools::Directing,
    pub(super) landscaping: super::landscaping::Landscaping,
    /// The inspector's.
    pub(super) tab: super::panels::Tab,
    pub(super) problems: super::problems::Problems,
    pub(super) reactions: super::panels::Reactions,
    pub(super) auto_tune: super::panels::AutoTune,
    pub(super) layering: super::panels::Layering,
    pub(super) tailoring: super::panels::Tailoring,
    pub(super) timeline: super::timeline::Timeline,
    pub(super) review: super::viewport::Review,
    /// What the camera should bring into view, once there is a take.
    pub(super) framing: Option<Framing>,
    pub(super) habits: super::habits::Habits,
    /// The file that every edit is exported to.
    pub(super) exports_on_change: Option<std::path::PathBuf>,
    /// To be performed on the next frame.
    pub(super) asked: Vec<Action>,
    /// Edits too slow for a frame, to be made in order on another thread.
    pub(super) changes: VecDeque<Change>,
    /// To be shown one after another.
    pub(super) reports: VecDeque<Report>,
    /// Outputs that wait for the user to say whether they may replace some files.
    pub(super) obstacles: VecDeque<Obstacle>,
    /// The last thing done that left no other sign, for the status bar.
    pub(super) notice: String,
}

impl State {
    pub(super) fn new(context: &Context, project: OpenProject) -> Self {
        let mut state = Self {
            project,
            shot: Choice::default(),
            selection: Selection::default(),
            simulator: Simulator::new(context),
            playback: Playback::default(),
            display: Display::default(),
            tool: &TOOLS[0],
            channel: Channel::Muscle,
            painting: Painting::default(),
            handwork: Default::default(),
            directing: Default::default(),
            landscaping: Default::default(),
            tab: Default::default(),
            problems: Default::default(),
            reactions: Default::default(),
            auto_tune: Default::default(),
            layering: Default::default(),
            tailoring: Default::default(),
            timeline: Default::default(),
            review: Default::default(),
            framing: None,
            habits: Default::default(),
            exports_on_change: None,
            asked: Vec::new(),
            changes: VecDeque::new(),
            reports: VecDeque::new(),
            obstacles: VecDeque::new(),
            notice: String::new(),
        };
        let opening =
            state.project.opening_clip().and_then(|name| state.document().library.motion(Some(name)).ok());
        state.shot.clip = opening.map(|motion| motion.origin().name.clone());
        state.reconcile();
        state.choose_scenario(state.shot.scenario.clone());
        state.framing = Some(Framing::Rig);
        state
    }

    /// Puts another project in the window. How the user likes to work stays, and so does the chosen take if it is
    /// the same file again.
    pub(super) fn replace_project(&mut self, context: &Context, project: OpenProject) {
        let habits = std::mem::take(&mut self.habits);
        let (reports, painting) = (std::mem::take(&mut self.reports), std::mem::take(&mut self.painting));
        let is_same_file = project.file().is_some() && project.file() == self.project.file();
        let shot = is_same_file.then(|| self.shot.clone());
        let Self { display, tool, channel, .. } = *self;
        *self = Self { display, tool, channel, reports, painting, ..Self::new(context, project) };
        self.habits = habits;
        if let Some(shot) = shot {
            self.shot = shot;
            self.reconcile();
        }
    }

    pub fn document(&self) -> &Document {
        self.project.document()
    }

    /// The take on show.
    pub fn take(&self) -> Option<&Take> {
        self.staged().map(|staged| &staged.take)
    }

    /// The playhead, in seconds.
    pub fn time(&self) -> f32 {
        self.playback.time
    }

    pub(super) fn staged(&self) -> Option<&Arc<Staged>> {
        self.simulator.staged()
    }

    /// The whole take's seconds, simulated or not.
    pub(super) fn duration(&self) -> f32 {
        self.take().map_or(0.0, |take| take.shot.seconds as f32)
    }

    pub(super) fn fps(&self) -> f32 {
        self.take().map_or(USUAL_FPS, |take| take.shot.fps as f32)
    }

    /// The chosen clip.
    pub(super) fn motion(&self) -> Option<&Arc<Motion>> {
        self.document()
            .library
            .motions
            .iter()
            .find(|motion| Some(&motion.origin().name) == self.shot.clip.as_ref())
    }

    /// The profile being edited; `None` is the base values.
    pub(super) fn profile(&self) -> Option<&str> {
        Some(self.shot.profile.as_str()).filter(|name| self.project.tuning().profiles.contains_key(*name))
    }

    pub(super) fn value(&self, body: usize, channel: Channel) -> f32 {
        self.project.tuning().value(self.profile(), self.project.bone_of(body), channel)
    }

    /// The profile that is always on and sets a value over the chosen one, as a chain's does.
    pub(super) fn overruling(&self, body: usize, channel: Channel) -> Option<String> {
        let bone = self.project.bone_of(body);
        tonus_lab::model::profiles::last_word(self.project.tuning(), self.profile(), bone, channel)
            .filter(|name| Some(name.as_str()) != self.profile())
    }

    pub(super) fn shows_heat(&self) -> bool {
        (self.display.heat || self.tool.shows_heat) && self.painted_cloth().is_none()
    }

    /// Where the body on a bone is on the heat map.
    pub(super) fn heat(&self, bone: &str) -> f32 {
        super::viewport::captions::heat_of(self.heat_channel().0, self.painted_value(bone))
    }

    /// Edits the project. All edits with one label while a button is held are one undo step.
    pub(super) fn edit(&mut self, label: &str, change: impl FnOnce(&mut Project)) {
        match self.project.edit(label, |document| change(&mut document.project)) {
            Ok(()) => self.notice.clear(),
            Err(error) => self.refuse("The edit was not made", error),
        }
    }

    pub(super) fn edit_profile(&mut self, label: &str, change: impl FnOnce(&mut Values)) {
        let profile = self.profile().map(str::to_owned);
        self.edit(label, |project| change(values_mut(&mut project.tuning, profile.as_deref())));
    }

    /// Takes a document that was changed on another thread, as one undo step. A clip that was added plays.
    pub(super) fn adopt(&mut self, label: &str, changed: Document) -> Result<(), Error> {
        let earlier = self.document().clone();
        self.painting.stroke = None;
        self.project.end_gesture();
        self.project.edit(label, |document| *document = changed)?;
        self.project.end_gesture();
        let Document { project, library } = self.document().clone();
        let is_added = |motion: &&Arc<Motion>| {
            let file = &motion.origin().file;
            project.clip_files.contains(file) && !earlier.project.clip_files.contains(file)
        };
        if let Some(motion) = library.motions.iter().find(is_added) {
            self.choose_clip(motion);
        }
        Ok(())
    }

    pub(super) fn refuse(&mut self, title: &str, reason: impl ToString) {
        self.reports.push_back(Report::failure(title, reason));
    }

    /// Plays a scenario from its start, with its own clip and profile if it has them.
    pub(super) fn choose_scenario(&mut self, name: String) {
        if let Ok(scenario) = self.document().project.scenario(&name) {
            let motion = scenario.clip.and_then(|clip| self.document().library.motion(Some(&clip)).ok());
            self.shot.clip = motion.map(|motion| motion.origin().name.clone()).or(self.shot.clip.take());
            self.shot.profile = scenario.profile.unwrap_or(self.shot.profile.clone());
        }
        self.reactions.trial = None;
        self.landscaping.leave_scenario();
        (self.shot.scenario, self.playback.time, self.framing) = (name, 0.0, Some(Framing::Shot));
    }

    pub(super) fn choose_clip(&mut self, motion: &Motion) {
        (self.shot.clip, self.playback.time, self.framing) =
            (Some(motion.origin().name.clone()), 0.0, Some(Framing::Clip));
    }

    /// Replaces each choice that an edit or an undo has taken away.
    fn reconcile(&mut self) {
        self.follow_scenario_copy();
        let Document { project, library } = self.project.document();
        let scenarios = project.scenario_names();
        if !scenarios.contains(&self.shot.scenario.as_str()) {
            self.shot.scenario = scenarios.first().copied().unwrap_or_default().to_owned();
        }
        if self.motion().is_none() {
            self.shot.clip = library.opening_motion().map(|motion| motion.origin().name.clone());
        }
        if self.profile().is_none() {
            let fallback = project.tuning.default_profile.as_ref().or(project.tuning.profiles.keys().next());
            self.shot.profile = fallback.map_or(BASE, String::as_str).to_owned();
        }
        self.selection.keep_to(self.project.binding());
        self.reactions.keep_to(self.project.binding());
        self.layering.keep_to(&self.project.tuning().layers);
    }

    fn simulate(&mut self) {
        self.reconcile();
        let request = self.request();
        self.simulator.want(
            self.project.history(),
            request,
            self.reactions.trial.clone(),
            self.playback.time,
        );
    }

    /// What asks for the take on show.
    pub(super) fn request(&self) -> TakeRequest {
        let (scenario, clip) =
            (Some(self.shot.scenario.clone()), self.motion().map(|motion| motion.name().to_owned()));
        let request =
            TakeRequest { scenario, clip, profile: self.profile().map(str::to_owned), ..Default::default() };
        TakeRequest { solo: self.layering.soloed(), place: self.visit().map(|visit| visit.place), ..request }
    }

    /// The framing that was asked for, once the take on show is the one that it was asked for.
    pub(super) fn take_framing(&mut self) -> Option<Framing> {
        self.framing?;
        self.simulate();
        self.framing.take_if(|_| self.simulator.is_current())
    }

    pub(super) fn begin_frame(&mut self, context: &Context) {
        self.simulate();
        self.simulator.receive();
        // A take that is still streaming in plays only as far as it has come.
        let is_starved = self.take().is_some_and(|take| {
            take.duration() < take.shot.seconds && take.duration() < self.playback.time.into()
        });
        if !is_starved {
            self.playback.advance(context.input(|input| input.stable_dt), self.duration());
        }
    }

    pub(super) fn end_frame(&mut self, context: &Context) {
        if !context.input(|input| input.pointer.any_down()) {
            self.project.end_gesture();
        }
        self.simulate();
        let is_moving = self.playback.playing && self.duration() > 0.0;
        if is_moving || !self.asked.is_empty() || !self.changes.is_empty() {
            context.request_repaint();
        }
    }
}

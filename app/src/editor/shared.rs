//! What every panel and tool is given: the project, what is chosen in it, the take on show, and the queues by which
//! they ask for things. What only one of them needs is in that one's own state.

mod actions;
mod change;
mod choice;
mod clip_ranges;
mod clips;
mod display;
mod driving;
mod edits;
mod gesture;
mod heat;
pub(super) mod keys;
mod open_project;
mod playback;
mod selection;
pub mod simulator;

pub use change::{Change, Outcome};
pub use choice::BASE;
pub use display::{Display, Framing, GizmoMode, Lanes, View};
pub use heat::heat_of;
pub use keys::{KeyPlace, input_label};
pub use open_project::{OpenProject, Origin};

use super::Action;
use super::action::ToolInfo;
use super::preferences::Preferences;
use super::tab::{Tab, Workspace};
use super::widgets::Report;
use crate::drawing::Drawable;
use choice::Choice;
use clip_ranges::ClipRanges;
use eframe::egui::Context;
use gesture::Gesture;
use glam::Vec3;
use playback::Playback;
use selection::Selection;
use simulator::{Analysis, Simulator};
use std::collections::BTreeMap;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_core::authoring::Channel;
use tonus_lab::Document;
use tonus_lab::analyse::check::Finding;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::analyse::tune::Axis;
use tonus_lab::deliver::bake::usual_fps;
use tonus_lab::edit::clipboard::CopiedValues;
use tonus_lab::model::profiles::value_through;
use tonus_lab::stage::Recipe;
use tonus_lab::take::Take;
use tonus_render::Camera;

/// The factor between neighbours in the grid of variations: plain to see, and still the same character.
const USUAL_STEP: f32 = 1.5;
/// Frames a second until there is a take to ask.
const USUAL_FPS: f32 = 60.0;
const MOST_FPS: f32 = 2400.0;

/// Told to every panel of the inspector before it is next shown.
pub enum Message {
    /// The panels that get it are new ones.
    ProjectOpened,
    ScenarioChosen,
    /// For the scenario on show.
    MakeStage(Box<Recipe>),
    SweepStage,
}

pub struct Shared {
    pub(super) project: OpenProject,
    pub(super) preferences: Preferences,
    /// The file that every edit is exported to.
    pub(super) exports_on_change: Option<PathBuf>,

    pub(super) chosen: Choice,
    pub(super) selection: Selection,
    /// What the brush paints, the heat map shows and a key sets.
    pub(super) channel: Channel,
    /// Whether keys go to the profile's weight instead.
    pub(super) keys_weight: bool,
    /// Whether an edit to a shape, a mass or a limit goes to the other side too.
    pub(super) mirror: bool,
    pub(super) clipboard: CopiedValues,
    pub(super) tab: Tab,
    /// The tab that each workspace was left on.
    left_on: Vec<Tab>,
    pub(super) tool: &'static ToolInfo,
    /// The tool that is taken up in place of one that the tab does not offer.
    plain_tool: &'static ToolInfo,
    pub(super) gizmo_mode: GizmoMode,
    pub(super) gesture: Gesture,

    pub(super) simulator: Simulator,
    /// Take A. The one that follows the edits is then B.
    pub(super) pinned: Option<Arc<Analysis>>,
    clip_ranges: ClipRanges,
    /// By clip, what the library has found so far.
    pub(super) clip_problems: BTreeMap<String, Vec<Finding>>,
    /// While the keyboard has the character.
    drive: Option<driving::Drive>,
    pub(super) playback: Playback,
    pub(super) display: Display,
    /// Of the grid of variations: across, then down.
    pub(super) variation_axes: [Axis; 2],
    pub(super) camera: Camera,
    /// The point that a following camera was last carried to.
    pub(super) anchor: Vec3,
    /// As it was when this project was last open, from that point. It takes the place of the first framing.
    pub(super) kept_camera: Option<Camera>,
    /// What the camera should bring into view, once there is a take.
    pub(super) framing: Option<Framing>,

    /// To be performed on the next frame.
    pub(super) asked: Vec<Action>,
    pub(super) messages: Vec<Message>,
    /// Edits too slow for a frame, to be made in order on another thread.
    pub(super) changes: VecDeque<Change>,
    /// The tasks that the status bar lists, each with what it is doing.
    pub(super) tasks: Vec<(&'static str, Arc<Progress>)>,
    /// To be shown one after another.
    pub(super) reports: VecDeque<Report>,
    /// The last thing done that left no other sign, for the status bar.
    pub(super) notice: String,
}

impl Shared {
    pub(crate) fn new(
        context: &Context,
        project: OpenProject,
        preferences: Preferences,
        tool: &'static ToolInfo,
    ) -> Self {
        let mut shared = Self {
            project,
            display: Display::from_stored(&preferences.view),
            preferences,
            exports_on_change: None,
            chosen: Choice::default(),
            selection: Selection::default(),
            channel: Channel::Muscle,
            keys_weight: false,
            mirror: false,
            clipboard: CopiedValues::default(),
            tab: Tab::VALUES,
            left_on: Vec::new(),
            tool,
            plain_tool: tool,
            clip_problems: BTreeMap::new(),
            drive: None,
            anchor: Vec3::ZERO,
            kept_camera: None,
            gizmo_mode: GizmoMode::default(),
            gesture: Gesture::default(),
            simulator: Simulator::new(context),
            pinned: None,
            clip_ranges: ClipRanges::default(),
            playback: Playback::default(),
            variation_axes: [Channel::Muscle, Channel::Damping]
                .map(|channel| Axis { channel, step: USUAL_STEP }),
            camera: Camera::default(),
            framing: None,
            asked: Vec::new(),
            messages: vec![Message::ProjectOpened],
            changes: VecDeque::new(),
            tasks: Vec::new(),
            reports: VecDeque::new(),
            notice: String::new(),
        };
        let opening =
            shared.project.opening_clip().and_then(|name| shared.document().library.motion(Some(name)).ok());
        shared.chosen.clip = opening.map(|motion| motion.origin().name.clone());
        shared.reconcile();
        shared.choose_scenario(shared.chosen.scenario.clone());
        shared.return_to_place();
        shared.framing = Some(Framing::Rig);
        shared
    }

    /// Puts another project in the window. How the user likes to work stays, and so does the chosen take if it is
    /// the same file again.
    pub(crate) fn replace_project(&mut self, context: &Context, project: OpenProject) {
        let preferences = Preferences { view: self.display.stored(), ..self.preferences.clone() };
        let old = std::mem::replace(self, Self::new(context, project, preferences, self.plain_tool));
        (self.channel, self.camera, self.reports) = (old.channel, old.camera, old.reports);
        self.display.history = old.display.history;
        if self.project.file().is_some() && self.project.file() == old.project.file() {
            let Choice { scenario, clip, profile, .. } = old.chosen;
            self.chosen = Choice { scenario, clip, profile, ..Choice::default() };
            self.tab = old.tab;
            self.reconcile();
        }
    }

    /// Takes up a tool, and shows the tab that goes with it.
    pub(crate) fn choose_tool(&mut self, tool: &'static ToolInfo) {
        self.end_gesture();
        self.display.sweeps &= tool == self.tool;
        let nearby = tool
            .offered_on
            .iter()
            .find(|tab| tab.workspace == self.tab.workspace)
            .or(tool.offered_on.first());
        (self.tool, self.tab) =
            (tool, tool.tab.or(nearby.copied().filter(|_| !tool.suits(self.tab))).unwrap_or(self.tab));
    }

    pub(crate) fn open_workspace(&mut self, workspace: Workspace) {
        self.tab = self
            .left_on
            .iter()
            .copied()
            .chain(workspace.tabs())
            .find(|tab| tab.workspace == workspace)
            .unwrap_or(self.tab);
        (self.display.start_screen, self.display.problems) = (false, false);
    }

    /// Notes the tab, and puts down a tool that it does not offer.
    fn follow_tab(&mut self) {
        self.left_on.retain(|tab| tab.workspace != self.tab.workspace);
        self.left_on.push(self.tab);
        if !self.tool.suits(self.tab) {
            self.choose_tool(self.plain_tool);
        }
    }

    pub fn document(&self) -> &Document {
        self.project.document()
    }

    /// The take on show.
    pub fn take(&self) -> Option<&Take> {
        self.drawable().map(|drawable| &drawable.take)
    }

    /// The playhead, in seconds.
    pub fn time(&self) -> f32 {
        self.playback.time
    }

    /// The playhead, to a millisecond.
    pub(crate) fn cue_time(&self) -> f32 {
        (self.playback.time.min(self.duration()) * 1000.0).round() / 1000.0
    }

    pub(crate) fn drawable(&self) -> Option<&Arc<Drawable>> {
        self.simulator.drawable()
    }

    /// The whole take's seconds, simulated or not.
    pub(crate) fn duration(&self) -> f32 {
        self.take().map_or(0.0, |take| take.shot.seconds as f32)
    }

    /// Frames in a second of the take. Each is one of its first clip's own.
    pub(crate) fn fps(&self) -> f32 {
        let own = self.take().map(|take| usual_fps(&take.shot) as f32 * take.shot.motion.speed());
        own.filter(|fps| (1.0..=MOST_FPS).contains(fps)).unwrap_or(USUAL_FPS)
    }

    /// The bones of the selected bodies.
    pub(crate) fn selected_bodies(&self) -> Vec<String> {
        self.project.bones_of(self.selection.bodies(self.project.binding()))
    }

    pub(crate) fn value(&self, body: usize, channel: Channel) -> f32 {
        value_through(self.project.tuning(), self.profile(), self.project.bone_of(body), channel)
    }

    /// The profile that is always on and sets a value over the chosen one, as a chain's does.
    pub(crate) fn overruling(&self, body: usize, channel: Channel) -> Option<String> {
        let bone = self.project.bone_of(body);
        tonus_lab::model::profiles::last_word(self.project.tuning(), self.profile(), bone, channel)
            .filter(|name| Some(name.as_str()) != self.profile())
    }

    pub(crate) fn refuse(&mut self, title: &str, reason: impl ToString) {
        self.reports
            .push_back(Report { warnings: vec![reason.to_string()], ..Report::new(title, Vec::new()) });
    }

    fn simulate(&mut self) {
        self.reconcile();
        self.follow_tab();
        if self.is_driving() {
            return;
        }
        let request = self.request();
        self.simulator.want(self.project.history(), request, self.chosen.trial.clone(), self.playback.time);
    }

    /// The framing that was asked for, once the take on show is the one that it was asked for.
    pub(crate) fn take_framing(&mut self) -> Option<Framing> {
        self.framing?;
        self.simulate();
        self.framing.take_if(|_| self.simulator.is_current())
    }

    pub(crate) fn begin_frame(&mut self, context: &Context) {
        if self.drive_on(context.input(|input| input.stable_dt)) {
            return;
        }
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

    pub(crate) fn end_frame(&mut self, context: &Context) {
        self.end_gesture_on_release(context);
        self.tasks.retain(|(_, progress)| !progress.is_cancelled());
        self.simulate();
        let is_moving = self.playback.playing && self.duration() > 0.0;
        if is_moving || !self.asked.is_empty() || !self.messages.is_empty() || !self.changes.is_empty() {
            context.request_repaint();
        }
    }
}

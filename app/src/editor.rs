//! The editor's window. Each frame is derived from [`Shared`] and from each part's own state. A part changes the
//! project only through edits that undo can take back, and reaches another only by an [`Action`] or a [`Message`].

mod action;
mod body_forms;
mod commands;
mod drivers;
mod files;
mod history;
mod job;
mod manual;
mod menu;
mod outliner;
mod palette;
mod panels;
mod preference_file;
mod preferences;
mod problems;
mod review;
mod shared;
mod start;
mod status;
mod tab;
mod theme;
mod timeline;
mod tools;
mod viewport;
mod widgets;
mod window;

pub use preferences::Home;
pub use shared::Shared;

use crate::samples;
use crate::terminal::tell;
use action::Action;
use eframe::egui::{
    CentralPanel, Context, Frame, Panel, Rect, Spinner, Ui, ViewportBuilder, ViewportCommand,
};
use files::{Files, Opening};
use job::Job;
use outliner::Outliner;
use palette::Palette;
use panels::Inspector;
use preference_file::PreferenceFile;
use preferences::{Preferences, SMALLEST_WINDOW};
use problems::Problems;
use shared::{Message, OpenProject};
use start::StartScreen;
use std::path::PathBuf;
use tab::{Tab, Workspace};
use timeline::Timeline;
use tools::Tools;
use viewport::{Graphics, Viewport};

/// Set to ask for paths as typed text, and never with the system's dialog.
const TYPED_PATHS_VARIABLE: &str = "TONUS_TYPED_PATHS";

/// Opens the window on a project, or a rig and clips; with no files, on a sample.
pub fn run(files: Vec<PathBuf>) -> anyhow::Result<()> {
    let home = Home::of_user();
    let preferences = home.as_ref().map(|home| Preferences::read(&home.preferences)).unwrap_or_default();
    let window = ViewportBuilder::default()
        .with_app_id("tonus")
        .with_inner_size(SMALLEST_WINDOW.max(preferences.window.into()))
        .with_maximized(preferences.maximized)
        .with_min_inner_size(SMALLEST_WINDOW);
    let options = eframe::NativeOptions { viewport: window, dithering: false, ..Default::default() };
    let typed_paths = std::env::var_os(TYPED_PATHS_VARIABLE).is_some();
    let create: eframe::AppCreator =
        Box::new(move |creation| Ok(Box::new(Editor::at_home(&creation.egui_ctx, files, typed_paths, home))));
    window::run(options, create).inspect_err(window::show_if_unseen)
}

pub struct Editor {
    /// Until there is a project.
    starting: Option<Job<Start>>,
    shared: Option<Shared>,
    parts: Parts,
    title: String,
    preference_file: PreferenceFile,
    /// Whether the start screen is due, if the user wants it.
    is_plain_start: bool,
}

/// The parts of the window, each with its own state.
#[derive(Default)]
struct Parts {
    files: Files,
    tools: Tools,
    inspector: Inspector,
    outliner: Outliner,
    problems: Problems,
    timeline: Timeline,
    viewport: Viewport,
    start_screen: StartScreen,
    manual: manual::Manual,
    /// While it is open.
    palette: Option<Palette>,
}

/// The first project, and why it is not the one that was asked for.
type Start = Result<(OpenProject, Option<Opening>), tonus_lab::Error>;

impl Editor {
    /// Starts loading `paths`, or the first sample. It remembers nothing, and has no start screen.
    pub fn new(context: &Context, paths: Vec<PathBuf>, typed_paths: bool) -> Self {
        Self::at_home(context, paths, typed_paths, None)
    }

    /// The same, with its preferences and unsaved work kept in `home`.
    pub fn at_home(context: &Context, paths: Vec<PathBuf>, typed_paths: bool, home: Option<Home>) -> Self {
        theme::install(context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let is_plain_start = paths.is_empty() && home.is_some();
        let manual = manual::Manual::new(home.as_ref().map(|home| home.manual.clone()));
        let (preferences, recovery) = home.map(|home| (home.preferences, home.recovery)).unzip();
        let preference_file = PreferenceFile::new(preferences);
        let sample = if is_plain_start && preference_file.written.start_screen {
            samples::SHOWCASE
        } else {
            &samples::ALL[0]
        };
        let starting = Job::spawn(context, move || match (!paths.is_empty()).then(|| Opening::of(paths)) {
            Some(Opening::Done(project)) => Ok((*project, None)),
            trouble => Ok((OpenProject::sample(sample)?, trouble)),
        });
        Self {
            starting: Some(starting),
            shared: None,
            parts: Parts { files: Files::new(context, typed_paths, recovery), manual, ..Parts::default() },
            title: String::new(),
            preference_file,
            is_plain_start,
        }
    }

    /// `None` until the first project has loaded.
    pub fn shared(&self) -> Option<&Shared> {
        self.shared.as_ref()
    }

    pub fn camera(&self) -> tonus_render::Camera {
        self.shared.as_ref().map(|shared| shared.camera).unwrap_or_default()
    }

    /// Whether nothing is being loaded, simulated or recorded.
    pub fn is_settled(&self) -> bool {
        let (Some(shared), Parts { files, problems, outliner, .. }) = (&self.shared, &self.parts) else {
            return false;
        };
        let is_busy = files.recorder.progress().is_some()
            || files.activity(shared).is_some()
            || problems.is_checking()
            || outliner.clips.is_checking(shared);
        !is_busy && shared.tasks.is_empty() && shared.messages.is_empty() && shared.simulator.is_settled()
    }

    fn start(&mut self, context: &Context, frame: &mut eframe::Frame) {
        let Some(started) = self.starting.as_ref().and_then(Job::poll) else { return };
        self.starting = None;
        let (project, trouble) = match job::flatten(started) {
            Ok(start) => start,
            Err(failure) => {
                tell(format_args!("error: {failure}"));
                return context.send_viewport_cmd(ViewportCommand::Close);
            }
        };
        let preferences = self.preference_file.written.clone();
        let shared = self.shared.insert(Shared::new(context, project, preferences, tools::list()[0]));
        shared.display.start_screen = self.is_plain_start && shared.preferences.start_screen;
        commands::preferences::apply(context, &shared.preferences);
        files::add_to_recent(shared);
        self.parts.files.offer_recovery();
        self.parts.files.recorder.gl = frame.gl().cloned();
        if let Some(trouble) = trouble {
            if let Opening::Failed(message) = &trouble {
                tell(format_args!("error: {message}"));
            }
            self.parts.files.take_opening(context, shared, trouble);
        }
        match frame.gl().cloned().map(|gl| Graphics::new(gl, frame)).transpose() {
            Ok(graphics) => self.parts.viewport.graphics = graphics,
            Err(error) => shared.refuse("The viewport cannot be drawn", error),
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.start(&context, frame);
        let Some(shared) = &mut self.shared else {
            CentralPanel::default_margins()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.add(Spinner::new().size(24.0))));
            return;
        };
        self.parts.show(ui, shared);
        self.preference_file.keep(&context, shared);

        let title = format!(
            "{}{} - Tonus",
            shared.project.name(),
            if shared.project.has_unsaved_work() { "*" } else { "" }
        );
        if title != self.title {
            self.title.clone_from(&title);
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    fn clear_color(&self, visuals: &eframe::egui::Visuals) -> [f32; 4] {
        theme::clear_color(visuals)
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Err(error) = self.preference_file.write() {
            tell(format_args!("warning: the preferences were not saved. {error}"));
        }
        self.parts.files.recorder.abandon();
        // The GL objects in these must go while their context lives. Dropping the files also waits for autosave.
        (self.parts.viewport.graphics, self.parts.files) = (None, Files::default());
    }
}

impl Parts {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let context = &ui.ctx().clone();
        self.files.work(context, shared);
        self.manual.work(shared);
        self.problems.receive(context, shared);
        // A report made during this frame waits for the next, so that the Enter that caused it cannot dismiss it.
        let has_report = !shared.reports.is_empty();
        if !has_report && !self.files.is_asking() && self.palette.is_none() {
            shared.listen_to_driver(context);
            shared.asked.extend(Action::pressed(context));
        }
        self.start_screen.make_way(shared);
        commands::perform(context, shared, self);
        self.deliver_messages(context, shared);
        commands::preferences::apply(context, &shared.preferences);
        shared.begin_frame(context);
        if has_report || self.files.is_asking() {
            // Disabling closes tooltips and fields under the dialog; its backdrop does the dimming.
            ui.disable();
            ui.set_opacity(1.0);
        }

        let panes = self.lay_out(ui, shared);
        self.files.record(context, shared, panes.size());
        commands::clipboard::listen(context, shared);
        self.inspector.update(context, shared);
        if shared.display.history {
            history::show(context, shared, panes);
        }
        if has_report {
            shared.reports.pop_front_if(|report| report.show(context));
        } else if self.files.is_asking() {
            self.files.ask(context, shared);
        } else {
            palette::show(context, &mut self.palette, shared, &mut self.files);
        }
        widgets::ring_focus(context);
        if has_report == shared.reports.is_empty() {
            context.request_repaint();
        }
        shared.end_frame(context);
        self.files.keep_draft(shared);
        self.files.keep_exported(context, shared);
    }

    fn deliver_messages(&mut self, context: &Context, shared: &mut Shared) {
        for message in std::mem::take(&mut shared.messages) {
            if matches!(message, Message::ProjectOpened) {
                (self.inspector, self.outliner, self.problems, self.timeline) = Default::default();
                self.tools.reset();
            }
            self.inspector.receive(context, shared, &message);
        }
    }

    /// Shows the docked parts, and gives the room of the viewport's panes.
    fn lay_out(&mut self, ui: &mut Ui, shared: &mut Shared) -> Rect {
        PreferenceFile::keep_panels(
            ui,
            &mut shared.preferences,
            &["inspector", "outliner", "library", "timeline", "fitting timeline"],
        );
        Panel::top("menu").frame(theme::panel(8, 5)).show(ui, |ui| menu::show(ui, shared, &mut self.files));
        Panel::bottom("status")
            .frame(theme::panel(10, 1))
            .show(ui, |ui| status::show(ui, shared, &mut self.files));
        let inspector =
            Panel::right("inspector").frame(theme::panel(0, 0)).default_size(306.0).size_range(290.0..=520.0);
        inspector.show(ui, |ui| match shared.display.start_screen {
            true => self.start_screen.show(ui, shared, &mut self.files),
            false => {
                drivers::show(ui, shared);
                self.inspector.show(ui, shared, &mut self.tools);
            }
        });
        if shared.display.problems || shared.tab == Tab::DELIVER {
            self.problems.show(ui, shared);
        } else {
            self.outliner.show(ui, shared);
        }
        // Fitting needs the picture more than the lanes.
        let is_fitting = shared.tab.workspace == tab::Workspace::Ragdoll && !shared.display.start_screen;
        let (name, usual, least) =
            if is_fitting { ("fitting timeline", 132.0, 132.0) } else { ("timeline", 236.0, 184.0) };
        let timeline = Panel::bottom(name)
            .frame(theme::panel(8, 6))
            .resizable(true)
            .default_size(usual)
            .size_range(least..=560.0);
        timeline.show(ui, |ui| self.timeline.show(ui, shared));
        let central = CentralPanel::no_frame().frame(Frame::NONE).show(ui, |ui| {
            self.viewport.show(ui, shared, &mut self.tools);
            ui.available_rect_before_wrap()
        });
        central.inner
    }
}

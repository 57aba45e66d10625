//! The editor's window. Each frame is derived from [`State`]: panels read it, and change it only through
//! edits that undo can take back and [`Action`]s.

mod action;
mod commands;
mod dialog;
mod files;
mod habits;
mod job;
mod keymap;
mod keys;
mod landscaping;
mod menu;
mod open_project;
mod panels;
mod playback;
mod problems;
mod recorder;
mod selection;
mod simulator;
mod state;
mod theme;
mod timeline;
mod tools;
mod viewport;
mod widgets;
mod window;

pub use habits::Home;
pub use state::State;

use crate::cli::Failure;
use action::Action;
use dialog::Report;
use eframe::egui::{CentralPanel, Context, Frame, Panel, Spinner, Ui, ViewportBuilder, ViewportCommand};
use files::{Files, Opening};
use habits::{Memory, Preferences, SMALLEST_WINDOW, history, palette, start};
use job::Job;
use open_project::OpenProject;
use std::path::PathBuf;
use viewport::{Graphics, Viewport};

/// Set to ask for paths as typed text, and never with the system's dialog.
const TYPED_PATHS_VARIABLE: &str = "TONUS_TYPED_PATHS";

/// Opens the window on a project, or a rig and clips; with no files, on a sample.
pub fn run(files: Vec<PathBuf>) -> Result<(), Failure> {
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
    window::run(options, create)
}

pub struct Editor {
    /// Until there is a state.
    starting: Option<Job<Start>>,
    state: Option<State>,
    files: Files,
    viewport: Viewport,
    title: String,
    memory: Memory,
    /// Whether the start screen is due, if the user wants it.
    is_plain_start: bool,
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
        let (preferences, recovery) = home.map(|home| (home.preferences, home.recovery)).unzip();
        let starting = Job::spawn(context, move || match (!paths.is_empty()).then(|| Opening::of(paths)) {
            Some(Opening::Done(project)) => Ok((*project, None)),
            trouble => Ok((OpenProject::sample(&crate::samples::ALL[0])?, trouble)),
        });
        let (files, viewport) = (Files::new(context, typed_paths, recovery), Viewport::default());
        let memory = Memory::new(preferences);
        Self {
            starting: Some(starting),
            state: None,
            files,
            viewport,
            title: String::new(),
            memory,
            is_plain_start,
        }
    }

    /// `None` until the first project has loaded.
    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    pub fn camera(&self) -> tonus_render::Camera {
        self.viewport.camera
    }

    /// Whether nothing is being loaded, simulated or recorded.
    pub fn is_settled(&self) -> bool {
        self.files.recorder.progress().is_none()
            && self.files.baking.progress().is_none()
            && self
                .state()
                .is_some_and(|state| !state.problems.is_checking() && state.landscaping.errands.is_empty())
            && self
                .state()
                .is_some_and(|state| state.simulator.is_settled() && self.files.activity(state).is_none())
    }

    fn start(&mut self, context: &Context, frame: &mut eframe::Frame) {
        let Some(started) = self.starting.as_ref().and_then(Job::poll) else { return };
        self.starting = None;
        let (project, trouble) = match started.map_err(Failure::from).and_then(|start| Ok(start?)) {
            Ok(start) => start,
            Err(failure) => {
                crate::cli::tell(format_args!("error: {failure}"));
                return context.send_viewport_cmd(ViewportCommand::Close);
            }
        };
        let state = self.state.insert(State::new(context, project));
        self.memory.recall(state);
        state.habits.shows_start = self.is_plain_start && state.habits.preferences.start_screen;
        files::add_to_recent(state);
        self.files.offer_recovery();
        self.files.recorder.gl = frame.gl().cloned();
        if let Some(trouble) = trouble {
            if let Opening::Failed(message) = &trouble {
                crate::cli::tell(format_args!("error: {message}"));
            }
            self.files.take_opening(context, state, trouble);
        }
        match frame.gl().cloned().map(|gl| Graphics::new(gl, frame)).transpose() {
            Ok(graphics) => self.viewport.graphics = graphics,
            Err(error) => state.reports.push_back(Report::failure("The viewport cannot be drawn", error)),
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.start(&context, frame);
        let Some(state) = &mut self.state else {
            CentralPanel::default_margins()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.add(Spinner::new().size(24.0))));
            return;
        };
        self.files.work(&context, state);
        landscaping::work(&context, state);
        // A report made during this frame waits for the next, so that the Enter that caused it cannot dismiss it.
        let has_report = !state.reports.is_empty();
        if !has_report && !self.files.is_asking() && state.habits.palette.is_none() {
            panels::balance::steering::listen(&context, state);
            state.asked.extend(Action::pressed(&context));
        }
        start::make_way(state);
        commands::perform(&context, state, &mut self.files);
        state.habits.apply(&context);
        state.begin_frame(&context);
        if has_report || self.files.is_asking() {
            // Disabling closes tooltips and fields under the dialog; its backdrop does the dimming.
            ui.disable();
            ui.set_opacity(1.0);
        }

        Memory::keep_panels(ui, &mut state.habits.preferences, &["inspector", "outliner", "timeline"]);
        Panel::top("menu").frame(theme::panel(8, 5)).show(ui, |ui| menu::show(ui, state, &mut self.files));
        Panel::bottom("status")
            .frame(theme::panel(10, 1))
            .show(ui, |ui| panels::status::show(ui, state, &mut self.files));
        let inspector =
            Panel::right("inspector").frame(theme::panel(0, 0)).default_size(306.0).size_range(290.0..=520.0);
        inspector.show(ui, |ui| {
            if state.habits.shows_start {
                start::show(ui, state, &mut self.files)
            } else {
                panels::inspector(ui, state)
            }
        });
        let outliner =
            Panel::left("outliner").frame(theme::panel(8, 6)).default_size(224.0).size_range(190.0..=480.0);
        if state.problems.is_open {
            problems::show(ui, state);
        } else {
            outliner.show(ui, |ui| {
                Memory::keep_panels(ui, &mut state.habits.preferences, &["clips", "profiles"]);
                panels::outliner(ui, state);
            });
        }
        let timeline = Panel::bottom("timeline")
            .frame(theme::panel(8, 6))
            .resizable(true)
            .default_size(222.0)
            .size_range(184.0..=560.0);
        timeline.show(ui, |ui| timeline::show(ui, state));
        let central = CentralPanel::no_frame().frame(Frame::NONE).show(ui, |ui| {
            self.viewport.show(ui, state);
            ui.available_rect_before_wrap()
        });
        let panes = central.inner;
        self.files.recorder.work(&context, state, self.viewport.camera, panes.size());
        panels::clipboard::listen(&context, state);
        panels::table::show(&context, state);
        if state.habits.shows_history {
            history::show(&context, state, panes);
        }

        if has_report {
            state.reports.pop_front_if(|report| report.show(&context));
        } else if self.files.is_asking() {
            self.files.ask(&context, state);
        } else {
            palette::show(&context, state, &mut self.files);
        }
        if has_report == state.reports.is_empty() {
            context.request_repaint();
        }
        state.end_frame(&context);
        self.files.keep_draft(state);
        self.files.keep_exported(&context, state);
        self.memory.keep(&context, state);

        let title = format!(
            "{}{} - Tonus",
            state.project.name(),
            if state.project.has_unsaved_work() { "*" } else { "" }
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
        if let Err(error) = self.memory.write() {
            crate::cli::tell(format_args!("warning: the preferences were not saved. {error}"));
        }
        self.files.recorder.abandon();
        // The GL objects in these must go while their context lives. Dropping the files also waits for autosave.
        (self.viewport.graphics, self.files) = (None, Files::default());
    }
}

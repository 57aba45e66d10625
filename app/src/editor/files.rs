//! Opening, saving, importing and exporting. Nothing here drops work without asking, or blocks the window.

mod autosave;
mod baking;
mod change;
mod chooser;
mod draft;
pub mod encoding;
mod imports;
mod live_export;
mod opening;
mod prompt;
mod stages;
mod watcher;
mod writing;

pub use baking::Product;
pub use change::Change;
pub use opening::Opening;
pub use writing::{Obstacle, Output};

use super::State;
use super::dialog::Report;
use super::job::Job;
use super::open_project::OpenProject;
use super::recorder::Recorder;
use crate::samples::Sample;
use autosave::Autosave;
use change::Changing;
use chooser::{Answer, Chooser, Question, Wanted};
use draft::Orphan;
use eframe::egui::{Context, ViewportCommand};
use encoding::Undecoded;
use opening::Lost;
use prompt::{Leaving, Prompt};
use std::path::{Path, PathBuf};
use tonus_lab::Project;
use tonus_lab::deliver::output::Consent;
use tonus_lab::model::project::EXTENSION;
use watcher::Watcher;

#[derive(Default)]
pub struct Files {
    typed_paths: bool,
    chooser: Option<(Chooser, Purpose)>,
    prompt: Option<Prompt>,
    undecoded: Option<Box<Undecoded>>,
    /// With what the status bar says of it.
    opening: Option<(Job<Opening>, String)>,
    changing: Option<Changing>,
    watcher: Option<Watcher>,
    /// Where this project's tuning last went.
    exported: Option<PathBuf>,
    live: live_export::LiveExport,
    may_close: bool,
    pub recorder: Recorder,
    pub baking: baking::Baking,
    autosave: Option<Autosave>,
    /// To be offered one after another, from the last.
    orphans: Vec<Orphan>,
}

/// What a path is asked for.
enum Purpose {
    Open,
    Locate(Box<Lost>),
    AddClips,
    CopyTuning,
    Heightmap,
    BakeStage,
    Write(Output),
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl Files {
    /// Unsaved work is kept in the `recovery` folder, if there is one.
    pub fn new(context: &Context, typed_paths: bool, recovery: Option<PathBuf>) -> Self {
        Self {
            typed_paths,
            autosave: recovery.map(|folder| Autosave::new(context, folder)),
            ..Self::default()
        }
    }

    /// Asks about the work of editors that ended without saving. It says whether there is any.
    pub fn offer_recovery(&mut self) -> bool {
        self.orphans.extend(self.autosave.iter().flat_map(Autosave::orphans));
        !self.orphans.is_empty()
    }

    /// Has this frame's edits kept against a crash.
    pub fn keep_draft(&mut self, state: &mut State) {
        let autosave = self.autosave.as_mut().filter(|_| !self.may_close);
        if let Some(error) = autosave.and_then(|autosave| autosave.follow(&state.project)) {
            state.notice = format!("Autosave failed, so save your work. {error}");
        }
    }

    /// Whether a question is waiting for the user.
    pub fn is_asking(&self) -> bool {
        self.chooser.is_some() || self.prompt.is_some() || self.undecoded.is_some() || self.baking.is_asking
    }

    /// What is being done in the background.
    pub fn activity(&self, state: &State) -> Option<String> {
        let changing = state.changes.front().map(|change| format!("{}…", change.label));
        self.opening.as_ref().map(|(_, activity)| activity.clone()).or(changing)
    }

    pub fn cancel(&mut self, state: &mut State) {
        (self.opening, self.changing) = (None, None);
        state.changes.clear();
    }

    /// Takes in dropped files, finished work, changes on disk and the window's close button.
    pub fn work(&mut self, context: &Context, state: &mut State) {
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        self.take_drop(context, state, dropped);
        if let Some(opening) = self.opening.as_ref().and_then(|(job, _)| job.poll()) {
            self.opening = None;
            match opening {
                Ok(opening) => self.take_opening(context, state, opening),
                Err(crashed) => state.refuse("The file was not opened", crashed),
            }
        }
        if self.watcher.get_or_insert_with(|| Watcher::new(context)).has_news(&state.document().library) {
            state.changes.push_back(Change::reimport());
        }
        if let Some(undecoded) = change::work(context, state, &mut self.changing) {
            self.undecoded = Some(undecoded);
        }
        if !self.is_asking() {
            self.prompt = self.baking.work(context, state).map(Prompt::Outside);
        }
        if !self.is_asking() {
            let obstacle = state.obstacles.pop_front().map(Prompt::Protected);
            self.prompt = obstacle.or_else(|| self.orphans.pop().map(Prompt::Recover));
        }
        if context.input(|input| input.viewport().close_requested())
            && !self.may_close
            && state.project.has_unsaved_work()
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.quit(context, state);
        }
    }

    /// Shows the question that is waiting, and acts on its answer.
    pub fn ask(&mut self, context: &Context, state: &mut State) {
        if let Some(prompt) = self.prompt.take() {
            return prompt.ask(context, state, self);
        }
        if let Some(undecoded) = self.undecoded.take() {
            self.undecoded = undecoded.ask(context, state, self);
            return;
        }
        if self.baking.is_asking {
            return self.ask_how_to_bake(context, state);
        }
        let Some((mut chooser, purpose)) = self.chooser.take() else { return };
        let Some(answer) = chooser.show(context) else {
            self.chooser = Some((chooser, purpose));
            return;
        };
        // The field would hold the keyboard for one more frame, and swallow a quick shortcut.
        context.memory_mut(|memory| memory.stop_text_input());
        context.request_repaint();
        let (paths, has_warned) = match answer {
            Answer::Chosen(paths) => (paths, true),
            Answer::Typed(path) => (vec![path], false),
            Answer::Cancelled => return,
        };
        let Some(first) = paths.first().cloned() else { return };
        match purpose {
            Purpose::Open => self.open(context, paths),
            Purpose::Locate(lost) => {
                self.start_opening(context, &file_name(&first), move || lost.found_at(&first))
            }
            Purpose::AddClips => state.changes.push_back(Change::add_clips(paths)),
            Purpose::CopyTuning => state.changes.push_back(Change::copy_tuning(first)),
            Purpose::Heightmap => stages::use_heightmap(context, state, &first),
            Purpose::BakeStage => {
                let folder = stages::folder_within(&first, state);
                self.write(context, state, folder, Output::Stage, Consent::Nothing)
            }
            Purpose::Write(output) => self.take_destination(context, state, first, has_warned, output),
        }
    }

    fn choose(&mut self, context: &Context, question: Question, purpose: Purpose) {
        let chooser =
            if self.typed_paths { Chooser::typed(question) } else { Chooser::system(context, question) };
        self.chooser = Some((chooser, purpose));
    }

    pub fn choose_to_open(&mut self, context: &Context, state: &State, is_typed: bool) {
        let hint = "The path of a project (.tonus), or of a rig (glTF, GLB, VRM, FBX or BVH).";
        let extensions = [&[EXTENSION], tonus_formats::EXTENSIONS].concat();
        let question = Question::new(
            "Open a project or a rig",
            hint,
            "Open",
            Wanted::File,
            &extensions,
            state.project.folder(),
        );
        if is_typed {
            self.chooser = Some((Chooser::typed(question), Purpose::Open));
        } else {
            self.choose(context, question, Purpose::Open);
        }
    }

    pub fn choose_clips(&mut self, context: &Context, state: &State, is_folder: bool) {
        let (hint, wanted) = (
            "The path of a file of clips, or of a folder of them.",
            if is_folder { Wanted::Folder } else { Wanted::Files },
        );
        let question = Question::new(
            "Add clips",
            hint,
            "Add",
            wanted,
            tonus_formats::EXTENSIONS,
            state.project.folder(),
        );
        self.choose(context, question, Purpose::AddClips);
    }

    pub fn choose_tuning(&mut self, context: &Context, state: &State) {
        let hint = "The path of the project to copy from. Its bodies are matched to these by role.";
        let question =
            Question::new("Copy a tuning", hint, "Copy", Wanted::File, &[EXTENSION], state.project.folder());
        self.choose(context, question, Purpose::CopyTuning);
    }

    /// Opens a project, or a rig and clips.
    pub fn open(&mut self, context: &Context, paths: Vec<PathBuf>) {
        let name = paths.first().map(|path| file_name(path)).unwrap_or_default();
        self.start_opening(context, &name, move || Opening::of(paths));
    }

    pub fn open_sample(&mut self, context: &Context, sample: Sample) {
        self.start_opening(context, sample.name, move || OpenProject::sample(&sample).into());
    }

    fn start_opening(
        &mut self,
        context: &Context,
        name: &str,
        open: impl FnOnce() -> Opening + Send + 'static,
    ) {
        self.opening = Some((Job::spawn(context, open), format!("Opening {name}…")));
    }

    /// The open project is given up only now, when the next one is known to be good.
    pub fn take_opening(&mut self, context: &Context, state: &mut State, opening: Opening) {
        match opening {
            Opening::Done(project) => self.leave_if_saved(context, state, Leaving::Open(project, None)),
            Opening::Reloaded(project) => self.leave(context, state, Leaving::Open(project, None)),
            Opening::Recovered(project, draft) => {
                self.leave_if_saved(context, state, Leaving::Open(project, Some(draft)))
            }
            Opening::Lost(lost) => self.prompt = Some(Prompt::Locate(lost)),
            Opening::Undecoded(undecoded) => self.undecoded = Some(undecoded),
            Opening::Failed(message) => {
                state.reports.push_back(Report::failure("The file was not opened", message))
            }
        }
    }

    fn take_drop(&mut self, context: &Context, state: &mut State, paths: Vec<PathBuf>) {
        match &paths[..] {
            [] => {}
            _ if paths.iter().any(|path| Project::is_project(path)) => {
                self.open(
                    context,
                    paths.into_iter().filter(|path| Project::is_project(path)).take(1).collect(),
                );
            }
            [file]
                if !file.is_dir()
                    && state.project.is_untouched_sample()
                    && !opening::holds_only_clips(file) =>
            {
                self.open(context, paths)
            }
            [file] if !file.is_dir() => self.prompt = Some(Prompt::Dropped(file.clone())),
            _ => state.changes.push_back(Change::add_clips(paths)),
        }
    }

    pub fn quit(&mut self, context: &Context, state: &mut State) {
        self.leave_if_saved(context, state, Leaving::Quit);
    }

    fn leave_if_saved(&mut self, context: &Context, state: &mut State, leaving: Leaving) {
        if state.project.has_unsaved_work() {
            self.prompt = Some(Prompt::Unsaved(leaving));
        } else {
            self.leave(context, state, leaving);
        }
    }

    fn leave(&mut self, context: &Context, state: &mut State, leaving: Leaving) {
        self.autosave.iter_mut().for_each(Autosave::clear);
        match leaving {
            Leaving::Open(project, draft) => {
                let Self { typed_paths, recorder, mut autosave, .. } = std::mem::take(self);
                autosave.iter_mut().zip(draft).for_each(|(autosave, draft)| autosave.adopt(draft));
                *self = Self { typed_paths, recorder, autosave, ..Self::default() };
                state.replace_project(context, *project);
                state.habits.shows_start = false;
                add_to_recent(state);
            }
            Leaving::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

pub fn add_to_recent(state: &mut State) {
    if let Some(file) = state.project.reopens_from() {
        state.habits.preferences.add_recent(file);
    }
}

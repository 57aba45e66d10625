//! Opening, saving, importing and exporting. Nothing here drops work without asking, or blocks the window.

mod change;
mod chooser;
mod imports;
mod opening;
mod prompt;
mod watcher;

pub use change::Change;
pub use opening::Opening;

use super::State;
use super::dialog::Report;
use super::job::Job;
use super::open_project::OpenProject;
use crate::samples::Sample;
use change::Changing;
use chooser::{Answer, Chooser, Question, Wanted};
use eframe::egui::{Context, ViewportCommand};
use opening::Lost;
use prompt::{Leaving, Prompt};
use std::path::{Path, PathBuf};
use tonus_lab::Project;
use tonus_lab::project::EXTENSION;
use watcher::Watcher;

const TUNING_SUFFIX: &str = "tuning.json";

pub struct Files {
    typed_paths: bool,
    chooser: Option<(Chooser, Purpose)>,
    prompt: Option<Prompt>,
    /// With what the status bar says of it.
    opening: Option<(Job<Opening>, String)>,
    changing: Option<Changing>,
    watcher: Option<Watcher>,
    /// Where this project's tuning last went.
    exported: Option<PathBuf>,
    may_close: bool,
}

/// What a path is asked for.
enum Purpose {
    Open,
    Locate(Box<Lost>),
    AddClips,
    CopyTuning,
    /// And then what the save was holding up.
    Save(Option<Leaving>),
    Export,
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl Files {
    pub fn new(typed_paths: bool) -> Self {
        Self {
            typed_paths,
            chooser: None,
            prompt: None,
            opening: None,
            changing: None,
            watcher: None,
            exported: None,
            may_close: false,
        }
    }

    /// Whether a question is waiting for the user.
    pub fn is_asking(&self) -> bool {
        self.chooser.is_some() || self.prompt.is_some()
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
        change::work(context, state, &mut self.changing);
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
        let (file, suffix, usual) = match purpose {
            Purpose::Open => return self.open(context, paths),
            Purpose::Locate(lost) => {
                return self.start_opening(context, &file_name(&first), move || lost.found_at(&first));
            }
            Purpose::AddClips => return state.changes.push_back(Change::add_clips(paths)),
            Purpose::CopyTuning => return state.changes.push_back(Change::copy_tuning(first)),
            Purpose::Save(_) => {
                (Project::is_project(&first).then_some(&first), EXTENSION, state.project.file())
            }
            Purpose::Export => (first.extension().map(|_| &first), TUNING_SUFFIX, self.exported.as_deref()),
        };
        let file = file.cloned().unwrap_or_else(|| first.with_added_extension(suffix));
        if file.exists() && Some(file.as_path()) != usual && !(has_warned && file == first) {
            self.prompt = Some(Prompt::Replace(file, purpose));
        } else {
            self.write(context, state, &file, purpose);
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

    pub fn choose_export(&mut self, context: &Context, state: &State) {
        let start = self.exported.clone().unwrap_or_else(|| suggestion(&state.project, TUNING_SUFFIX));
        let hint = "Where to write the tuning that a game loads.";
        self.choose(
            context,
            Question::new("Export the tuning", hint, "Write", Wanted::Destination, &["json"], start),
            Purpose::Export,
        );
    }

    pub fn save(&mut self, context: &Context, state: &mut State, is_renamed: bool) {
        self.save_then(context, state, is_renamed, None);
    }

    fn save_then(&mut self, context: &Context, state: &mut State, is_renamed: bool, next: Option<Leaving>) {
        if let Some(file) = state.project.file().filter(|_| !is_renamed).map(Path::to_owned) {
            return self.write(context, state, &file, Purpose::Save(next));
        }
        let (hint, start) = ("Where to save the project.", suggestion(&state.project, EXTENSION));
        let question =
            Question::new("Save the project", hint, "Save", Wanted::Destination, &[EXTENSION], start);
        self.choose(context, question, Purpose::Save(next));
    }

    fn write(&mut self, context: &Context, state: &mut State, file: &Path, purpose: Purpose) {
        if let Purpose::Save(next) = purpose {
            if let Err(error) = state.project.save(file) {
                return state.refuse("The project was not saved", error);
            }
            state.notice = format!("Saved {}", file.display());
            next.into_iter().for_each(|leaving| self.leave(context, state, leaving));
        } else if let Err(error) = state.document().export(file) {
            state.refuse("The tuning was not exported", error);
        } else {
            (state.notice, self.exported) = (format!("Exported {}", file.display()), Some(file.to_owned()));
        }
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
            Opening::Done(project) => self.leave_if_saved(context, state, Leaving::Open(project)),
            Opening::Lost(lost) => self.prompt = Some(Prompt::Locate(lost)),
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
        match leaving {
            Leaving::Open(project) => {
                *self = Self::new(self.typed_paths);
                state.replace_project(context, *project);
            }
            Leaving::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

/// A file beside the project, named after it.
fn suggestion(project: &OpenProject, suffix: &str) -> PathBuf {
    project.folder().join(project.name()).with_added_extension(suffix)
}

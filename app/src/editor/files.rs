//! Opening, saving, importing and exporting. Nothing here drops work without asking, or blocks the window.

mod autosave;
mod bake_form;
mod baking;
mod bringing;
mod change;
mod chooser;
mod draft;
pub mod encoding;
mod imports;
mod live_export;
mod opening;
mod output;
mod paths;
mod prompt;
mod recorder;
mod stages;
mod watcher;
mod writing;

pub use bringing::Bring;
pub use chooser::Wanted;
pub use opening::Opening;
pub use output::{Output, Product};
pub use paths::Purpose;

use super::Shared;
use super::job::Job;
use super::shared::{Change, OpenProject};
use crate::samples::Sample;
use autosave::Autosave;
use change::Changing;
use chooser::Chooser;
use draft::Orphan;
use eframe::egui::{Context, Vec2, ViewportCommand};
use encoding::Undecoded;
use opening::Reopen;
use output::{Conflicts, Leaving};
use prompt::Prompt;
use recorder::Recorder;
use std::path::{Path, PathBuf};
use tonus_lab::Project;
use watcher::Watcher;

#[derive(Default)]
pub struct Files {
    typed_paths: bool,
    chooser: Option<(Chooser, Purpose)>,
    prompt: Option<Prompt>,
    undecoded: Option<(Undecoded, Retry)>,
    conflicts: Conflicts,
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
    stage_bake: stages::Bake,
    autosave: Option<Autosave>,
    /// To be offered one after another, from the last.
    orphans: Vec<Orphan>,
}

/// What is tried again once the user has named an encoding.
enum Retry {
    Opening(Box<Reopen>),
    Change(Change),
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
    pub fn keep_draft(&mut self, shared: &mut Shared) {
        let autosave = self.autosave.as_mut().filter(|_| !self.may_close);
        if let Some(error) = autosave.and_then(|autosave| autosave.follow(&shared.project)) {
            shared.notice = format!("Autosave failed, so save your work. {error}");
        }
    }

    /// Whether a question is waiting for the user.
    pub fn is_asking(&self) -> bool {
        self.chooser.is_some() || self.prompt.is_some() || self.undecoded.is_some() || self.baking.is_asking
    }

    /// What is being done in the background.
    pub fn activity(&self, shared: &Shared) -> Option<String> {
        let changing = shared.changes.front().map(|change| format!("{}…", change.label));
        self.opening.as_ref().map(|(_, activity)| activity.clone()).or(changing)
    }

    pub fn cancel(&mut self, shared: &mut Shared) {
        (self.opening, self.changing) = (None, None);
        shared.changes.clear();
    }

    /// Takes in dropped files, finished work, changes on disk and the window's close button.
    pub fn work(&mut self, context: &Context, shared: &mut Shared) {
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        self.take_drop(context, shared, dropped);
        if let Some(opening) = self.opening.as_ref().and_then(|(job, _)| job.poll()) {
            self.opening = None;
            match opening {
                Ok(opening) => self.take_opening(context, shared, opening),
                Err(crashed) => shared.refuse("The file was not opened", crashed),
            }
        }
        if self.watcher.get_or_insert_with(|| Watcher::new(context)).has_news(&shared.project) {
            shared.changes.push_back(Change::reload("Reimport", "A source file changed, and was reloaded"));
        }
        if let Some((undecoded, change)) = change::work(context, shared, &mut self.changing) {
            self.undecoded = Some((undecoded, Retry::Change(change)));
        }
        self.finish_stage_bake(context, shared);
        if !self.is_asking() {
            self.prompt = self.baking.work(context, shared, &mut self.conflicts).map(Prompt::Outside);
        }
        if !self.is_asking() {
            let conflict = self.conflicts.0.pop_front().map(Prompt::Protected);
            self.prompt = conflict.or_else(|| self.orphans.pop().map(Prompt::Recover));
        }
        if context.input(|input| input.viewport().close_requested())
            && !self.may_close
            && shared.project.has_unsaved_work()
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.quit(context, shared);
        }
    }

    /// Shows the question that is waiting, and acts on its answer.
    pub fn ask(&mut self, context: &Context, shared: &mut Shared) {
        if let Some(prompt) = self.prompt.take() {
            return prompt.ask(context, shared, self);
        }
        if self.undecoded.is_some() {
            return self.ask_for_encoding(context, shared);
        }
        if self.baking.is_asking {
            return self.ask_how_to_bake(context, shared);
        }
        self.ask_for_path(context, shared);
    }

    fn ask_for_encoding(&mut self, context: &Context, shared: &mut Shared) {
        let Some(answer) = self.undecoded.as_mut().and_then(|(undecoded, _)| undecoded.ask(context)) else {
            return;
        };
        context.request_repaint();
        let Some(((Undecoded { files, .. }, retry), encoding)) = self.undecoded.take().zip(answer) else {
            return;
        };
        match retry {
            Retry::Opening(open) => {
                self.start_opening(context, &file_name(&files[0]), move || open(&files[0], encoding))
            }
            Retry::Change(change) => shared.changes.push_back(change.reading(files, encoding)),
        }
    }

    /// Does this frame's share of a recording, of a viewport of this size in points.
    pub fn record(&mut self, context: &Context, shared: &mut Shared, size: Vec2) {
        self.recorder.work(context, shared, &mut self.conflicts, size);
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
    pub fn take_opening(&mut self, context: &Context, shared: &mut Shared, opening: Opening) {
        match opening {
            Opening::Done(project) => self.leave_if_saved(context, shared, Leaving::Open(project, None)),
            Opening::Dropped(file) => self.prompt = Some(Prompt::Dropped(file)),
            Opening::Model(file) => self.prompt = Some(Prompt::Model(file)),
            Opening::Reloaded(project) => self.leave(context, shared, Leaving::Open(project, None)),
            Opening::Recovered(project, draft) => {
                self.leave_if_saved(context, shared, Leaving::Open(project, Some(draft)))
            }
            Opening::Lost(lost) => self.prompt = Some(Prompt::Locate(lost)),
            Opening::Undecoded(undecoded, open) => self.undecoded = Some((undecoded, Retry::Opening(open))),
            Opening::Failed(message) => shared.refuse("The file was not opened", message),
        }
    }

    fn take_drop(&mut self, context: &Context, shared: &mut Shared, paths: Vec<PathBuf>) {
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
                    && shared.project.is_untouched_sample()
                    && !opening::holds_only_clips(file) =>
            {
                self.open(context, paths)
            }
            [file] if !file.is_dir() => {
                let file = file.clone();
                self.start_opening(context, &file_name(&file), move || Opening::dropped(file));
            }
            _ => shared.changes.push_back(Change::add_clips(paths)),
        }
    }

    pub fn quit(&mut self, context: &Context, shared: &mut Shared) {
        self.leave_if_saved(context, shared, Leaving::Quit);
    }

    fn leave_if_saved(&mut self, context: &Context, shared: &mut Shared, leaving: Leaving) {
        if shared.project.has_unsaved_work() {
            self.prompt = Some(Prompt::Unsaved(leaving));
        } else {
            self.leave(context, shared, leaving);
        }
    }

    fn leave(&mut self, context: &Context, shared: &mut Shared, leaving: Leaving) {
        self.autosave.iter_mut().for_each(Autosave::clear);
        match leaving {
            Leaving::Open(project, draft) => {
                let Self { typed_paths, recorder, mut autosave, .. } = std::mem::take(self);
                autosave.iter_mut().zip(draft).for_each(|(autosave, draft)| autosave.adopt(draft));
                *self = Self { typed_paths, recorder, autosave, ..Self::default() };
                shared.replace_project(context, *project);
                add_to_recent(shared);
            }
            Leaving::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

pub fn add_to_recent(shared: &mut Shared) {
    if let Some(file) = shared.project.reopens_from() {
        shared.preferences.add_recent(file);
    }
}

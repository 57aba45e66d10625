//! Saving, exporting and recording: where to, and what may be replaced.

use super::chooser::{Question, Wanted};
use super::prompt::{Leaving, Prompt};
use super::{Files, Purpose, add_to_recent};
use crate::editor::State;
use crate::editor::open_project::OpenProject;
use crate::film::Reel;
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use tonus_lab::project::EXTENSION;

const TUNING_SUFFIX: &str = "tuning.json";

/// What is to be written.
pub enum Output {
    /// And then what the save was holding up.
    Project(Option<Leaving>),
    Tuning,
    Gif,
    Frames,
    Product(super::Product),
}

impl Output {
    /// The name that was given, with the ending that it needs.
    fn complete(&self, given: &Path) -> PathBuf {
        let suffix = match self {
            Self::Project(_) => EXTENSION,
            Self::Tuning => TUNING_SUFFIX,
            Self::Gif => "gif",
            Self::Frames => "png",
            Self::Product(product) => {
                let given = given.extension().unwrap_or_default();
                let allowed = product.extensions();
                allowed.iter().find(|ending| given.eq_ignore_ascii_case(ending)).unwrap_or(&allowed[0])
            }
        };
        let is_right =
            |ending: &std::ffi::OsStr| matches!(self, Self::Tuning) || ending.eq_ignore_ascii_case(suffix);
        if given.extension().is_some_and(is_right) {
            given.to_owned()
        } else {
            given.with_added_extension(suffix)
        }
    }

    /// The first file that writing under this name makes.
    pub fn first_file(&self, name: &Path) -> PathBuf {
        if matches!(self, Self::Frames) { Reel::Frames(name.to_owned()).file(0) } else { name.to_owned() }
    }
}

impl Files {
    pub fn choose_export(&mut self, context: &Context, state: &State) {
        self.live.awaits_file = false;
        let start = self.exported.clone().unwrap_or_else(|| suggestion(&state.project, TUNING_SUFFIX));
        let hint = "Where to write the tuning that a game loads.";
        let question =
            Question::new("Export the tuning", hint, "Write", Wanted::Destination, &["json"], start);
        self.choose(context, question, Purpose::Write(Output::Tuning));
    }

    pub fn choose_recording(&mut self, context: &Context, state: &State, is_gif: bool) {
        let (title, hint, ending, output) = if is_gif {
            (
                "Record a GIF",
                "Where to write the whole take, at the speed that it is playing.",
                "gif",
                Output::Gif,
            )
        } else {
            let hint = "The frames are numbered after this name: shot.png gives shot_0000.png and onward.";
            ("Record PNG frames", hint, "png", Output::Frames)
        };
        let start = suggestion(&state.project, ending);
        let question = Question::new(title, hint, "Record", Wanted::Destination, &[ending], start);
        self.choose(context, question, Purpose::Write(output));
    }

    pub fn save(&mut self, context: &Context, state: &mut State, is_renamed: bool) {
        self.save_then(context, state, is_renamed, None);
    }

    pub(super) fn save_then(
        &mut self,
        context: &Context,
        state: &mut State,
        is_renamed: bool,
        next: Option<Leaving>,
    ) {
        if let Some(file) = state.project.file().filter(|_| !is_renamed).map(Path::to_owned) {
            return self.write(context, state, file, Output::Project(next));
        }
        let (hint, start) = ("Where to save the project.", suggestion(&state.project, EXTENSION));
        let question =
            Question::new("Save the project", hint, "Save", Wanted::Destination, &[EXTENSION], start);
        self.choose(context, question, Purpose::Write(Output::Project(next)));
    }

    /// Writes where the user has said, asking first if that replaces a file and no system dialog `has_warned`.
    pub(super) fn take_destination(
        &mut self,
        context: &Context,
        state: &mut State,
        given: PathBuf,
        has_warned: bool,
        output: Output,
    ) {
        let name = output.complete(&given);
        let file = output.first_file(&name);
        let usual = match output {
            Output::Project(_) => state.project.file(),
            Output::Tuning => self.exported.as_deref(),
            Output::Gif | Output::Frames | Output::Product(_) => None,
        };
        // Writing reports a refusal, and it would be misleading to ask first.
        let is_refused =
            || !matches!(output, Output::Project(_)) && state.document().refuse_overwriting(&file).is_err();
        if file.exists() && Some(file.as_path()) != usual && !(has_warned && file == given) && !is_refused() {
            self.prompt = Some(Prompt::Replace(name, output));
        } else {
            self.write(context, state, name, output);
        }
    }

    pub(super) fn write(&mut self, context: &Context, state: &mut State, file: PathBuf, output: Output) {
        match output {
            Output::Project(next) if state.project.would_lose_changes_in(&file) => {
                self.prompt = Some(Prompt::ChangedOnDisk(file, next));
            }
            Output::Project(next) => self.write_project(context, state, &file, next),
            Output::Tuning => match state.document().export(&file) {
                Ok(()) => {
                    state.notice = match state.document().export_handoff(&file) {
                        Ok(page) => format!("Exported {}, with {}", file.display(), super::file_name(&page)),
                        Err(error) => format!("Exported {}. {error}", file.display()),
                    };
                    if std::mem::take(&mut self.live.awaits_file) {
                        state.exports_on_change = Some(file.clone());
                    }
                    self.exported = Some(file);
                }
                Err(error) => state.refuse("The tuning was not exported", error),
            },
            Output::Product(product) => self.baking.start(context, state, file, product),
            Output::Gif => self.recorder.ask(Reel::Gif(file)),
            Output::Frames => self.recorder.ask(Reel::Frames(file)),
        }
    }

    pub(super) fn write_project(
        &mut self,
        context: &Context,
        state: &mut State,
        file: &Path,
        next: Option<Leaving>,
    ) {
        if let Err(error) = state.project.save(file) {
            return state.refuse("The project was not saved", error);
        }
        state.notice = format!("Saved {}", file.display());
        add_to_recent(state);
        next.into_iter().for_each(|leaving| self.leave(context, state, leaving));
    }
}

/// A file beside the project, named after it.
pub(super) fn suggestion(project: &OpenProject, suffix: &str) -> PathBuf {
    project.folder().join(project.name()).with_added_extension(suffix)
}

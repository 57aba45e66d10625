//! Saving, exporting and recording: where to, and what may be replaced.

use super::chooser::{Question, Wanted};
use super::prompt::{Leaving, Prompt};
use super::{Files, Purpose, add_to_recent};
use crate::editor::State;
use crate::editor::open_project::OpenProject;
use crate::film::{GIF, Reel};
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use tonus_lab::Error;
use tonus_lab::deliver::bake;
use tonus_lab::deliver::export::TUNING;
use tonus_lab::deliver::output::picture::PICTURE;
use tonus_lab::deliver::output::{Consent, Kind, Outputs};
use tonus_lab::model::error::Protected;
use tonus_lab::model::project::EXTENSION;

const TUNING_SUFFIX: &str = "tuning.json";

/// What is to be written.
pub enum Output {
    /// And then what the save was holding up.
    Project(Option<Leaving>),
    Tuning,
    Gif,
    Frames,
    Product(super::Product),
    Stage,
}

/// Files that an output replaces only if the user confirms it.
pub struct Obstacle {
    pub(super) files: Vec<Protected>,
    /// The name that the output was given.
    pub(super) name: PathBuf,
    pub(super) output: Output,
}

impl State {
    /// Says why an output was not written, or asks about the files that are in its way.
    pub(in crate::editor) fn refuse_output(
        &mut self,
        title: &str,
        error: Error,
        name: PathBuf,
        output: Output,
    ) {
        match error {
            Error::Protected(files) => self.obstacles.push_back(Obstacle { files, name, output }),
            other => self.refuse(title, other),
        }
    }
}

/// An error without the remedy that only the command line has.
pub(super) fn explain(error: &Error) -> String {
    match error {
        Error::Protected(files) => format!("{}, so it is left as it is", Protected::describe(files)),
        other => other.to_string(),
    }
}

impl Output {
    /// The name that was given, with the ending that it needs.
    fn complete(&self, given: &Path) -> PathBuf {
        let suffix = match self {
            Self::Project(_) => EXTENSION,
            Self::Tuning => TUNING_SUFFIX,
            Self::Gif => "gif",
            Self::Frames => "png",
            Self::Stage => return given.to_owned(),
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

    /// Of its first file, unless that is a project or a folder.
    fn kind(&self) -> Option<&'static Kind> {
        match self {
            Self::Project(_) | Self::Stage => None,
            Self::Tuning => Some(&TUNING),
            Self::Gif => Some(&GIF),
            Self::Frames => Some(&PICTURE),
            Self::Product(super::Product::Bake(bake::Format::Bvh)) => Some(&bake::BVH),
            Self::Product(super::Product::Bake(_)) => Some(&bake::GLB),
            Self::Product(super::Product::Ragdoll) => Some(&bake::RAGDOLL),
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
            return self.write(context, state, file, Output::Project(next), Consent::Nothing);
        }
        let (hint, start) = ("Where to save the project.", suggestion(&state.project, EXTENSION));
        let question =
            Question::new("Save the project", hint, "Save", Wanted::Destination, &[EXTENSION], start);
        self.choose(context, question, Purpose::Write(Output::Project(next)));
    }

    /// Asks anew where an output should go.
    pub(super) fn choose_again(&mut self, context: &Context, state: &mut State, output: Output) {
        match output {
            Output::Project(next) => self.save_then(context, state, true, next),
            Output::Tuning => {
                let awaits_file = self.live.awaits_file;
                self.choose_export(context, state);
                self.live.awaits_file = awaits_file;
            }
            Output::Gif => self.choose_recording(context, state, true),
            Output::Frames => self.choose_recording(context, state, false),
            Output::Product(product) => self.choose_product(context, state, product),
            Output::Stage => self.choose_stage_folder(context, state),
        }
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
        let is_usual = match output {
            Output::Project(_) => state.project.is_kept_in(&file),
            Output::Tuning => self.exported.as_ref() == Some(&file),
            _ => false,
        };
        // Writing then asks a graver question, or reports why it cannot be done.
        let is_refused = || {
            let first = output.kind().map(|kind| (&file, kind));
            Outputs::new(state.document(), &Consent::Nothing).plan(first).is_err()
        };
        let is_expected = is_usual || (has_warned && file == given);
        if file.exists() && !is_expected && !is_refused() {
            self.prompt = Some(Prompt::Replace(name, output));
        } else {
            self.write(context, state, name, output, Consent::Nothing);
        }
    }

    pub(super) fn write(
        &mut self,
        context: &Context,
        state: &mut State,
        file: PathBuf,
        output: Output,
        consent: Consent,
    ) {
        match output {
            Output::Project(next) => match state.project.save(&file, &consent) {
                Ok(()) => {
                    state.notice = format!("Saved {}", file.display());
                    add_to_recent(state);
                    next.into_iter().for_each(|leaving| self.leave(context, state, leaving));
                }
                Err(Error::Changed { .. }) => self.prompt = Some(Prompt::ChangedOnDisk(file, next)),
                Err(error) => {
                    state.refuse_output("The project was not saved", error, file, Output::Project(next))
                }
            },
            Output::Tuning => match state.document().export(&file, &consent) {
                Ok(exported) => {
                    state.notice = match exported.page {
                        Ok(page) => format!("Exported {}, with {}", file.display(), super::file_name(&page)),
                        Err(error) => format!("Exported {}. {}", file.display(), explain(&error)),
                    };
                    if std::mem::take(&mut self.live.awaits_file) {
                        state.exports_on_change = Some(file.clone());
                    }
                    self.exported = Some(file);
                }
                Err(error) => state.refuse_output("The tuning was not exported", error, file, output),
            },
            Output::Product(product) => self.baking.start(context, state, file, product, consent),
            Output::Gif => self.recorder.ask(Reel::Gif(file), consent),
            Output::Frames => self.recorder.ask(Reel::Frames(file), consent),
            Output::Stage => state.bake_stage(context, file, consent),
        }
    }
}

/// A file beside the project, named after it.
pub(super) fn suggestion(project: &OpenProject, suffix: &str) -> PathBuf {
    project.folder().join(project.name()).with_added_extension(suffix)
}

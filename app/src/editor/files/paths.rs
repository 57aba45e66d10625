//! Asking for a path: what is asked for each purpose, and what is done with the answer.

use super::chooser::{Answer, Chooser, Question, Wanted};
use super::opening::Lost;
use super::output::{Output, Product, TUNING_SUFFIX};
use super::{Bring, Files, file_name, stages};
use crate::editor::Shared;
use crate::editor::shared::{Change, OpenProject};
use eframe::egui::Context;
use tonus_lab::deliver::output::Consent;
use tonus_lab::model::project::EXTENSION;

/// What a path is asked for.
pub enum Purpose {
    Open {
        is_typed: bool,
    },
    Locate(Box<Lost>),
    AddClips(Wanted),
    Bring(Bring),
    /// A level, a model or another character that is missing.
    Replace(std::path::PathBuf),
    CopyTuning,
    Roles,
    Heightmap,
    Write(Output),
}

impl Files {
    pub fn choose(&mut self, context: &Context, shared: &Shared, purpose: Purpose) {
        let question = self.question(&shared.project, &purpose);
        let is_typed = self.typed_paths || matches!(purpose, Purpose::Open { is_typed: true });
        let chooser = if is_typed { Chooser::typed(question) } else { Chooser::system(context, question) };
        self.chooser = Some((chooser, purpose));
    }

    pub fn choose_output(&mut self, context: &Context, shared: &Shared, output: Output) {
        self.choose(context, shared, Purpose::Write(output));
    }

    fn question(&self, project: &OpenProject, purpose: &Purpose) -> Question {
        let (folder, rigs) = (project.folder(), tonus_formats::EXTENSIONS);
        match purpose {
            Purpose::Open { .. } => {
                let hint = "The path of a project (.tonus), or of a rig (glTF, GLB, VRM, FBX or BVH).";
                let extensions = [&[EXTENSION], rigs].concat();
                Question::new("Open a project or a rig", hint, "Open", Wanted::File, &extensions, folder)
            }
            Purpose::Locate(lost) => {
                let start = lost.file.parent().map(Into::into).unwrap_or_default();
                Question::new(&lost.question(), "The path that it has now.", "Use", Wanted::File, rigs, start)
            }
            Purpose::AddClips(wanted) => {
                let hint = "The path of a file of clips, or of a folder of them.";
                Question::new("Add clips", hint, "Add", *wanted, rigs, folder)
            }
            Purpose::Bring(bring) => bring.question(folder),
            Purpose::Replace(lost) => {
                let (title, extensions) =
                    (format!("Where is {}?", file_name(lost)), [&[EXTENSION], rigs].concat());
                Question::new(&title, "The path that it has now.", "Use", Wanted::File, &extensions, folder)
            }
            Purpose::CopyTuning => {
                let hint = "The path of the project to copy from. Its bodies are matched to these by role.";
                Question::new("Copy a tuning", hint, "Copy", Wanted::File, &[EXTENSION], folder)
            }
            Purpose::Roles => {
                let hint = "The path of a mapping that was saved from the same skeleton.";
                Question::new("Load roles", hint, "Load", Wanted::File, &["json"], folder)
            }
            Purpose::Heightmap => {
                let hint =
                    "The path of a 16-bit grey PNG. It is stretched over the stage, with white the highest.";
                Question::new("Use a heightmap", hint, "Use", Wanted::File, &["png"], folder)
            }
            Purpose::Write(output) => self.destination(project, output),
        }
    }

    fn destination(&self, project: &OpenProject, output: &Output) -> Question {
        let beside = |suffix: &str| project.folder().join(project.name()).with_added_extension(suffix);
        let ask = |title, hint, verb, start| {
            Question::new(title, hint, verb, Wanted::Destination, output.extensions(), start)
        };
        match output {
            Output::Project(_) => {
                ask("Save the project", "Where to save the project.", "Save", beside(EXTENSION))
            }
            Output::Tuning { .. } => {
                let start = self.exported.clone().unwrap_or_else(|| beside(TUNING_SUFFIX));
                ask(
                    "Export the tuning",
                    "Where to write the tuning that a game loads. A Godot project gets the add-on too.",
                    "Write",
                    start,
                )
            }
            Output::Roles => {
                let hint = "Where to save the mapping of bones to roles.";
                ask("Save the roles", hint, "Save", beside(tonus_lab::model::role_map::SUFFIX))
            }
            Output::Gif => {
                let hint = "Where to write the whole take, at the speed that it is playing.";
                ask("Record a GIF", hint, "Record", beside("gif"))
            }
            Output::Frames => {
                let hint =
                    "The frames are numbered after this name: shot.png gives shot_0000.png and onward.";
                ask("Record PNG frames", hint, "Record", beside("png"))
            }
            Output::Product(Product::Ragdoll) => {
                let hint = "Where to write the rig with its bodies, shapes and joints.";
                ask("Export the ragdoll", hint, "Write", beside("ragdoll.glb"))
            }
            Output::Product(_) => {
                let start = beside(&format!("baked.{}", output.extensions()[0]));
                ask("Write the bake", "Where to write the baked motion.", "Write", start)
            }
            Output::Stage => {
                let hint = "The tiles, the heightmap and the map go into a new folder within this one, named after the scenario.";
                Question::new("Bake the stage", hint, "Bake", Wanted::Folder, &[], project.folder())
            }
        }
    }

    /// Shows the chooser, if there is one, and acts on its answer.
    pub(super) fn ask_for_path(&mut self, context: &Context, shared: &mut Shared) {
        let Some(answer) = self.chooser.as_mut().and_then(|(chooser, _)| chooser.show(context)) else {
            return;
        };
        let Some((_, purpose)) = self.chooser.take() else { return };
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
            Purpose::Open { .. } => self.open(context, paths),
            Purpose::Locate(lost) => {
                self.start_opening(context, &file_name(&first), move || lost.found_at(&first))
            }
            Purpose::AddClips(_) => shared.changes.push_back(Change::add_clips(paths)),
            Purpose::Bring(bring) => bring.start(shared, &first),
            Purpose::Replace(lost) => shared.changes.push_back(Change::locate(lost, &first)),
            Purpose::CopyTuning => shared.changes.push_back(Change::copy_tuning(first)),
            Purpose::Roles => shared.changes.push_back(Change::load_roles(shared.roles_of(), first)),
            Purpose::Heightmap => stages::use_heightmap(shared, &first),
            Purpose::Write(Output::Stage) => {
                self.bake_stage(context, shared, stages::folder_within(&first, shared), Consent::Nothing)
            }
            Purpose::Write(output) => self.take_destination(context, shared, first, has_warned, output),
        }
    }
}

//! Saving, exporting and recording: where to, and what may be replaced.

use super::output::{Leaving, Order, Output, explain};
use super::prompt::Prompt;
use super::{Files, add_to_recent};
use crate::editor::Shared;
use crate::film::Destination;
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use tonus_lab::Error;
use tonus_lab::deliver::add_on;
use tonus_lab::deliver::output::{Consent, Outputs};

impl Files {
    /// Saves to the project's own file, or asks for one. `next` is what the save holds up.
    pub fn save(&mut self, context: &Context, shared: &mut Shared, next: Option<Leaving>) {
        match shared.project.file().map(Path::to_owned) {
            Some(file) => self.write(context, shared, file, Output::Project(next), Consent::Nothing),
            None => self.choose_output(context, shared, Output::Project(next)),
        }
    }

    /// Writes where the user has said, asking first if that replaces a file and no system dialog `has_warned`.
    pub(super) fn take_destination(
        &mut self,
        context: &Context,
        shared: &mut Shared,
        given: PathBuf,
        has_warned: bool,
        output: Output,
    ) {
        let name = output.complete(&given);
        let file = output.first_file(&name);
        let is_usual = match output {
            Output::Project(_) => shared.project.is_kept_in(&file),
            Output::Tuning { .. } => self.exported.as_ref() == Some(&file),
            _ => false,
        };
        // Writing then asks a graver question, or reports why it cannot be done.
        let is_refused = || {
            let first = output.kind().map(|kind| (&file, kind));
            Outputs::new(shared.document(), &Consent::Nothing).plan(first).is_err()
        };
        let is_expected = is_usual || (has_warned && file == given);
        if file.exists() && !is_expected && !is_refused() {
            self.prompt = Some(Prompt::Replace(name, output));
        } else {
            self.write(context, shared, name, output, Consent::Nothing);
        }
    }

    pub(super) fn write(
        &mut self,
        context: &Context,
        shared: &mut Shared,
        file: PathBuf,
        output: Output,
        consent: Consent,
    ) {
        match output {
            Output::Project(next) => match shared.project.save(&file, &consent) {
                Ok(()) => {
                    shared.notice = format!("Saved {}", file.display());
                    add_to_recent(shared);
                    next.into_iter().for_each(|leaving| self.leave(context, shared, leaving));
                }
                Err(Error::Changed { .. }) => self.prompt = Some(Prompt::ChangedOnDisk(file, next)),
                Err(error) => self.conflicts.refuse(
                    shared,
                    "The project was not saved",
                    error,
                    file,
                    Output::Project(next),
                ),
            },
            Output::Tuning { is_live } => match shared.document().export(&file, &consent) {
                Ok(exported) => {
                    shared.notice = match exported.page {
                        Ok(page) => format!("Exported {}, with {}", file.display(), super::file_name(&page)),
                        Err(error) => format!("Exported {}. {}", file.display(), explain(&error)),
                    };
                    if shared.document().project.engine.is_none()
                        && tonus_lab::model::engine::Engine::around(&file).is_none()
                    {
                        shared.notice += ". For a page in your engine's terms, choose the engine in Deliver";
                    }
                    match shared.document().install_add_on(&file, add_on::shipped().as_deref()) {
                        Ok(Some(_)) => {
                            shared.notice +=
                                " and the add-on. In Godot, add a TonusCharacter under the Skeleton3D"
                        }
                        Ok(None) => {}
                        Err(error) => shared.refuse(
                            "The tuning was exported, but Godot's add-on was not installed",
                            explain(&error),
                        ),
                    }
                    if is_live {
                        shared.exports_on_change = Some(file.clone());
                    }
                    self.exported = Some(file);
                }
                Err(error) => {
                    self.conflicts.refuse(shared, "The tuning was not exported", error, file, output)
                }
            },
            Output::Roles => {
                match shared.document().save_roles(shared.roles_of().as_deref(), &file, &consent) {
                    Ok(()) => shared.notice = format!("Saved {}", file.display()),
                    Err(error) => {
                        self.conflicts.refuse(shared, "The roles were not saved", error, file, output)
                    }
                }
            }
            Output::Product(product) => self.baking.start(context, shared, Order { file, product, consent }),
            Output::Gif => self.recorder.ask(Destination::Gif(file), consent),
            Output::Frames => self.recorder.ask(Destination::Frames(file), consent),
            Output::Stage => self.bake_stage(context, shared, file, consent),
        }
    }
}

//! Questions with a few fixed answers.

use super::chooser::{Question, Wanted};
use super::opening::Lost;
use super::{Change, Files, Purpose, file_name};
use crate::editor::open_project::OpenProject;
use crate::editor::{State, dialog, widgets};
use eframe::egui::{Button, Context};
use std::path::PathBuf;

/// What would drop the open project.
pub enum Leaving {
    Open(Box<OpenProject>),
    Quit,
}

pub(super) enum Prompt {
    Unsaved(Leaving),
    /// A file that a save or an export would replace.
    Replace(PathBuf, Purpose),
    /// A file that could be a new rig or more clips.
    Dropped(PathBuf),
    Locate(Box<Lost>),
}

#[derive(PartialEq)]
enum Reply {
    /// The blue button, or Enter.
    Usual,
    Other,
    Cancel,
}

impl Prompt {
    /// Its title, its text, and the buttons for the usual and the other reply.
    fn wording(&self, state: &State) -> (String, String, &'static str, Option<&'static str>) {
        match self {
            Self::Unsaved(_) => {
                let text = "Your changes will be lost if you do not save them.".into();
                (format!("Save the changes to {}?", state.project.name()), text, "Save", Some("Discard"))
            }
            Self::Replace(file, _) => (
                format!("Replace {}?", file_name(file)),
                format!("{} exists already.", file.display()),
                "Replace",
                None,
            ),
            Self::Dropped(file) => {
                let text = format!(
                    "Add its clips to {}, or start a new project from its rig?",
                    state.project.name()
                );
                (file_name(file), text, "Add clips", Some("Open as a rig"))
            }
            Self::Locate(lost) => {
                let text = format!(
                    "{} needs {}, which is not there any more.",
                    file_name(&lost.file),
                    lost.missing.display()
                );
                (format!("Where is {}?", file_name(&lost.missing)), text, "Locate…", None)
            }
        }
    }

    /// Shows the prompt and acts on the reply. With none yet, it puts itself back.
    pub fn ask(self, context: &Context, state: &mut State, files: &mut Files) {
        let (title, text, usual, other) = self.wording(state);
        let reply = dialog::show(context, &title, Reply::Cancel, |ui| {
            ui.label(text);
            dialog::buttons(ui, |ui| {
                let usual = ui.add(widgets::primary_button(usual)).clicked();
                let other = other.is_some_and(|other| ui.add(Button::new(other)).clicked());
                let cancel = ui.button("Cancel").clicked();
                let entered = dialog::is_entered(ui);
                let replies =
                    [(cancel, Reply::Cancel), (other, Reply::Other), (usual || entered, Reply::Usual)];
                replies.into_iter().find_map(|(is_given, reply)| is_given.then_some(reply))
            })
        });
        let Some(reply) = reply else {
            files.prompt = Some(self);
            return;
        };
        context.request_repaint();
        match (self, reply) {
            (_, Reply::Cancel) => {}
            (Self::Unsaved(leaving), Reply::Usual) => files.save_then(context, state, false, Some(leaving)),
            (Self::Unsaved(leaving), Reply::Other) => files.leave(context, state, leaving),
            (Self::Replace(file, purpose), _) => files.write(context, state, &file, purpose),
            (Self::Dropped(file), Reply::Usual) => state.changes.push_back(Change::add_clips(vec![file])),
            (Self::Dropped(file), Reply::Other) => files.open(context, vec![file]),
            (Self::Locate(lost), _) => {
                let (hint, start) =
                    ("The path that it has now.", lost.file.parent().map(Into::into).unwrap_or_default());
                let question =
                    Question::new(&title, hint, "Use", Wanted::File, tonus_formats::EXTENSIONS, start);
                files.choose(context, question, Purpose::Locate(lost));
            }
        }
    }
}

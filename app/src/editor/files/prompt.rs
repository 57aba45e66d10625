//! Questions with a few fixed answers.

use super::draft::Orphan;
use super::opening::{Lost, Opening};
use super::output::{Conflict, ExternalFile, Leaving, Output};
use super::paths::Purpose;
use super::{Bring, Files, file_name};
use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::{self, dialog};
use eframe::egui::Context;
use std::path::PathBuf;
use tonus_lab::deliver::output::Consent;

/// Of the files that are in an output's way.
const MOST_LISTED: usize = 5;

pub(super) enum Prompt {
    Unsaved(Leaving),
    /// A file that a save or an export would replace.
    Replace(PathBuf, Output),
    Protected(Conflict),
    Outside(ExternalFile),
    /// A file that could be a new rig, more clips or another character.
    Dropped(PathBuf),
    /// A file with meshes and no skeleton.
    Model(PathBuf),
    Locate(Box<Lost>),
    /// The project's own file, which something else has changed, and what the save is holding up.
    ChangedOnDisk(PathBuf, Option<Leaving>),
    Recover(Orphan),
}

#[derive(PartialEq)]
enum Reply {
    /// The blue button, or Enter.
    Usual,
    /// One of the other buttons, from the right.
    Other(usize),
    Cancel,
}

impl Prompt {
    /// Its title, its text, and the buttons for the usual reply and the others.
    fn wording(&self, shared: &Shared) -> (String, String, &'static str, &'static [&'static str]) {
        match self {
            Self::Unsaved(_) => {
                let text = "Your changes will be lost if you do not save them.".into();
                (format!("Save the changes to {}?", shared.project.name()), text, "Save", &["Discard"])
            }
            Self::Replace(name, output) => {
                let file = output.first_file(name);
                (
                    format!("Replace {}?", file_name(&file)),
                    format!("{} exists already.", file.display()),
                    "Replace",
                    &[],
                )
            }
            Self::Protected(Conflict { files, output, .. }) => {
                let (what, them) = match &files[..] {
                    [only] => (file_name(&only.file), "it holds"),
                    _ => (format!("{} files", files.len()), "they hold"),
                };
                let listed = files.iter().take(MOST_LISTED);
                let mut lines: Vec<_> = listed
                    .map(|it| format!("{} {}.", file_name(&it.file), it.reason.trim_start_matches("it ")))
                    .collect();
                lines.extend(
                    (files.len() > MOST_LISTED).then(|| format!("And {} more.", files.len() - MOST_LISTED)),
                );
                let text = format!(
                    "{}\n\nWhat {them} now would be lost, and Undo cannot bring it back.",
                    lines.join("\n")
                );
                let elsewhere = if matches!(output, Output::Stage) {
                    "Choose another folder…"
                } else {
                    "Choose another name…"
                };
                (format!("Replace {what}?"), text, elsewhere, &["Replace"])
            }
            Self::Outside(ExternalFile { file, owner, .. }) => {
                let text = format!(
                    "{} takes data from a file outside its own folder and the project's:\n\n{}\n\nWhoever gets what you \
                     write now could read that data. Allow its folder only if it is meant to be shared.",
                    file_name(owner),
                    file.display()
                );
                (format!("Embed {}?", file_name(file)), text, "Do not embed", &["Allow this folder"])
            }
            Self::Dropped(file) => {
                let text = format!(
                    "Add its clips to {}, start a new project from its rig, or put it in the scenario as another character?",
                    shared.project.name()
                );
                (file_name(file), text, "Add clips", &["Open as a rig", "Add character"])
            }
            Self::Model(file) => {
                let text = "It has no skeleton. A level stands still and is walked on, a loose prop is pushed about, and equipment goes in the character's hand.";
                (
                    format!("Add {}?", file_name(file)),
                    text.into(),
                    "As a level",
                    &["As a loose prop", "As equipment"],
                )
            }
            Self::Locate(lost) => {
                let text = format!(
                    "{} needs {}, which is not there any more.",
                    file_name(&lost.file),
                    lost.missing.display()
                );
                (lost.question(), text, "Locate…", &[])
            }
            Self::ChangedOnDisk(file, _) => {
                let text = "Something else has changed it since you opened or saved it. \
                            Reload drops your changes, and Overwrite drops theirs. Save as keeps both.";
                (
                    format!("{} has changed on disk", file_name(file)),
                    text.into(),
                    "Save as…",
                    &["Overwrite", "Reload"],
                )
            }
            Self::Recover(orphan) => {
                let place =
                    orphan.origin.file.as_ref().map_or("The project has no file yet.".into(), |file| {
                        format!("{} stays as it is until you save.", file.display())
                    });
                let text = format!("Tonus ended {} with changes that were not saved. {place}", orphan.when());
                (format!("Recover your work on {}?", orphan.origin.name), text, "Recover", &["Discard"])
            }
        }
    }

    /// Shows the prompt and acts on the reply. With none yet, it puts itself back.
    pub fn ask(self, context: &Context, shared: &mut Shared, files: &mut Files) {
        let (title, text, usual, others) = self.wording(shared);
        let reply = dialog::show(context, &title, Reply::Cancel, |ui| {
            ui.label(text);
            dialog::buttons(ui, |ui| {
                let usual = ui.add(widgets::primary_button(usual)).clicked();
                let clicks: Vec<bool> = others.iter().map(|other| ui.button(*other).clicked()).collect();
                let other = clicks.into_iter().position(|is_clicked| is_clicked).map(Reply::Other);
                let cancel = !matches!(self, Self::Outside(_))
                    && ui.button(if matches!(self, Self::Recover(_)) { "Later" } else { "Cancel" }).clicked();
                let usual = (usual || dialog::is_entered(ui)).then_some(Reply::Usual);
                cancel.then_some(Reply::Cancel).or(other).or(usual)
            })
        });
        let Some(reply) = reply else {
            files.prompt = Some(self);
            return;
        };
        context.request_repaint();
        match (self, reply) {
            (Self::Recover(orphan), Reply::Usual) => {
                files.orphans.clear();
                files.start_opening(context, &orphan.origin.name.clone(), move || Opening::recover(orphan));
            }
            (Self::Recover(orphan), Reply::Other(_)) => orphan.draft.remove(),
            (_, Reply::Cancel) | (Self::Outside(_), Reply::Usual) => {}
            (Self::Outside(external), Reply::Other(_)) => files.baking.allow(context, shared, external),
            (Self::ChangedOnDisk(_, next), Reply::Usual) => {
                files.choose_output(context, shared, Output::Project(next))
            }
            (Self::ChangedOnDisk(file, next), Reply::Other(0)) => {
                files.write(context, shared, file.clone(), Output::Project(next), Consent::Files(vec![file]))
            }
            (Self::ChangedOnDisk(file, _), Reply::Other(_)) => {
                files.start_opening(context, &file_name(&file), move || Opening::reload(file));
            }
            (Self::Unsaved(leaving), Reply::Usual) => files.save(context, shared, Some(leaving)),
            (Self::Unsaved(leaving), Reply::Other(_)) => files.leave(context, shared, leaving),
            (Self::Replace(file, output), _) => files.write(context, shared, file, output, Consent::Nothing),
            (Self::Protected(Conflict { output, .. }), Reply::Usual) => {
                files.choose_output(context, shared, output)
            }
            (Self::Protected(Conflict { files: shown, name, output }), Reply::Other(_)) => {
                let consent = Consent::Files(shown.into_iter().map(|it| it.file).collect());
                files.write(context, shared, name, output, consent);
            }
            (Self::Dropped(file), Reply::Usual) => shared.changes.push_back(Change::add_clips(vec![file])),
            (Self::Dropped(file), Reply::Other(0)) => files.open(context, vec![file]),
            (Self::Dropped(file), Reply::Other(_)) => Bring::Character.start(shared, &file),
            (Self::Model(file), Reply::Usual) => Bring::Level.start(shared, &file),
            (Self::Model(file), Reply::Other(0)) => Bring::LooseModel.start(shared, &file),
            (Self::Model(file), Reply::Other(_)) => Bring::Equipment.start(shared, &file),
            (Self::Locate(lost), _) => files.choose(context, shared, Purpose::Locate(lost)),
        }
    }
}

//! Asks for paths: with the system's dialog where there is one, and otherwise as typed text.

use crate::editor::job::Job;
use crate::editor::widgets::dialog;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Context, TextEdit};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A missing dialog looks like Cancel, but nobody cancels this quickly.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

/// What is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    File,
    Files,
    Folder,
    /// A file to write.
    Destination,
}

#[derive(Debug, Clone)]
pub struct Question {
    title: String,
    /// A sentence under the title of the typed form.
    hint: &'static str,
    /// The button that accepts.
    verb: &'static str,
    wanted: Wanted,
    extensions: Vec<&'static str>,
    /// The folder to start in; for a destination, the file to suggest.
    start: PathBuf,
}

pub enum Answer {
    Chosen(Vec<PathBuf>),
    /// Typed, so no system dialog has warned that it exists.
    Typed(PathBuf),
    Cancelled,
}

pub struct Chooser {
    question: Question,
    mode: Mode,
}

enum Mode {
    /// `None` if there is no dialog.
    System(Job<Option<Vec<PathBuf>>>),
    Typing {
        text: String,
        is_new: bool,
    },
}

impl Chooser {
    pub fn system(context: &Context, question: Question) -> Self {
        let asked = question.clone();
        Self { question, mode: Mode::System(Job::spawn(context, move || asked.put_to_system())) }
    }

    pub fn typed(question: Question) -> Self {
        Self { mode: question.typing(), question }
    }

    pub fn show(&mut self, context: &Context) -> Option<Answer> {
        let question = &self.question;
        match &mut self.mode {
            Mode::System(job) => {
                let answer = match job.poll() {
                    None => question.wait(context)?,
                    Some(Ok(Some(paths))) if paths.is_empty() => Some(Answer::Cancelled),
                    Some(Ok(paths)) => paths.map(Answer::Chosen),
                    Some(Err(_)) => None,
                };
                if answer.is_none() {
                    self.mode = question.typing();
                    context.request_repaint();
                }
                answer
            }
            Mode::Typing { text, is_new } => {
                dialog::show(context, &question.title, Answer::Cancelled, |ui| {
                    let hint = ui.label(question.hint);
                    let mut field =
                        TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6).show(ui);
                    let id = field.response.id;
                    ui.ctx()
                        .accesskit_node_builder(id, |node| node.set_labelled_by([hint.id.accesskit_id()]));
                    if std::mem::take(is_new) {
                        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
                        field.state.cursor.set_char_range(Some(all));
                        field.state.store(ui.ctx(), id);
                    }
                    let entered = dialog::is_entered(ui);
                    ui.memory_mut(|memory| memory.focused().is_none().then(|| memory.request_focus(id)));
                    let path = typed_path(text, question.folder());
                    let accepts = dialog::accept_or_cancel(ui, question.verb, path.is_some(), entered)?;
                    Some(path.filter(|_| accepts).map_or(Answer::Cancelled, Answer::Typed))
                })
            }
        }
    }
}

impl Question {
    pub fn new(
        title: &str,
        hint: &'static str,
        verb: &'static str,
        wanted: Wanted,
        extensions: &[&'static str],
        start: PathBuf,
    ) -> Self {
        Self { title: title.to_owned(), hint, verb, wanted, extensions: extensions.to_vec(), start }
    }

    fn folder(&self) -> &Path {
        self.start.parent().filter(|_| self.wanted == Wanted::Destination).unwrap_or(&self.start)
    }

    fn typing(&self) -> Mode {
        let start = if self.wanted == Wanted::Destination { self.start.clone() } else { self.start.join("") };
        Mode::Typing { text: start.display().to_string(), is_new: true }
    }

    /// A way out while the system's dialog is open, hidden or stuck. An inner `None` asks to type instead.
    fn wait(&self, context: &Context) -> Option<Option<Answer>> {
        dialog::show(context, "Waiting for the file dialog", Some(Answer::Cancelled), |ui| {
            ui.label(&self.title);
            dialog::buttons(ui, |ui| {
                let (types, cancels) = (ui.button("Type a path").clicked(), ui.button("Cancel").clicked());
                (types || cancels).then(|| cancels.then_some(Answer::Cancelled))
            })
        })
    }

    fn put_to_system(&self) -> Option<Vec<PathBuf>> {
        let asked_at = Instant::now();
        let dialog = rfd::FileDialog::new().set_title(&self.title).set_directory(self.folder());
        // Portals match letter case, and exporters often write `.FBX`.
        let cases =
            self.extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        let filtered = dialog.clone().add_filter(self.extensions.join(", "), &cases.collect::<Vec<_>>());
        let paths: Vec<PathBuf> = match self.wanted {
            Wanted::File => filtered.pick_file().into_iter().collect(),
            Wanted::Files => filtered.pick_files().unwrap_or_default(),
            Wanted::Folder => dialog.pick_folder().into_iter().collect(),
            Wanted::Destination => {
                let name = self.start.file_name().unwrap_or_default().to_string_lossy();
                filtered.set_file_name(name).save_file().into_iter().collect()
            }
        };
        (!paths.is_empty() || asked_at.elapsed() > QUICKEST_CANCEL).then_some(paths)
    }
}

/// A path as people type or paste one: perhaps in quotes, from `~`, or relative to the folder on show.
fn typed_path(text: &str, folder: &Path) -> Option<PathBuf> {
    let text = text.trim().trim_matches(['"', '\'']);
    let from_home =
        Path::new(text).strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    (!text.is_empty()).then(|| from_home.unwrap_or_else(|| folder.join(text)))
}

//! Notices when a source file changes on disk.
//!
//! It polls: exporters replace files in many ways, and on network drives no notification is sent.

use crate::editor::shared::OpenProject;
use eframe::egui::Context;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;
use tonus_lab::model::models::{Stamp, stamp};

/// A file must also hold still for this long, so that one being written is not read half done.
const POLL: Duration = Duration::from_millis(400);

pub struct Watcher {
    /// Dropping it ends the thread.
    files: Sender<Vec<(PathBuf, Stamp)>>,
    news: Receiver<()>,
    watched: Vec<PathBuf>,
}

/// On Windows, an exporter may keep a file to itself long after its last write.
fn is_held(file: &Path) -> bool {
    file.is_file() && std::fs::File::open(file).is_err_and(|error| tonus_formats::in_use::is_in_use(&error))
}

impl Watcher {
    pub fn new(context: &Context) -> Self {
        let ((files, inbox), (outbox, news), context) = (channel(), channel(), context.clone());
        let tell = move || outbox.send(()).into_iter().for_each(|()| context.request_repaint());
        // With no thread the editor still works, and a reopen picks the change up.
        let _ = std::thread::Builder::new().name("watcher".into()).spawn(move || watch(&inbox, tell));
        Self { files, news, watched: Vec::new() }
    }

    /// Whether any of a project's files has changed since this last said so.
    pub fn has_news(&mut self, project: &OpenProject) -> bool {
        let files = project.document().watched_files();
        if files != self.watched {
            let _ = self.files.send(files.iter().map(|file| (file.clone(), stamp(file))).collect());
            self.watched = files;
        }
        self.news.try_iter().count() > 0
    }
}

fn watch(inbox: &Receiver<Vec<(PathBuf, Stamp)>>, tell: impl Fn()) {
    // Per file: as it was last told of, and as it was last seen.
    let mut files: BTreeMap<PathBuf, [Stamp; 2]> = BTreeMap::new();
    loop {
        match inbox.recv_timeout(POLL) {
            Ok(list) => {
                let stamps = |file: &PathBuf, now| files.get(file).copied().unwrap_or([now; 2]);
                files = list
                    .into_iter()
                    .map(|(file, now)| (stamps(&file, now), file))
                    .map(|(stamps, file)| (file, stamps))
                    .collect();
            }
            Err(RecvTimeoutError::Timeout) => {
                let mut is_still = true;
                for (file, [told, seen]) in &mut files {
                    let now = stamp(file);
                    is_still &= std::mem::replace(seen, now) == now && (now == *told || !is_held(file));
                }
                if is_still && files.values().any(|[told, seen]| seen.is_some() && told != seen) {
                    files.values_mut().for_each(|[told, seen]| *told = *seen);
                    tell();
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

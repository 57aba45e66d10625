//! Notices when a source file changes on disk.
//!
//! It polls: exporters replace files in many ways, and on network drives no notification is sent.

use eframe::egui::Context;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};
use tonus_lab::Library;

/// A file must also hold still for this long, so that one being written is not read half done.
const POLL: Duration = Duration::from_millis(400);

pub struct Watcher {
    /// Dropping it ends the thread.
    files: Sender<Vec<(PathBuf, Stamp)>>,
    news: Receiver<()>,
    watched: Option<Arc<Library>>,
}

/// A file's time and length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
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
        Self { files, news, watched: None }
    }

    /// Whether any of a library's files has changed since this last said so.
    pub fn has_news(&mut self, library: &Arc<Library>) -> bool {
        if !self.watched.as_ref().is_some_and(|watched| Arc::ptr_eq(watched, library)) {
            self.watched = Some(library.clone());
            let sources = std::iter::once(&library.source).chain(&library.clip_sources);
            let files =
                sources.filter(|source| source.unsaved.is_none()).flat_map(|source| &source.rig.files);
            let _ = self.files.send(files.map(|file| (file.clone(), stamp(file))).collect());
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

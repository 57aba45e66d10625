//! Keeps a draft of all unsaved work, on a thread of its own that sleeps until there is an edit.

use super::draft::{Draft, Orphan};
use crate::editor::shared::{OpenProject, Origin};
use eframe::egui::Context;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tonus_lab::{Document, Error};

/// The least time between two writes, and so the most work that a kill can lose.
const PACE: Duration = Duration::from_secs(1);

enum Order {
    Keep(Box<(Document, Origin)>),
    /// Nothing is unsaved.
    Clear,
    /// Goes on in a recovered draft, so that its work is never off the disk.
    Adopt(Draft),
}

pub struct Autosave {
    recovery: PathBuf,
    thread: Option<(Sender<Order>, JoinHandle<()>)>,
    failures: Receiver<Error>,
    /// The revision that was last sent, if it was unsaved.
    kept: Option<u64>,
}

impl Autosave {
    pub fn new(context: &Context, recovery: PathBuf) -> Self {
        let ((orders, inbox), (outbox, failures)) = (channel(), channel());
        let (folder, context) = (recovery.clone(), context.clone());
        let tell = move |error| outbox.send(error).into_iter().for_each(|()| context.request_repaint());
        let thread =
            std::thread::Builder::new().name("autosave".into()).spawn(move || serve(&inbox, &folder, tell));
        Self { recovery, thread: thread.ok().map(|thread| (orders, thread)), failures, kept: None }
    }

    /// The drafts of editors that ended with unsaved work, oldest first.
    pub fn orphans(&self) -> Vec<Orphan> {
        Orphan::all_in(&self.recovery)
    }

    /// Keeps up with a project. It gives the reason if a draft could not be written.
    pub fn follow(&mut self, project: &OpenProject) -> Option<Error> {
        match project.has_unsaved_work().then(|| project.history().revision()) {
            unsaved if unsaved == self.kept => {}
            None => self.clear(),
            unsaved => {
                self.kept = unsaved;
                self.send(Order::Keep((project.document().clone(), project.origin()).into()));
            }
        }
        self.failures.try_iter().last()
    }

    /// The work was saved, or dropped on purpose.
    pub fn clear(&mut self) {
        self.kept = None;
        self.send(Order::Clear);
    }

    pub fn adopt(&mut self, draft: Draft) {
        // A recovered project starts at revision 0, which is what the draft holds.
        self.kept = Some(0);
        self.send(Order::Adopt(draft));
    }

    fn send(&self, order: Order) {
        if let Some((orders, _)) = &self.thread {
            orders.send(order).ok();
        }
    }
}

impl Drop for Autosave {
    /// Waits until every order has been carried out.
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.thread.take() {
            drop(orders);
            thread.join().ok();
        }
    }
}

fn serve(inbox: &Receiver<Order>, recovery: &Path, tell: impl Fn(Error)) {
    let (mut draft, mut waiting, mut due) = (None::<Draft>, None, Instant::now());
    loop {
        let order = match waiting {
            Some(_) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
            None => inbox.recv().ok(),
        };
        match order {
            Some(Order::Keep(work)) => waiting = Some(work),
            Some(order) => {
                let next = if let Order::Adopt(next) = order { Some(next) } else { None };
                std::mem::replace(&mut draft, next).into_iter().for_each(Draft::remove);
                waiting = None;
            }
            // The wait is over, or the editor is ending.
            None => {
                let Some(work) = waiting.take() else { return };
                let open = draft.take().map_or_else(|| Draft::create(recovery), Ok);
                open.and_then(|open| draft.insert(open).write(&work.0, &work.1)).unwrap_or_else(&tell);
                due = Instant::now() + PACE;
            }
        }
    }
}

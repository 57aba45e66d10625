//! Work on another thread, which wakes the window when it is done.

use eframe::egui::Context;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;
use tonus_lab::analyse::progress::Progress;

/// How often a progress bar is drawn while nothing else wakes the window.
pub const PROGRESS_PERIOD: Duration = Duration::from_millis(100);

/// Work in progress. Dropping it abandons the result.
pub struct Job<T>(Receiver<T>);

/// The work ended with no result: it met a bug, or the system gave it no thread.
#[derive(Debug, thiserror::Error)]
#[error("Tonus met a fault of its own. Your project is as it was; please report what you were doing")]
pub struct Crashed;

/// Runs work on this thread. A panic in it is a failure like any other, in words.
pub fn guarded<T, E: ToString>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    flatten(catch_unwind(AssertUnwindSafe(work)).map_err(|_| Crashed))
}

/// The result of work that can fail as well as crash, with the failure in words.
pub fn flatten<T, E: ToString>(ended: Result<Result<T, E>, Crashed>) -> Result<T, String> {
    ended.map_err(|crashed| crashed.to_string())?.map_err(|error| error.to_string())
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(context: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        let context = context.clone();
        // Every failure here drops the sender, which `poll` reports.
        let _ = std::thread::Builder::new().spawn(move || {
            if let Ok(result) = catch_unwind(AssertUnwindSafe(work)) {
                let _ = sender.send(result);
            }
            drop(sender);
            context.request_repaint();
        });
        Self(receiver)
    }

    /// The result, once there is one.
    pub fn poll(&self) -> Option<Result<T, Crashed>> {
        match self.0.try_recv() {
            Ok(result) => Some(Ok(result)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Crashed)),
        }
    }
}

/// Room for one job at a time that tells how far it has come. Dropping it cancels the job.
pub struct Task<T>(Option<(Job<T>, Arc<Tracker>)>);

/// What a task's thread and the window both see of it.
#[derive(Default)]
pub struct Tracker {
    /// For work that counts its takes.
    pub takes: Progress,
    /// The bits of the share that is done, for other work.
    share: AtomicU32,
    is_over: AtomicBool,
}

impl Tracker {
    /// Notes the share that is done, and says whether the work is still wanted.
    pub fn proceed(&self, share: f32) -> bool {
        self.share.store(share.to_bits(), Relaxed);
        !self.is_over()
    }

    pub fn share(&self) -> f32 {
        match self.takes.counts() {
            [_, 0] => f32::from_bits(self.share.load(Relaxed)),
            [done, expected] => (done as f32 / expected as f32).min(1.0),
        }
    }

    pub fn cancel(&self) {
        self.is_over.store(true, Relaxed);
        self.takes.cancel();
    }

    /// Whether it was cancelled, or its result has been taken.
    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }
}

impl<T: Send + 'static> Task<T> {
    /// Cancels the job before it.
    pub fn start(
        &mut self,
        context: &Context,
        work: impl FnOnce(&Tracker) -> T + Send + 'static,
    ) -> Arc<Tracker> {
        let tracker = Arc::<Tracker>::default();
        let threads = tracker.clone();
        *self = Self(Some((Job::spawn(context, move || work(&threads)), tracker.clone())));
        tracker
    }

    /// The result, once there is one. A cancelled job gives none.
    pub fn poll(&mut self, context: &Context) -> Option<Result<T, Crashed>> {
        self.0.take_if(|(_, tracker)| tracker.is_over());
        let result = self.0.as_ref()?.0.poll();
        if result.is_some() {
            self.cancel();
        }
        context.request_repaint_after(if result.is_some() { Duration::ZERO } else { PROGRESS_PERIOD });
        result
    }
}

impl<T> Task<T> {
    /// The share that is done, while it runs.
    pub fn share(&self) -> Option<f32> {
        self.0.as_ref().map(|(_, tracker)| tracker.share())
    }

    pub fn cancel(&mut self) {
        self.0.take().inspect(|(_, tracker)| tracker.cancel());
    }
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

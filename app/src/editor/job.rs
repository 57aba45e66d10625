//! Work on another thread, which wakes the window when it is done.

use eframe::egui::Context;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;
use tonus_lab::analyse::progress::Progress;

/// How often a progress bar is drawn while nothing else wakes the window.
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);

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

/// Room for one job at a time that tells how far it has come. Dropping it cancels the job, and so does
/// taking its result: a job is over once its progress is cancelled.
pub struct Task<T>(Option<(Job<T>, Arc<Progress>)>);

impl<T: Send + 'static> Task<T> {
    /// Cancels the job before it.
    pub fn start(
        &mut self,
        context: &Context,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Arc<Progress> {
        let progress = Arc::<Progress>::default();
        let threads = progress.clone();
        *self = Self(Some((Job::spawn(context, move || work(&threads)), progress.clone())));
        progress
    }

    /// The result, once there is one. A cancelled job gives none.
    pub fn poll(&mut self, context: &Context) -> Option<Result<T, Crashed>> {
        self.0.take_if(|(_, progress)| progress.is_cancelled());
        let result = self.0.as_ref()?.0.poll();
        if result.is_some() {
            self.cancel();
        }
        context.request_repaint_after(if result.is_some() { Duration::ZERO } else { PROGRESS_PERIOD });
        result
    }
}

impl<T> Task<T> {
    /// While it runs.
    pub fn progress(&self) -> Option<&Progress> {
        self.0.as_ref().map(|(_, progress)| &**progress)
    }

    pub fn cancel(&mut self) {
        self.0.take().inspect(|(_, progress)| progress.cancel());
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

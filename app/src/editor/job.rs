//! Work on another thread, which wakes the window when it is done.

use eframe::egui::Context;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

/// Work in progress. Dropping it abandons the result.
pub struct Job<T>(Receiver<T>);

/// The work ended with no result: it met a bug, or the system gave it no thread.
#[derive(Debug, thiserror::Error)]
#[error("Tonus met a fault of its own. Your project is as it was; please report what you were doing")]
pub struct Crashed;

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

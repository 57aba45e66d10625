//! How far a check has come, and the way to stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// Shared between a check or a bake, and whoever waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    expected: AtomicUsize,
    cancelled: AtomicBool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the check was cancelled")]
pub struct Cancelled;

impl Progress {
    /// The takes and findings dealt with, and those known of so far.
    pub fn counts(&self) -> [usize; 2] {
        [self.done.load(Relaxed), self.expected.load(Relaxed)]
    }

    /// Every take in progress stops at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn proceed(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub(crate) fn expect_more(&self, count: usize) {
        self.expected.fetch_add(count, Relaxed);
    }

    pub(crate) fn finish_one(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

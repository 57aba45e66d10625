//! How far long work has come, and the way to stop it.

use crate::Error;
use crate::take::{Shot, Simulation, Take};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

/// What a reported share is counted in: finer than any progress bar shows.
const SHARE_UNITS: usize = 10_000;

/// Shared between a check, a search, a sweep or a bake, and whoever waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    expected: AtomicUsize,
    cancelled: AtomicBool,
    /// The bits of [`miss`](Self::miss).
    pub(super) miss: AtomicU32,
}

impl Progress {
    /// In the work's own units: a search's trials, or a sweep's places.
    pub fn done(&self) -> usize {
        self.done.load(Relaxed)
    }

    /// From 0 to 1, of the work that is known of so far.
    pub fn share(&self) -> f32 {
        (self.done() as f32 / self.expected.load(Relaxed).max(1) as f32).min(1.0)
    }

    /// How far a search's best values are from their furthest goal, as a share of that goal.
    pub fn miss(&self) -> f32 {
        f32::from_bits(self.miss.load(Relaxed))
    }

    /// The work ends with [`Error::Cancelled`] within a step of the simulation.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// For work that counts nothing. Notes the share that is done, and says whether the work is still wanted.
    pub fn report(&self, share: f32) -> bool {
        self.done.store((share * SHARE_UNITS as f32) as usize, Relaxed);
        self.expected.store(SHARE_UNITS, Relaxed);
        !self.is_cancelled()
    }

    /// Simulates a whole shot, unless the work is cancelled first.
    pub fn simulate(&self, shot: Shot) -> Result<Take, Error> {
        self.proceed()?;
        let mut simulation = Simulation::new(shot)?;
        while simulation.advance()? {
            self.proceed()?;
        }
        Ok(simulation.into_take())
    }

    pub(crate) fn proceed(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn expect_more(&self, count: usize) {
        self.expected.fetch_add(count, Relaxed);
    }

    pub(crate) fn finish(&self, count: usize) {
        self.done.fetch_add(count, Relaxed);
    }
}

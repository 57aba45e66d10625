//! Telling how far generating has got, and cancelling it.

use crate::Error;
use crate::grid::Tiling;
use crate::noise::mix;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Called from any thread with the share that is done, 0 to 1. Return `false` to cancel.
pub type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);

pub(crate) struct Reporter<'a>(pub Progress<'a>);

impl Reporter<'_> {
    pub fn report(&self, done: f32) -> Result<(), Error> {
        if self.0(done) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Makes something for every tile in parallel, which takes the work from one share done to another.
    pub fn each_tile<T: Send>(
        &self,
        tiling: Tiling,
        [from, to]: [f32; 2],
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let started = AtomicUsize::new(0);
        let reported = |tile: usize| {
            let done = started.fetch_add(1, Ordering::Relaxed) as f32 / tiling.count() as f32;
            self.report(mix(from, to, done)).map(|()| make(tile))
        };
        // One at a time, because the few tiles that a stroke changes are neighbours.
        (0..tiling.count()).into_par_iter().with_max_len(1).map(reported).collect()
    }
}

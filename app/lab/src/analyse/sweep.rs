//! One scenario at many seeded places on its stage, and what went wrong at each.
//!
//! To open a place as a take, put it in [`TakeRequest::place`].

mod faults;
mod places;

pub use faults::{Cause, Fault};

use super::progress::Progress;
use crate::model::error::invalid;
use crate::model::scenario::Place;
use crate::take::{Shot, Simulation, TakeRequest};
use crate::{Document, Error, stage};
use rayon::prelude::*;
use serde::Serialize;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Which places. More of them only adds to those of the same seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    pub places: u32,
    pub seed: u32,
}

impl Plan {
    pub const USUAL: Self = Self { places: 200, seed: 0 };
    /// Each is a whole take.
    pub const PLACES: RangeInclusive<u32> = 1..=10_000;
}

impl Default for Plan {
    fn default() -> Self {
        Self::USUAL
    }
}

/// What happened at one place.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Visit {
    #[serde(flatten)]
    pub place: Place,
    /// As the take's metrics have them.
    pub hash: String,
    pub penetration_m: f32,
    /// The height that the energy which a limp character gained would lift it by.
    pub energy_gain_m: f32,
    /// The gravest first. None if it passed.
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone)]
pub struct Sweep {
    /// The stage that the places are on.
    pub stage: Arc<stage::Stage>,
    /// In the seed's order, on any number of threads.
    pub visits: Vec<Visit>,
}

impl Sweep {
    pub fn failures(&self) -> impl Iterator<Item = &Visit> {
        self.visits.iter().filter(|visit| !visit.faults.is_empty())
    }

    /// Each cause that was found, with the number of places that have it. The gravest first.
    pub fn causes(&self) -> impl Iterator<Item = (Cause, usize)> {
        let has = |visit: &Visit, cause| visit.faults.iter().any(|fault| fault.cause == cause);
        let count = move |cause| (cause, self.visits.iter().filter(|visit| has(visit, cause)).count());
        Cause::ALL.into_iter().map(count).filter(|(_, count)| *count > 0)
    }

    /// "3 of 200 places failed".
    pub fn summary(&self) -> String {
        let places = format!("{} place{}", self.visits.len(), if self.visits.len() == 1 { "" } else { "s" });
        match self.failures().count() {
            0 => format!("No failures at {places}"),
            failed => format!("{failed} of {places} failed"),
        }
    }
}

/// Simulates the request at each place, on all cores. `progress` counts places. `None` if it was cancelled.
pub fn sweep(
    document: &Document,
    request: &TakeRequest,
    plan: Plan,
    progress: &Progress,
) -> Result<Option<Sweep>, Error> {
    if !Plan::PLACES.contains(&plan.places) {
        let reason = format!("it is {}, and must be from 1 to {}", plan.places, Plan::PLACES.end());
        return Err(invalid("places", reason).into());
    }
    progress.expect_more(plan.places as usize);
    // Comparisons are there to show faults.
    let mut document = document.clone();
    document.project.scenarios.iter_mut().for_each(|scenario| scenario.comparisons.clear());
    let first = match Shot::with_progress(&document, request, &|_| progress.proceed().is_ok()) {
        Err(Error::Stage(stage::Error::Cancelled)) => return Ok(None),
        shot => shot?,
    };
    let Some(stage) = first.generated_stage().cloned() else {
        let place = format!("scenario \"{}\"", first.scenario.name);
        return Err(
            invalid(place, "it has no stage to sweep. Give it one, or choose a scenario that has").into()
        );
    };
    let visit = |place: Place| -> Result<Option<Visit>, Error> {
        if progress.proceed().is_err() {
            return Ok(None);
        }
        let request = TakeRequest { place: Some(place), ..request.clone() };
        let mut simulation = Simulation::new(Shot::new(&document, &request)?.without_cloth())?;
        while simulation.advance()? {
            if progress.proceed().is_err() {
                return Ok(None);
            }
        }
        let visit = faults::read(simulation.take(), place)?;
        progress.finish_one();
        Ok(Some(visit))
    };
    let visits = places::choose(&first, &stage, plan)?.into_par_iter().with_max_len(1).map(visit);
    Ok(visits.collect::<Result<Option<_>, _>>()?.map(|visits| Sweep { stage, visits }))
}

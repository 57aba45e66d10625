//! One scenario at many seeded places on its stage or its levels, and what went wrong at each.
//!
//! To open a place as a take, put it in [`TakeRequest::place`].

mod faults;
mod places;

pub use faults::{Cause, Fault};

use super::progress::Progress;
use super::without_comparisons;
use crate::model::error::invalid;
use crate::model::scenario::Place;
use crate::take::{Levels, Shot, TakeRequest};
use crate::{Document, Error, stage};
use glam::Vec2;
use image::RgbaImage;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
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
pub struct PlaceResult {
    #[serde(flatten)]
    pub place: Place,
    /// As the take's metrics have them.
    pub hash: String,
    pub penetration_m: f32,
    /// The height that the energy which a limp character gained would lift it by.
    pub energy_gain_m: f32,
    /// The gravest first, each cause once. None if it passed.
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone)]
pub struct Sweep {
    /// The stage that the places are on. With none, they are on the levels.
    pub stage: Option<Arc<stage::Stage>>,
    pub levels: Levels,
    /// In the seed's order, on any number of threads.
    pub results: Vec<PlaceResult>,
}

impl Sweep {
    pub fn failures(&self) -> impl Iterator<Item = &PlaceResult> {
        self.results.iter().filter(|result| !result.faults.is_empty())
    }

    /// Each cause that was found, with the number of places that have it. The gravest first.
    pub fn causes(&self) -> impl Iterator<Item = (Cause, usize)> {
        let mut counts = BTreeMap::new();
        for fault in self.results.iter().flat_map(|result| &result.faults) {
            *counts.entry(fault.cause).or_default() += 1;
        }
        counts.into_iter()
    }

    /// The ground from above, so many pixels a side.
    pub fn map(&self, pixels: u32) -> RgbaImage {
        self.stage.as_ref().map_or_else(|| places::map_of(&self.levels, pixels), |stage| stage.map(pixels))
    }

    /// Where a place is on the map: across and down, from 0 to 1.
    pub fn on_map(&self, place: &Place) -> [f32; 2] {
        let (middle, side) =
            self.stage.as_ref().map_or_else(|| places::square_of(&self.levels), |it| (Vec2::ZERO, it.size()));
        ((Vec2::from(place.at) - middle) / side + 0.5).into()
    }

    /// "3 of 200 places failed".
    pub fn summary(&self) -> String {
        let places =
            format!("{} place{}", self.results.len(), if self.results.len() == 1 { "" } else { "s" });
        match self.failures().count() {
            0 => format!("No failures at {places}"),
            failed => format!("{failed} of {places} failed"),
        }
    }
}

/// Simulates the request at each place, on all cores. `progress` counts places.
pub fn sweep(
    document: &Document,
    request: &TakeRequest,
    plan: Plan,
    progress: &Progress,
) -> Result<Sweep, Error> {
    if !Plan::PLACES.contains(&plan.places) {
        let reason = format!("it is {}, and must be from 1 to {}", plan.places, Plan::PLACES.end());
        return Err(invalid("places", reason).into());
    }
    progress.expect_more(plan.places as usize);
    let document = without_comparisons(document);
    let first = Shot::with_progress(&document, request, &|_| !progress.is_cancelled());
    progress.proceed()?;
    let first = first?;
    let stage = first.generated_stage().cloned();
    if stage.is_none() && first.levels.is_empty() {
        let place = format!("scenario \"{}\"", first.scenario.name);
        let reason = "it has no stage or level to sweep. Give it one, or choose a scenario that has";
        return Err(invalid(place, reason).into());
    }
    let result = |place: Place| {
        progress.proceed()?;
        let request = TakeRequest { place: Some(place), ..request.clone() };
        let take = progress.simulate(Shot::new(&document, &request)?.without_cloth())?;
        faults::read(&take, place).inspect(|_| progress.finish(1))
    };
    let places = stage
        .as_ref()
        .map_or_else(|| places::on_levels(&first, plan), |stage| places::choose(&first, stage, plan));
    let results = places?.into_par_iter().with_max_len(1).map(result);
    Ok(Sweep { results: results.collect::<Result<_, _>>()?, stage, levels: first.levels })
}

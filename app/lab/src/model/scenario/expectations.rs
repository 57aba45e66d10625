//! What `tonus check` holds a scenario's take to: bounds on its metrics, and a take that was approved.

use super::Scenario;
use crate::model::error::{ensure, unknown};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tonus_core::Error;

/// A position and a turn.
pub(crate) const NUMBERS_PER_POSE: usize = 6;
/// What can be bounded, under the names that `tonus simulate` prints.
pub const METRICS: [&str; 13] = [
    "tracking_deg",
    "worst_bone_deg",
    "tracking_m",
    "stray_m",
    "penetration_m",
    "stretch_m",
    "stretch_share",
    "foot_slide_m",
    "ground_slide_m",
    "jitter_mps",
    "peak_deg",
    "recover_s",
    "overshoot",
];

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bound {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_most: Option<f32>,
}

impl Bound {
    pub(crate) fn admits(&self, value: f32) -> bool {
        self.at_least.is_none_or(|least| value >= least) && self.at_most.is_none_or(|most| value <= most)
    }

    pub(crate) fn validate(&self, metric: &str, place: &str) -> Result<(), Error> {
        ensure(METRICS.contains(&metric), place, &unknown("metric", metric, METRICS).to_string())?;
        let mut ends = self.at_least.iter().chain(&self.at_most).peekable();
        let is_range = ends.peek().is_some() && ends.all(|end| end.is_finite() && self.admits(*end));
        ensure(is_range, place, &format!("give {metric} a number at_least, at_most, or both in order"))
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let least = self.at_least.map(|it| format!("at least {it}"));
        let most = self.at_most.map(|it| format!("at most {it}"));
        formatter.write_str(&least.into_iter().chain(most).join(" and "))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Approved {
    /// How far a body may be from where it was.
    pub tolerance_m: f32,
    pub tolerance_deg: f32,
    pub seconds: f32,
    /// By bone, its body's drawn frame at even times from the start to the end: a position in tenths of a
    /// millimetre, then a turn as an axis times milliradians.
    pub(crate) bodies: BTreeMap<String, Vec<i32>>,
}

impl Approved {
    pub(crate) fn pose_count(&self) -> usize {
        self.bodies.values().next().map_or(0, |numbers| numbers.len() / NUMBERS_PER_POSE)
    }

    fn validate(&self, place: &str) -> Result<(), Error> {
        let are_positive =
            [self.tolerance_m, self.tolerance_deg].iter().all(|it| it.is_normal() && *it > 0.0);
        ensure(are_positive, place, "its tolerance_m and tolerance_deg must be above 0")?;
        let count = self.pose_count();
        let are_whole = count >= 2 && self.bodies.values().all(|it| it.len() == count * NUMBERS_PER_POSE);
        let reason = "its poses are damaged. Delete \"approved\", and approve the take again";
        ensure(are_whole && self.seconds.is_finite(), place, reason)
    }
}

impl Scenario {
    /// Refuses expectations and an approved take that could not be compared with anything.
    pub(super) fn validate_expectations(&self) -> Result<(), Error> {
        self.expect.iter().try_for_each(|(metric, bound)| bound.validate(metric, &self.place("expect")))?;
        self.approved.iter().try_for_each(|approved| approved.validate(&self.place("approved")))
    }
}

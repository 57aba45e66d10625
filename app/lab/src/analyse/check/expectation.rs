//! Bounds that a scenario sets on its take's metrics.

use super::finding::Reading;
use crate::model::error::invalid;
use crate::model::rule::Rule;
use crate::model::scenario::{Bound, Scenario};
use crate::take::Take;
use std::str::FromStr;
use tonus_core::Error;

/// `METRIC<=VALUE` or `METRIC>=VALUE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Expectation {
    metric: String,
    bound: Bound,
}

impl Expectation {
    /// The metric's other end stays.
    pub fn add_to(&self, scenario: &mut Scenario) {
        let bound = scenario.expect.entry(self.metric.clone()).or_default();
        *bound = Bound {
            at_least: self.bound.at_least.or(bound.at_least),
            at_most: self.bound.at_most.or(bound.at_most),
        };
    }
}

impl FromStr for Expectation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let end = |sign: &str| text.split_once(sign).and_then(|(_, value)| value.trim().parse().ok());
        let bound = Bound { at_least: end(">="), at_most: end("<=") };
        let metric = text.split_once(['<', '>']).filter(|_| bound != Bound::default());
        let (metric, _) =
            metric.ok_or_else(|| invalid(text, "write it like 'penetration_m<=0.01' or 'peak_deg>=10'"))?;
        bound.validate(metric.trim(), text)?;
        Ok(Self { metric: metric.trim().to_owned(), bound })
    }
}

/// The sentence on what a take misses, if it misses anything.
pub(crate) fn missed_expectations(take: &Take) -> Result<Option<String>, crate::Error> {
    Ok(read(take)?.and_then(|reading| Some(reading.finding?.message)))
}

pub(super) fn read(take: &Take) -> Result<Option<Reading>, crate::Error> {
    let expected = &take.shot.scenario.expect;
    if expected.is_empty() {
        return Ok(None);
    }
    let metrics = take.metrics();
    let figures = serde_json::json!([&metrics, take.recoil()?]);
    let miss = |(metric, bound): (&String, &Bound)| {
        let value = figures[0][metric].as_f64().or(figures[1][metric].as_f64()).unwrap_or(f64::NAN) as f32;
        (!bound.admits(value)).then(|| format!("{metric} is {value:.4}, and should be {bound}"))
    };
    let misses: Vec<String> = expected.iter().filter_map(miss).collect();
    let tell = || (format!("The take misses what its scenario expects: {}.", misses.join("; ")), Vec::new());
    let is_of_a_bone =
        misses.iter().any(|miss| miss.starts_with("tracking_deg") || miss.starts_with("worst_bone_deg"));
    let bone = is_of_a_bone.then_some(metrics.worst_bone.as_str());
    Ok(Some(Reading::new(Rule::Expectation, bone, misses.len() as f32, 1.0, tell)))
}

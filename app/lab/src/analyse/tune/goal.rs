//! What the animator wants, as figures of a take.

use crate::model::error::{invalid, unknown};
use crate::take::Shot;
use std::str::FromStr;
use tonus_core::Error;

/// A goal is met within this share of its value.
pub const TOLERANCE: f32 = 0.1;
const SOLVER: &str = "solver";
const CHEAPEST: &str = "cheapest";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Tracking,
    Peak,
    Recover,
    Overshoot,
    Steps,
    Distance,
    Penetration,
}

impl Metric {
    pub const ALL: [Self; 7] = [
        Self::Tracking,
        Self::Peak,
        Self::Recover,
        Self::Overshoot,
        Self::Steps,
        Self::Distance,
        Self::Penetration,
    ];

    /// As `simulate` prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tracking => "tracking_deg",
            Self::Peak => "peak_deg",
            Self::Recover => "recover_s",
            Self::Overshoot => "overshoot",
            Self::Steps => "stagger_steps",
            Self::Distance => "distance_m",
            Self::Penetration => "penetration_m",
        }
    }

    /// The largest goal that makes sense.
    pub fn most(self) -> f32 {
        match self {
            Self::Tracking | Self::Peak => 180.0,
            Self::Recover | Self::Steps | Self::Distance => 60.0,
            Self::Overshoot | Self::Penetration => 1.0,
        }
    }

    /// In its own unit. A tenth of this cannot be seen, so a smaller goal has the tolerance of this one.
    pub(super) fn least_scale(self) -> f32 {
        match self {
            Self::Tracking | Self::Peak | Self::Recover | Self::Overshoot | Self::Distance => 0.1,
            Self::Steps => 1.0,
            Self::Penetration => 0.001,
        }
    }

    /// Whether it is measured against the same take without its hit.
    pub fn needs_hit(self) -> bool {
        matches!(self, Self::Peak | Self::Recover | Self::Overshoot) || self.is_of_stagger()
    }

    /// Whether only the stagger's own settings move it.
    pub fn is_of_stagger(self) -> bool {
        matches!(self, Self::Steps | Self::Distance)
    }
}

/// `METRIC=VALUE`, `METRIC<=VALUE` or `solver=cheapest`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    /// Neither more nor less, but for penetration, of which less is always better.
    Reach(Metric, f32),
    AtMost(Metric, f32),
    /// The cheapest solver settings that keep the look.
    CheapestSolver,
}

/// A goal for a metric.
#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub metric: Metric,
    pub value: f32,
    pub is_ceiling: bool,
}

impl Target {
    /// How far a figure is from it, as a signed share of it.
    pub fn miss(&self, figure: f32) -> f32 {
        let miss = (figure - self.value) / self.value.max(self.metric.least_scale());
        if self.is_ceiling && miss < 0.0 { 0.0 } else { miss }
    }
}

impl Goal {
    pub(super) fn target(&self) -> Option<Target> {
        match *self {
            Self::Reach(metric, value) => {
                Some(Target { metric, value, is_ceiling: metric == Metric::Penetration })
            }
            Self::AtMost(metric, value) => Some(Target { metric, value, is_ceiling: true }),
            Self::CheapestSolver => None,
        }
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let form = || invalid(text, "write it as METRIC=VALUE, like tracking_deg=3, or as solver=cheapest");
        let (name, value) = text.split_once('=').ok_or_else(form)?;
        let ceiling = name.strip_suffix('<');
        let (name, value) = (ceiling.unwrap_or(name).trim(), value.trim());
        if name == SOLVER {
            return if value == CHEAPEST { Ok(Self::CheapestSolver) } else { Err(form()) };
        }
        let metric = Metric::ALL.into_iter().find(|metric| metric.name() == name);
        let metric = metric.ok_or_else(|| {
            unknown("goal", name, Metric::ALL.map(Metric::name).into_iter().chain([SOLVER]))
        })?;
        let value = value.parse().map_err(|_| out_of_range(metric, value))?;
        Ok(if ceiling.is_some() { Self::AtMost(metric, value) } else { Self::Reach(metric, value) })
    }
}

fn out_of_range(metric: Metric, value: impl std::fmt::Display) -> Error {
    let reason = format!("it is {value}, and must be a number from 0 to {}, with no unit", metric.most());
    invalid(format!("goal {}", metric.name()), reason)
}

/// Refuses goals that these shots cannot show.
pub(super) fn check(goals: &[Goal], shots: &[Shot]) -> Result<(), Error> {
    if goals.is_empty() {
        return Err(invalid("auto-tuning", "it has no goal. Give one, like tracking_deg=3"));
    }
    let targets: Vec<Target> = goals.iter().filter_map(Goal::target).collect();
    let after_hit =
        shots.iter().filter_map(|shot| Some(shot.seconds as f32 - shot.hit_time()?)).reduce(f32::max);
    for (index, &Target { metric, value, .. }) in targets.iter().enumerate() {
        if !(0.0..=metric.most()).contains(&value) {
            return Err(out_of_range(metric, value));
        }
        let reason = match after_hit {
            _ if targets[..index].iter().any(|it| it.metric == metric) => "it is given twice. Keep one",
            None if metric.needs_hit() => {
                "nothing hits the character in this take. Choose a scenario with a hit, like \"hit\""
            }
            Some(left) if metric == Metric::Recover && value >= left => {
                &format!("the take ends {left:.2} s after its hit. Lengthen the take, or ask for less")
            }
            _ => continue,
        };
        return Err(invalid(format!("goal {}", metric.name()), reason));
    }
    Ok(())
}

//! Values that follow something: the character's speed, a clip's time, a game parameter.

use super::channel::Channel;
use serde::{Deserialize, Serialize};

/// What a response follows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Of the root, in m/s, apart from a platform that it stands on.
    Speed,
    /// Of the root, in m/s²; it lingers a moment, so that follow-through can be seen.
    Acceleration,
    /// Of the root, in degrees per second; it lingers too.
    TurnRate,
    /// A number that the game passes by this name; 0 while it does not.
    Parameter(String),
    /// Seconds into this clip. While the clip is not playing, the response has no effect.
    Clip(String),
}

/// A line through some points, level beyond the ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Response {
    /// What it follows.
    pub input: Input,
    /// Input and output, by rising input. At least one.
    pub points: Vec<[f32; 2]>,
    /// Whether the line is a smooth curve that never overshoots a point, and not straight from each to the next.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub eased: bool,
}

impl Response {
    /// The output for an input.
    pub fn at(&self, input: f32) -> f32 {
        if self.eased { eased_along(&self.points, input) } else { along(&self.points, input) }
    }
}

/// The height at `x` of straight lines through points of rising x, flat beyond their ends.
pub fn along(points: &[[f32; 2]], x: f32) -> f32 {
    let next = points.partition_point(|point| point[0] <= x);
    let Some(from) = points.get(next.saturating_sub(1)) else { return 0.0 };
    match points.get(next).filter(|_| next > 0) {
        Some(to) => from[1] + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0]),
        None => from[1],
    }
}

/// The same on a cubic curve, which is level at its ends and wherever it turns round.
pub fn eased_along(points: &[[f32; 2]], x: f32) -> f32 {
    let next = points.partition_point(|point| point[0] <= x);
    if next == 0 || next == points.len() {
        return along(points, x);
    }
    let rise = |to: usize| match (to.checked_sub(1), points.get(to)) {
        (Some(from), Some(to)) => (to[1] - points[from][1]) / (to[0] - points[from][0]),
        _ => 0.0,
    };
    // The harmonic mean is at most twice the lesser slope, which keeps the curve between its points.
    let slope = |point: usize| match (rise(point), rise(point + 1)) {
        (before, after) if before * after > 0.0 => 2.0 / (before.recip() + after.recip()),
        _ => 0.0,
    };
    let (from, to) = (points[next - 1], points[next]);
    let (span, t) = (to[0] - from[0], (x - from[0]) / (to[0] - from[0]));
    let bulge = (slope(next - 1) * (1.0 - t) - slope(next) * t) * span * t * (1.0 - t);
    (from[1] + (to[1] - from[1]) * t * t * (3.0 - 2.0 * t) + bulge)
        .min(from[1].max(to[1]))
        .max(from[1].min(to[1]))
}

/// A channel of some bodies that follows a response, over the profile's plain values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ChannelCurve {
    /// What it sets.
    pub channel: Channel,
    /// By bone; empty is every body.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bodies: Vec<String>,
    /// Its value.
    pub response: Response,
}

//! The `extras` of a take's clips as one, with the events in them moved to the take's times.

use super::playlist::Pass;
use serde_json::{Map, Value};

/// What an event calls its time.
const TIME_MEMBERS: [&str; 2] = ["t", "time"];
/// Seconds that an event may be outside a pass by rounding alone.
const ROUNDING: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Extras {
    pub merged: Value,
    /// Whether two clips gave one member different values, of which the first was kept.
    pub has_clash: bool,
    /// Whether a list has times that cannot be seconds into its clip, and so was not moved though it should be.
    pub has_stale_times: bool,
}

impl Extras {
    pub(super) fn add(&mut self, extras: &Value, pass: &Pass) {
        let mut merged = self.merged.take();
        self.merge(&mut merged, extras, pass);
        self.merged = merged;
    }

    fn merge(&mut self, into: &mut Value, from: &Value, pass: &Pass) {
        let duration = f64::from(pass.motion.origin().duration);
        let is_in_clip =
            |event: &Value| time_of(event).is_some_and(|(_, time)| is_within(time, 0.0, duration));
        match (from, &mut *into) {
            (Value::Object(members), Value::Object(own)) => {
                for (name, member) in members {
                    self.merge(own.entry(name).or_insert(Value::Null), member, pass);
                }
            }
            (Value::Object(_), Value::Null) => {
                *into = Map::new().into();
                self.merge(into, from, pass);
            }
            (Value::Array(events), Value::Array(own)) if events.iter().all(is_in_clip) => {
                own.extend(events.iter().filter_map(|event| during(event, pass)));
            }
            (Value::Array(events), Value::Null) if events.iter().all(is_in_clip) => {
                *into = events.iter().filter_map(|event| during(event, pass)).collect();
            }
            (Value::Null, _) => {}
            (_, own) => {
                let is_timed =
                    from.as_array().is_some_and(|list| list.iter().any(|it| time_of(it).is_some()));
                self.has_stale_times |= is_timed && pass.is_retimed();
                if own.is_null() {
                    own.clone_from(from);
                }
                self.has_clash |= own != from;
            }
        }
    }
}

fn time_of(event: &Value) -> Option<(&'static str, f64)> {
    TIME_MEMBERS.into_iter().find_map(|name| Some((name, event[name].as_f64()?)))
}

fn is_within(time: f64, start: f64, end: f64) -> bool {
    (start - ROUNDING..=end + ROUNDING).contains(&time)
}

/// The event at the take's time, if the pass reaches it.
fn during(event: &Value, pass: &Pass) -> Option<Value> {
    let (name, time) =
        time_of(event).filter(|(_, time)| is_within(pass.time_of(*time), pass.start, pass.end))?;
    let mut event = event.clone();
    if pass.is_retimed() {
        // Trims are single precision, so further digits are noise.
        event[name] = ((pass.time_of(time).max(0.0) * 1e5).round() / 1e5).into();
    }
    Some(event)
}

//! The ranges of a cloth's settings.

use crate::file::{Map, Sheet};
use std::ops::RangeInclusive;
use tonus_core::Error;

/// Points each way. The most are 17 times the usual points.
pub const POINTS: RangeInclusive<usize> = 2..=64;
/// kg/m²: from gauze to chain mail.
pub const WEIGHTS: RangeInclusive<f32> = 0.02..=10.0;
/// Multiples of a cape's usual.
pub const DRAGS: RangeInclusive<f32> = 0.0..=10.0;
/// Metres.
pub const GAPS: RangeInclusive<f32> = 0.0..=10.0;
/// Metres from the bone: beyond any character.
const FURTHEST: f32 = 1000.0;

impl Sheet {
    pub(crate) fn refusal(&self, part: &str, reason: impl Into<String>) -> Error {
        Error::Invalid { place: format!("cloth \"{}\", {part}", self.name), reason: reason.into() }
    }

    fn within(&self, part: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), Error> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(self
            .refusal(part, format!("it is {value}, and must be from {} to {}", range.start(), range.end())))
    }

    fn validate_grid<T>(&self, part: &str, rows: &[Vec<T>]) -> Result<(), Error> {
        let is_even = |row: &Vec<T>| POINTS.contains(&row.len()) && row.len() == rows[0].len();
        if POINTS.contains(&rows.len()) && rows.iter().all(is_even) {
            return Ok(());
        }
        let (least, most) = POINTS.into_inner();
        Err(self
            .refusal(part, format!("it needs {least} to {most} rows of one length, from {least} to {most}")))
    }

    /// Refuses a setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let points = *POINTS.start() as f32..=*POINTS.end() as f32;
        self.within("columns", self.columns as f32, points.clone())?;
        self.within("rows", self.rows as f32, points)?;
        self.within("stiffness", self.stiffness, 0.0..=1.0)?;
        self.within("weight", self.weight, WEIGHTS)?;
        self.within("drag", self.drag, DRAGS)?;
        self.within("flutter", self.flutter, 0.0..=1.0)?;
        self.within("gap", self.gap, GAPS)?;
        self.validate_grid("ribs", &self.ribs)?;
        let mut numbers = self.ribs.iter().flatten().chain(self.pole.iter().flatten()).flatten();
        numbers.try_for_each(|&number| self.within("ribs or pole", number, -FURTHEST..=FURTHEST))?;
        for (part, Map(rows)) in [("freedom", &self.freedom), ("stiffening", &self.stiffening)] {
            if !rows.is_empty() {
                self.validate_grid(part, rows)?;
            }
            rows.iter().flatten().try_for_each(|&value| self.within(part, value, 0.0..=1.0))?;
        }
        Ok(())
    }
}

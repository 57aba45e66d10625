//! The limits of a recipe, which bound the time and memory that generating it can take.

use crate::grid::Area;
use crate::{Error, MAX_SIZE, Recipe, TILE};
use glam::Vec2;

/// Of each kind of thing that is drawn on a stage.
const MOST_FEATURES: usize = 64;
const MOST_POINTS: usize = 4096;
/// Metres of each kind of spline.
const MOST_LENGTH: f32 = 8192.0;
const MOST_STROKES: usize = 8192;
/// Points that the strokes visit between them: a few seconds' work.
const MOST_PAINT: usize = 1 << 30;
/// `plants` times the stage's area, which keeps the instances within about 150 MB.
const MOST_PLANTING: f32 = 4.0 * 1024.0 * 1024.0;
/// Metres above or below 0. Beyond it, 32-bit heights are too coarse for contacts.
const MOST_HEIGHT: f32 = 2000.0;

fn refuse(place: impl Into<String>, problem: impl Into<String>) -> Result<(), Error> {
    Err(Error::Recipe { place: place.into(), problem: problem.into() })
}

/// Each row is a field of `owner`, its value, and its least and most.
fn ranges(owner: &str, rows: &[(&str, f32, f32, f32)]) -> Result<(), Error> {
    for (field, value, least, most) in rows {
        if !(least..=most).contains(&value) {
            return refuse(format!("{owner}{field}"), format!("is {value}. Keep it from {least} to {most}"));
        }
    }
    Ok(())
}

fn count(place: &str, count: usize, most: usize) -> Result<(), Error> {
    if count > most { refuse(place, format!("number {count}. Keep them to {most}")) } else { Ok(()) }
}

impl Recipe {
    /// Names the first field that is out of range. It reads no file.
    pub fn validate(&self) -> Result<(), Error> {
        if !(TILE..=MAX_SIZE).contains(&self.size) || !self.size.is_multiple_of(TILE) {
            let problem = format!("is {} m. Use a multiple of {TILE} from {TILE} to {MAX_SIZE}", self.size);
            return refuse("size", problem);
        }
        let settings = [
            ("relief", self.relief, 0.0, 300.0),
            ("roughness", self.roughness, 0.0, 1.0),
            ("valley", self.valley, 0.0, 1.0),
            ("cliffs.height", self.cliffs.height, 0.0, 100.0),
            ("cliffs.slope", self.cliffs.slope, 20.0, 90.0),
            ("cliffs.strata", self.cliffs.strata, 1.0, 20.0),
            ("erosion", self.erosion, 0.0, 1.0),
            ("plants", self.plants, 0.0, self.most_plants()),
            ("woods", self.woods, 0.0, 1.0),
        ];
        ranges("", &settings)?;
        if let Some(it) = &self.heightmap {
            let rows = [("low", it.low, -MOST_HEIGHT, MOST_HEIGHT), ("high", it.high, it.low, MOST_HEIGHT)];
            ranges("heightmap.", &rows)?;
        }
        count("lakes", self.lakes.len(), MOST_FEATURES)?;
        for (index, lake) in self.lakes.iter().enumerate() {
            let owner = format!("lakes[{index}].");
            ranges(&owner, &[("radius", lake.radius, 3.0, 256.0), ("depth", lake.depth, 0.2, 30.0)])?;
            self.validate_points(&format!("{owner}center"), &[lake.center])?;
        }
        self.validate_splines("escarpments", &self.escarpments, |it| {
            (&it.points, [("height", it.height, 1.0, 100.0)])
        })?;
        self.validate_splines("rivers", &self.rivers, |it| {
            let depth = ("depth", it.depth, 0.2, 10.0);
            (&it.points, [("width", it.width, 3.0, 60.0), depth, ("speed", it.speed, 0.0, 10.0)])
        })?;
        self.validate_splines("roads", &self.roads, |it| (&it.points, [("width", it.width, 2.0, 20.0)]))?;
        self.validate_splines("fences", &self.fences, |it| (&it.points, [("height", it.height, 0.3, 4.0)]))?;
        self.validate_splines("power_lines", &self.power_lines, |it| {
            let sag = ("sag", it.sag, 0.0, it.height / 2.0);
            (&it.points, [("height", it.height, 2.0, 40.0), ("span", it.span, 5.0, 120.0), sag])
        })?;
        self.validate_strokes()
    }

    /// The most that `plants` may be at its size.
    pub fn most_plants(&self) -> f32 {
        (MOST_PLANTING / (self.size as f32).powi(2)).min(8.0).floor()
    }

    /// A spline may start off the stage, by half the stage's size or 128 m if that is more.
    fn validate_points(&self, place: &str, points: &[[f32; 2]]) -> Result<(), Error> {
        count(place, points.len(), MOST_POINTS)?;
        let limit = (self.size / 2 + (self.size / 2).max(128)) as f32;
        match points.iter().find(|point| !point.iter().all(|it| it.abs() <= limit)) {
            Some([x, z]) => {
                refuse(place, format!("reach [{x}, {z}], far off the stage. Keep within ±{limit} m"))
            }
            None => Ok(()),
        }
    }

    fn validate_splines<'a, T, const N: usize>(
        &self,
        name: &str,
        splines: &'a [T],
        fields: impl Fn(&'a T) -> (&'a Vec<[f32; 2]>, [(&'static str, f32, f32, f32); N]),
    ) -> Result<(), Error> {
        count(name, splines.len(), MOST_FEATURES)?;
        let mut total = 0.0;
        for (index, (points, rows)) in splines.iter().map(fields).enumerate() {
            let place = format!("{name}[{index}].points");
            ranges(&format!("{name}[{index}]."), &rows)?;
            self.validate_points(&place, points)?;
            let length: f32 = points.windows(2).map(|it| Vec2::from(it[0]).distance(it[1].into())).sum();
            if length < 1.0 {
                return refuse(place, "make no line. Give two or more, at least a metre apart");
            }
            total += length;
        }
        if total > MOST_LENGTH {
            return refuse(name, format!("are {total:.0} m long in all. Keep them to {MOST_LENGTH} m"));
        }
        Ok(())
    }

    fn validate_strokes(&self) -> Result<(), Error> {
        count("strokes", self.strokes.len(), MOST_STROKES)?;
        let (stage, mut paint) = (Area::of_stage(self.size), 0);
        for (index, stroke) in self.strokes.iter().enumerate() {
            let owner = format!("strokes[{index}].");
            ranges(&owner, &[("radius", stroke.radius, 1.0, 64.0), ("strength", stroke.strength, 0.0, 1.0)])?;
            self.validate_points(&format!("{owner}points"), &stroke.points)?;
            if stroke.points.is_empty() {
                return refuse(owner + "points", "are missing. Give one or more");
            }
            paint += stroke.work(stage);
            if paint > MOST_PAINT {
                let problem = format!("cover too much ground. Keep the first {index}, or use smaller ones");
                return refuse("strokes", problem);
            }
        }
        Ok(())
    }
}

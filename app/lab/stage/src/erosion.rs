//! Flow erosion: drops of rain run downhill, take soil where they speed up, and leave it where they slow. They
//! also pull stones from steep ground, and drop those as soon as it eases.

use crate::grid::{Area, Grid};
use crate::noise::ramp;
use crate::{Error, Recipe};
use glam::Vec2;

/// Metres between the points that the rain falls on. Gullies are wider than this.
const CELL: i32 = 2;
const DROPS_PER_CELL: f32 = 2.0;
/// Cells that a drop travels before it has dried.
const LIFE: u32 = 40;
/// The share of its heading that a drop keeps from one cell to the next.
const INERTIA: f32 = 0.25;
/// Metres of soil that a drop can carry for each metre that it falls in a cell.
const CAPACITY: f32 = 3.0;
/// Metres in a cell. A steeper fall carries no more: cliffs are rock, and would otherwise melt.
const MOST_FALL: f32 = 0.7;
/// The shares of its spare capacity that a drop takes up, and of its excess that it drops, in a cell.
const TAKING: f32 = 0.05;
const LEAVING: f32 = 0.2;
/// The falls in a cell, in metres, at which stones start to come loose, and at which none can rest.
const ROLLING: [f32; 2] = [0.8, 2.0];
/// The share of its stones that a drop leaves in a flat cell.
const SETTLING: f32 = 0.3;
/// Stones in a cell that cover half of it.
const HALF_COVER: f32 = 12.0;
const BATCHES: usize = 16;

/// What rain has done to the ground, at any place.
pub(crate) struct Erosion {
    sediment: Grid<f32>,
    stones: Grid<f32>,
}

impl Erosion {
    /// Each drop meets the ground that the last one left, so they fall in turn on one thread.
    pub fn new(
        heights: &Grid<f32>,
        recipe: &Recipe,
        report: impl Fn(f32) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let area = Area { low: heights.area.low / CELL, high: heights.area.high / CELL };
        let (mut worn, mut stones) =
            (Grid::new(area, |point| heights[point * CELL]), Grid::new(area, |_| 0.0));
        let mut rng = fastrand::Rng::with_seed(recipe.seed.into());
        let drops = (area.count() as f32 * DROPS_PER_CELL * recipe.erosion) as usize;
        for batch in 0..BATCHES {
            report(batch as f32 / BATCHES as f32)?;
            for _ in 0..drops / BATCHES {
                let share = Vec2::new(rng.f32(), rng.f32());
                rain(&mut worn, &mut stones, area.low.as_vec2() + share * (area.high - area.low).as_vec2());
            }
        }
        let sediment = Grid::new(area, |point| worn[point] - heights[point * CELL]);
        Ok(Self { sediment: sediment.blurred(area, 1), stones: stones.blurred(area, 1) })
    }

    /// Metres added, or taken if negative.
    pub fn sediment(&self, place: Vec2) -> f32 {
        self.sediment.bilinear(place / CELL as f32)
    }

    /// How much of the ground is under fallen rock, 0 to 1.
    pub fn rubble(&self, place: Vec2) -> f32 {
        let stones = self.stones.bilinear(place / CELL as f32);
        stones / (stones + HALF_COVER)
    }
}

fn rain(ground: &mut Grid<f32>, stones: &mut Grid<f32>, mut place: Vec2) {
    let (mut heading, mut load, mut carried) = (Vec2::ZERO, 0.0, 0.0);
    let edge = ground.area.high.x as f32;
    for age in 0..LIFE {
        let corners = ground.square(place);
        let [a, b, c, d] = corners.map(|(corner, _)| ground[corner]);
        let across = place - corners[0].0.as_vec2();
        let uphill = Vec2::new(b - a, c - a) + (a - b - c + d) * Vec2::new(across.y, across.x);
        heading = (heading * INERTIA - uphill.normalize_or_zero() * (1.0 - INERTIA)).normalize_or_zero();
        let next = place + heading;
        if next.abs().max_element() >= edge {
            return;
        }
        let fall = ground.bilinear(place) - ground.bilinear(next);
        let capacity = fall.min(MOST_FALL) * CAPACITY * ramp(1.0, 0.6, age as f32 / LIFE as f32);
        let left = if fall < 0.0 {
            f32::min(load, -fall)
        } else {
            (load - capacity) * if load > capacity { LEAVING } else { TAKING }
        };
        corners.iter().for_each(|&(corner, weight)| ground[corner] += left * weight);
        let loose = ramp(ROLLING[0], ROLLING[1], fall);
        let settled = carried * SETTLING * (1.0 - loose);
        stones[place.round().as_ivec2()] += settled;
        (place, load, carried) = (next, load - left, carried + loose - settled);
    }
}

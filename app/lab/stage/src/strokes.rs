//! What brushes do to the ground, and how little of it must be sculpted again after an edit.

use crate::grid::{Area, Grid};
use crate::lanes::{Places, ramps};
use crate::noise::mix;
use crate::{Brush, Error, Stroke};
use glam::Vec2;

/// The share of its radius within which a brush that plants or clears has its whole strength.
const CORE: f32 = 0.6;

impl Stroke {
    pub(crate) fn area(&self) -> Area {
        Area::around(self.points.iter().map(|&it| it.into()), self.radius)
    }

    fn legs(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let points = &self.points;
        (0..points.len()).map(|at| [points[at.saturating_sub(1)].into(), points[at].into()])
    }

    /// Points to either side that each new height is taken from.
    fn blur(&self) -> i32 {
        if self.brush == Brush::Smooth { (self.radius as i32 / 3).clamp(1, 8) } else { 0 }
    }

    /// About how many points applying it visits.
    pub(crate) fn work(&self, stage: Area) -> usize {
        let legs: usize = self.legs().map(|leg| Area::around(leg, self.radius).within(stage).count()).sum();
        legs + self.area().within(stage).count() * (2 + self.blur() as usize * 2)
    }

    /// How strongly it acts on each point of `window` that it may reach, 0 to 1.
    pub(crate) fn weights(&self, window: Area) -> Grid<f32> {
        let mut weights = Grid::new(self.area().within(window), |_| 0.0_f32);
        let core = if self.brush.moves_ground() { 0.0 } else { self.radius * CORE };
        for leg in self.legs() {
            let area = Area::around(leg, self.radius).within(window);
            for start in area.row_starts() {
                let row = &mut weights.row_mut(start)[..=(area.high.x - start.x) as usize];
                for (x, four) in (start.x..).step_by(4).zip(row.chunks_mut(4)) {
                    let distances = Places::row(start.with_x(x)).nearest(leg).1;
                    let new = self.strength * ramps(self.radius, core, distances);
                    four.iter_mut().zip(new.to_array()).for_each(|(weight, new)| *weight = weight.max(new));
                }
            }
        }
        weights
    }

    fn sculpt(&self, heights: &mut Grid<f32>) {
        let weights = self.weights(heights.area);
        let area = weights.area;
        if area.is_empty() {
            return;
        }
        if self.brush == Brush::Smooth {
            let even = heights.blurred(area, self.blur());
            area.points().for_each(|point| heights[point] = mix(heights[point], even[point], weights[point]));
        } else {
            let rise = self.radius * if self.brush == Brush::Raise { 0.5 } else { -0.5 };
            area.points().for_each(|point| heights[point] += rise * weights[point]);
        }
    }
}

/// `bedrock` after `strokes`. `before` is the same bedrock after some other strokes, and saves most of the work.
/// The area holds every point at which the result differs from it.
pub(crate) fn sculpted(
    bedrock: &Grid<f32>,
    strokes: &[Stroke],
    before: Option<(&Grid<f32>, &[Stroke])>,
    carry_on: impl Fn() -> Result<(), Error>,
) -> Result<(Grid<f32>, Area), Error> {
    let (heights, old) = before.unwrap_or((bedrock, &[]));
    let mut heights = heights.clone();
    let [old, new] =
        [old, strokes].map(|all| all.iter().filter(|it| it.brush.moves_ground()).collect::<Vec<_>>());
    let apply = |strokes: &[&Stroke], heights: &mut Grid<f32>| {
        strokes.iter().try_for_each(|stroke| carry_on().map(|()| stroke.sculpt(heights)))
    };
    if let Some(added) = new.strip_prefix(old.as_slice()) {
        apply(added, &mut heights)?;
        return Ok((heights, added.iter().map(|it| it.area()).fold(Area::EMPTY, Area::union)));
    }
    let changed = changed(&old, &new).within(bedrock.area);
    // Smoothing reads around itself, so what it reads must be right too. The rest of the window may come out wrong.
    let read =
        |needed: Area, stroke: &&Stroke| needed.union(stroke.area().within(needed).grown(stroke.blur()));
    let window = new.iter().rev().fold(changed, read).within(bedrock.area);
    let mut patch = Grid::new(window, |point| bedrock[point]);
    apply(&new, &mut patch)?;
    changed.points().for_each(|point| heights[point] = patch[point]);
    Ok((heights, changed))
}

/// Where the two lists can leave different heights: under the strokes that differ, and wherever later smoothing
/// spreads that.
fn changed(old: &[&Stroke], new: &[&Stroke]) -> Area {
    let first = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[first..], &new[first..]);
    let last = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (differing, later) = new.split_at(new.len() - last);
    let under =
        old[..old.len() - last].iter().chain(differing).map(|it| it.area()).fold(Area::EMPTY, Area::union);
    later.iter().fold(under, |area, stroke| area.union(area.grown(stroke.blur()).within(stroke.area())))
}

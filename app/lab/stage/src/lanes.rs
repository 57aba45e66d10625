//! Four places at once, for the loops over rivers, roads and strokes. Each lane gets the bits that it would get alone.

use crate::grid::{Area, Grid};
use glam::{IVec2, Vec2, Vec4};

#[derive(Clone, Copy)]
pub(crate) struct Places {
    x: Vec4,
    z: Vec4,
}

impl Places {
    /// The same in every lane.
    pub fn splat(place: Vec2) -> Self {
        Self { x: Vec4::splat(place.x), z: Vec4::splat(place.y) }
    }

    /// From `start` along X, a metre apart.
    #[inline]
    pub fn row(start: IVec2) -> Self {
        Self { x: Vec4::new(0.0, 1.0, 2.0, 3.0) + start.x as f32, z: Vec4::splat(start.y as f32) }
    }

    /// A number for each.
    pub fn map(self, value: impl Fn(Vec2) -> f32) -> Vec4 {
        Vec4::from_array(std::array::from_fn(|lane| value(Vec2::new(self.x[lane], self.z[lane]))))
    }

    #[inline]
    pub fn distance_squared(self, to: Vec2) -> Vec4 {
        let (x, z) = (self.x - to.x, self.z - to.y);
        x * x + z * z
    }

    /// As [`nearest`](crate::spline::nearest).
    #[inline]
    pub fn nearest(self, [from, to]: [Vec2; 2]) -> (Vec4, Vec4) {
        let along = to - from;
        let ahead = (self.x - from.x) * along.x + (self.z - from.y) * along.y;
        let share = (ahead / along.length_squared().max(1e-12)).max(Vec4::ZERO).min(Vec4::ONE);
        let (x, z) = (self.x - (from.x + along.x * share), self.z - (from.y + along.y * share));
        (share, sqrt(x * x + z * z))
    }
}

/// As [`ramp`](crate::noise::ramp).
#[inline]
pub(crate) fn ramps(from: f32, to: f32, values: Vec4) -> Vec4 {
    let share = ((values - from) / (to - from)).max(Vec4::ZERO).min(Vec4::ONE);
    share * share * (3.0 - 2.0 * share)
}

/// One instruction, where glam's is four.
#[inline]
fn sqrt(values: Vec4) -> Vec4 {
    wide::f32x4::from_array(values.to_array()).sqrt().to_array().into()
}

/// The `values` at each point of `area`, from those of `items` whose `reach` comes near it, in their order.
pub(crate) fn sample_grid<I: Copy, T>(
    area: Area,
    items: &[I],
    reach: impl Fn(&I) -> Area,
    values: impl Fn(&[I], Places) -> [T; 4],
) -> Grid<T> {
    /// Points along a side of the squares that each have one list of what is near.
    const BLOCK: i32 = 8;
    let reaches: Vec<Area> = items.iter().map(reach).collect();
    let (mut all, mut near) = (Vec::with_capacity(area.count()), Vec::new());
    for z in area.low.y..=area.high.y {
        let starts = (area.low.x..=area.high.x).step_by(BLOCK as usize);
        let end = |start: i32| area.high.x.min(start + BLOCK - 1);
        if (z - area.low.y) % BLOCK == 0 {
            let near_block = |start: i32| {
                let block = Area { low: IVec2::new(start, z), high: IVec2::new(end(start), z + BLOCK - 1) };
                let met = items.iter().zip(&reaches).filter(|(_, it)| it.meets(block));
                met.map(|(item, _)| *item).collect::<Vec<_>>()
            };
            near = starts.clone().map(near_block).collect();
        }
        for (start, near) in starts.zip(&near) {
            let end = end(start);
            for x in (start..=end).step_by(4) {
                let places = Places::row(IVec2::new(x, z));
                all.extend(values(near, places).into_iter().take((end - x + 1) as usize));
            }
        }
    }
    Grid { area, values: all }
}

//! Values at whole metres. Throughout the crate, a 2D vector's `y` is the world's Z.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::ops::{Add, Index, IndexMut, Mul};

/// A rectangle of points, both ends included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Area {
    pub low: IVec2,
    pub high: IVec2,
}

impl Area {
    pub const EMPTY: Self = Self { low: IVec2::splat(1 << 20), high: IVec2::splat(-(1 << 20)) };

    pub fn of_stage(size: u32) -> Self {
        let high = IVec2::splat(size as i32 / 2);
        Self { low: -high, high }
    }

    /// Holds everything within `reach` of `places`.
    pub fn around(places: impl IntoIterator<Item = Vec2>, reach: f32) -> Self {
        let area =
            |it: Vec2| Self { low: (it - reach).floor().as_ivec2(), high: (it + reach).ceil().as_ivec2() };
        places.into_iter().map(area).fold(Self::EMPTY, Self::union)
    }

    pub fn is_empty(self) -> bool {
        self.low.cmpgt(self.high).any()
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn within(self, other: Self) -> Self {
        let common = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if common.is_empty() { Self::EMPTY } else { common }
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn count(self) -> usize {
        let sides = (self.high - self.low + 1).max(IVec2::ZERO);
        sides.x as usize * sides.y as usize
    }

    pub fn row_starts(self) -> impl Iterator<Item = IVec2> {
        (self.low.y..=self.high.y).map(move |z| self.low.with_y(z))
    }

    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = IVec2> {
        (self.low.y..=self.high.y)
            .flat_map(move |z| (self.low.x..=self.high.x).map(move |x| IVec2::new(x, z)))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Grid<T> {
    pub area: Area,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T> Grid<T> {
    pub fn new(area: Area, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut values = Vec::with_capacity(area.count());
        for z in area.low.y..area.high.y + 1 {
            values.extend((area.low.x..area.high.x + 1).map(|x| value(IVec2::new(x, z))));
        }
        Self { area, values }
    }

    pub fn in_parallel(area: Area, value: impl Fn(IVec2) -> T + Sync) -> Self
    where
        T: Send,
    {
        let width = area.high.x - area.low.x + 1;
        let point = |index: i32| area.low + IVec2::new(index % width, index / width);
        Self { area, values: (0..area.count() as i32).into_par_iter().map(|it| value(point(it))).collect() }
    }

    #[inline]
    fn offset(&self, point: IVec2) -> usize {
        let Area { low, high } = self.area;
        let [x, z] =
            [point.x.min(high.x).max(low.x).abs_diff(low.x), point.y.min(high.y).max(low.y).abs_diff(low.y)];
        z as usize * (high.x.abs_diff(low.x) as usize + 1) + x as usize
    }

    /// The values from `start` to the end of its row.
    pub fn row(&self, start: IVec2) -> &[T] {
        &self.values[self.offset(start)..=self.offset(start.with_x(self.area.high.x))]
    }

    pub fn row_mut(&mut self, start: IVec2) -> &mut [T] {
        let row = self.offset(start)..=self.offset(start.with_x(self.area.high.x));
        &mut self.values[row]
    }

    /// Copies `patch` over the points that it covers, which must all be here.
    pub fn paste(&mut self, patch: &Self)
    where
        T: Copy,
    {
        for start in patch.area.row_starts() {
            let row = patch.row(start);
            self.row_mut(start)[..row.len()].copy_from_slice(row);
        }
    }

    /// The cell that holds `place`, or the nearest, and how far across it that is.
    #[inline]
    fn cell(&self, place: Vec2) -> (IVec2, Vec2) {
        let cell = place.floor().as_ivec2().clamp(self.area.low, self.area.high - 1);
        (cell, (place - cell.as_vec2()).max(Vec2::ZERO).min(Vec2::ONE))
    }

    /// The drawn triangle at `place`, in any grid of this area.
    #[inline]
    pub fn facet(&self, place: Vec2) -> Facet {
        let (cell, Vec2 { x, y }) = self.cell(place);
        let ([a, b, c], weights) = match x + y <= 1.0 {
            true => ([cell, cell + IVec2::Y, cell + IVec2::X], [1.0 - x - y, y, x]),
            false => ([cell + IVec2::Y, cell + 1, cell + IVec2::X], [1.0 - x, x + y - 1.0, 1.0 - y]),
        };
        Facet { points: [a, b, c], offsets: [self.offset(a), self.offset(b), self.offset(c)], weights }
    }

    /// `field` across the drawn triangle.
    pub fn blend<V: Blend>(&self, place: Vec2, field: impl Fn(&T) -> V) -> V {
        self.facet(place).blend(self, field)
    }

    /// The four corners of the cell at `place`, and their bilinear weights.
    pub fn square(&self, place: Vec2) -> [(IVec2, f32); 4] {
        let (cell, Vec2 { x, y }) = self.cell(place);
        [
            (cell, (1.0 - x) * (1.0 - y)),
            (cell + IVec2::X, x * (1.0 - y)),
            (cell + IVec2::Y, (1.0 - x) * y),
            (cell + 1, x * y),
        ]
    }
}

/// What can be weighed and summed across a triangle.
pub(crate) trait Blend: Mul<f32, Output = Self> + Add<Output = Self> + Sized {}

impl<V: Mul<f32, Output = V> + Add<Output = V>> Blend for V {}

/// A place's triangle, found once to be read many times.
pub(crate) struct Facet {
    /// Anticlockwise from above.
    pub points: [IVec2; 3],
    offsets: [usize; 3],
    weights: [f32; 3],
}

impl Facet {
    #[inline]
    pub fn corners<'a, T>(&self, grid: &'a Grid<T>) -> [&'a T; 3] {
        let [a, b, c] = self.offsets;
        [&grid.values[a], &grid.values[b], &grid.values[c]]
    }

    #[inline]
    pub fn blend<T, V: Blend>(&self, grid: &Grid<T>, field: impl Fn(&T) -> V) -> V {
        let [a, b, c] = self.corners(grid);
        field(a) * self.weights[0] + field(b) * self.weights[1] + field(c) * self.weights[2]
    }
}

impl Grid<f32> {
    pub fn bilinear(&self, place: Vec2) -> f32 {
        self.square(place).iter().map(|&(corner, weight)| self[corner] * weight).sum()
    }

    /// The rise per point along each axis, between those `reach` to either side.
    #[inline]
    pub fn gradient(&self, point: IVec2, reach: i32) -> Vec2 {
        let (low, high) = (point - reach, point + reach);
        let rise = Vec2::new(
            self[point.with_x(high.x)] - self[point.with_x(low.x)],
            self[point.with_y(high.y)] - self[point.with_y(low.y)],
        );
        rise / (2 * reach) as f32
    }

    /// The mean of the square within `reach`, over `area`. Each is summed afresh, so it is the same for any area.
    pub fn blurred(&self, area: Area, reach: i32) -> Self {
        let mean = |grid: &Self, point: IVec2, axis: IVec2| {
            (-reach..=reach).map(|step| grid[point + axis * step]).sum::<f32>() / (2 * reach + 1) as f32
        };
        let rows = Self::new(area.grown(reach), |point| mean(self, point, IVec2::X));
        Self::new(area, |point| mean(&rows, point, IVec2::Y))
    }

    /// Holds the points of `area` at which the two have different bits. They must cover the same points.
    pub fn difference(&self, other: &Self, area: Area) -> Area {
        let area = area.within(self.area);
        let in_row = |z: i32| {
            let row = self.offset(area.low.with_y(z))..=self.offset(area.high.with_y(z));
            let pairs = self.values[row.clone()].iter().zip(&other.values[row]);
            let differs = |(a, b): (&f32, &f32)| a.to_bits() != b.to_bits();
            let ends = [pairs.clone().position(differs)?, pairs.clone().rposition(differs)?];
            let [low, high] = ends.map(|it| IVec2::new(area.low.x + it as i32, z));
            Some(Area { low, high })
        };
        (area.low.y..=area.high.y).filter_map(in_row).fold(Area::EMPTY, Area::union)
    }
}

/// A point outside reads as the nearest inside.
impl<T> Index<IVec2> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, point: IVec2) -> &T {
        &self.values[self.offset(point)]
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, point: IVec2) -> &mut T {
        let offset = self.offset(point);
        &mut self.values[offset]
    }
}

/// How a stage divides into tiles, which are counted row by row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tiling {
    pub stage: Area,
    pub across: i32,
}

impl Tiling {
    const SIDE: i32 = crate::TILE as i32;

    pub fn new(size: u32) -> Self {
        Self { stage: Area::of_stage(size), across: size as i32 / Self::SIDE }
    }

    pub fn count(self) -> usize {
        (self.across * self.across) as usize
    }

    pub fn column_and_row(self, tile: usize) -> IVec2 {
        IVec2::new(tile as i32 % self.across, tile as i32 / self.across)
    }

    pub fn area(self, tile: usize) -> Area {
        let low = self.stage.low + self.column_and_row(tile) * Self::SIDE;
        Area { low, high: low + Self::SIDE }
    }

    fn nearest(self, point: IVec2) -> IVec2 {
        (point.clamp(self.stage.low, self.stage.high - 1) - self.stage.low) / Self::SIDE
    }

    /// The tile under `place`, or the nearest.
    pub fn at(self, place: Vec2) -> usize {
        let tile = self.nearest(place.floor().as_ivec2());
        (tile.y * self.across + tile.x) as usize
    }

    /// Those that share a point with `area`, and perhaps some that are a metre off.
    pub fn touching(self, area: Area) -> impl Iterator<Item = usize> {
        let area = area.within(self.stage);
        let tiles = Area { low: self.nearest(area.low - 1), high: self.nearest(area.high) };
        let tiles = if area.is_empty() { Area::EMPTY } else { tiles };
        tiles.points().map(move |tile| (tile.y * self.across + tile.x) as usize)
    }

    /// For each tile, the items whose area touches it, in their order.
    pub fn per_tile<T: Clone>(
        self,
        items: impl IntoIterator<Item = T>,
        area: impl Fn(&T) -> Area,
    ) -> Vec<Vec<T>> {
        let mut lists = vec![Vec::new(); self.count()];
        for item in items {
            self.touching(area(&item)).for_each(|tile| lists[tile].push(item.clone()));
        }
        lists
    }
}

/// A place on the map, at a height.
pub(crate) fn lifted(place: Vec2, height: f32) -> Vec3 {
    place.extend(height).xzy()
}

/// The least and the most.
pub(crate) fn span(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
}

//! The triangles of the ground and the water.
//!
//! Grass is smooth. Triangles are cut, within their own planes, along the edges of roads and rock and between the
//! bands of the rock, so that those are crisp while the surface stays the collider's.

use crate::grid::{Area, Grid, lifted, span};
use crate::ground::Ground;
use crate::noise::{mix, rng};
use crate::palette::{self, BANDS_PER_STRATUM};
use crate::{Mesh, TILE, TILE_POINTS, WaterMesh};
use glam::{IVec2, Vec3, Vec4};

/// A triangle that crosses more bands than this is one colour, which bounds the mesh of a sheer heightmap.
const MOST_BANDS: i32 = 8;

/// How far apart a mesh's points are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Detail {
    /// 1 m: the collider's surface.
    Full,
    /// 2 m.
    Half,
    /// 4 m.
    Quarter,
}

impl Detail {
    fn step(self) -> i32 {
        1 << self as i32
    }
}

#[derive(Clone, Copy, Default)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    color: Vec3,
    rock: f32,
    road: f32,
    band: f32,
}

/// What is known at a corner of a polygon, and can be found along its edges.
trait Lerp: Copy {
    fn lerp_to(&self, other: &Self, share: f32) -> Self;
}

/// A position and a band, which is all that a corner of flat rock needs.
impl Lerp for Vec4 {
    fn lerp_to(&self, other: &Self, share: f32) -> Self {
        *self + (*other - *self) * share
    }
}

impl Lerp for Corner {
    fn lerp_to(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: self.normal.lerp(other.normal, share).normalize(),
            color: self.color.lerp(other.color, share),
            rock: mix(self.rock, other.rock, share),
            road: mix(self.road, other.road, share),
            band: mix(self.band, other.band, share),
        }
    }
}

/// A convex polygon, and the room in which it is cut.
#[derive(Default)]
struct Cutter<C> {
    rest: Vec<C>,
    below: Vec<C>,
    spare: Vec<C>,
}

impl<C: Lerp> Cutter<C> {
    /// Returns the part where `field` is below 0, and keeps the rest.
    fn cut(&mut self, field: impl Fn(&C) -> f32) -> &[C] {
        self.below.clear();
        if self.rest.iter().all(|it| field(it) >= 0.0) {
            return &[];
        }
        std::mem::swap(&mut self.rest, &mut self.spare);
        self.rest.clear();
        for (at, corner) in self.spare.iter().enumerate() {
            let (next, is_below) = (self.spare.get(at + 1).unwrap_or(&self.spare[0]), field(corner) < 0.0);
            if is_below { &mut self.below } else { &mut self.rest }.push(*corner);
            if is_below != (field(next) < 0.0) {
                // Always from below, so that the triangle across this edge finds the same point.
                let (low, high) = if is_below { (corner, next) } else { (next, corner) };
                let cut = low.lerp_to(high, field(low) / (field(low) - field(high)));
                self.below.push(cut);
                self.rest.push(cut);
            }
        }
        &self.below
    }
}

/// Each cell and its two triangles, as parry's height field divides it. They index a grid of the cells' corners.
fn triangles(cells: Area) -> impl Iterator<Item = (IVec2, [[usize; 3]; 2])> {
    let width = (cells.high.x - cells.low.x + 2) as usize;
    cells.points().map(move |cell| {
        let at = (cell.y - cells.low.y) as usize * width + (cell.x - cells.low.x) as usize;
        (cell, [[at, at + width, at + 1], [at + width, at + width + 1, at + 1]])
    })
}

impl Ground {
    pub fn mesh(&self, detail: Detail) -> Mesh {
        let (step, low) = (detail.step(), self.points.area.low);
        let cells = Area { low: IVec2::ZERO, high: IVec2::splat(TILE as i32 / step - 1) };
        let corners =
            Grid::new(Area { high: cells.high + 1, ..cells }, |at| self.corner(low + at * step, step));
        let (mut mesh, mut cutters) = (Mesh::with_capacity(capacity(&corners)), Default::default());
        let mut shared = vec![None; corners.values.len()];
        for (cell, halves) in triangles(cells) {
            for (half, [a, b, c]) in halves.into_iter().enumerate() {
                let triangle = [&corners.values[a], &corners.values[b], &corners.values[c]];
                if triangle.iter().all(|it| it.rock < 0.0 && it.road >= 0.0) {
                    for at in [a, b, c] {
                        let Corner { position, normal, color, .. } = &corners.values[at];
                        let index =
                            *shared[at].get_or_insert_with(|| mesh.vertex(*position, *normal, *color));
                        mesh.indices.push(index);
                    }
                } else {
                    let shade = mix(0.95, 1.05, rng(0, half as u8, low + cell * step).f32());
                    paint(&mut mesh, &mut cutters, triangle, shade);
                }
            }
        }
        self.add_skirts(&mut mesh, step);
        mesh
    }

    fn corner(&self, at: IVec2, step: i32) -> Corner {
        let point = &self.points[at];
        Corner {
            position: lifted(at.as_vec2(), point.height),
            normal: point.normal,
            color: point.color,
            rock: point.rock,
            // Coarse points miss a road's middle, which would break it up. It ends at the water.
            road: (point.road - 0.2 * (step - 1) as f32).max(0.6 - point.shore),
            band: point.stratum * BANDS_PER_STRATUM,
        }
    }

    /// Walls that hang from the edges, below where a neighbour's edge is at any detail. Around the stage they go
    /// down to its bottom.
    fn add_skirts(&self, mesh: &mut Mesh, step: i32) {
        let Area { low, high } = self.points.area;
        let coarsest = Detail::Quarter.step();
        let sides = [
            (low, IVec2::X),
            (low.with_x(high.x), IVec2::Y),
            (high, -IVec2::X),
            (low.with_y(high.y), -IVec2::Y),
        ];
        for (start, along) in sides {
            let outward = -along.perp();
            let is_outer = start.dot(outward) == self.stage.high.x;
            let edge: Vec<f32> = (0..=TILE as i32).map(|it| self.points[start + along * it].height).collect();
            let post = |metres: i32| {
                let at = start + along * metres;
                let top = self.corner(at, step);
                let near = (metres - 2 * coarsest).max(0) as usize
                    ..=(metres + 2 * coarsest).min(TILE as i32) as usize;
                let foot = edge[near].iter().copied().fold(f32::INFINITY, f32::min) - 0.25;
                if is_outer {
                    let normal = lifted(outward.as_vec2(), 0.0);
                    let foot = top.position.with_y(foot.min(self.bottom));
                    return [[top.position, normal, palette::EARTH], [foot, normal, palette::EARTH * 0.75]];
                }
                let color = if top.rock < 0.0 { top.color } else { palette::band(0) };
                [top.position, top.position.with_y(foot)].map(|it| [it, top.normal, color])
            };
            let posts: Vec<_> = (0..=TILE as i32 / step).map(|it| post(it * step)).collect();
            posts.windows(2).for_each(|it| mesh.polygon([it[0][0], it[1][0], it[1][1], it[0][1]]));
        }
    }

    pub fn water_mesh(&self) -> Option<WaterMesh> {
        let Grid { area, values: points } = &self.points;
        let is_wet: Vec<bool> = points.iter().map(|it| it.surface > it.height).collect();
        if !is_wet.contains(&true) {
            return None;
        }
        let (mut mesh, mut shared) = (WaterMesh::default(), vec![None; points.len()]);
        let all = triangles(Area { high: area.high - 1, ..*area }).flat_map(|(_, halves)| halves);
        all.filter(|&[a, b, c]| is_wet[a] || is_wet[b] || is_wet[c]).flatten().for_each(|at| {
            let index = *shared[at].get_or_insert_with(|| {
                let point = &points[at];
                let place = area.low + IVec2::new((at % TILE_POINTS) as i32, (at / TILE_POINTS) as i32);
                mesh.positions.push(lifted(place.as_vec2(), point.surface).to_array());
                mesh.depths.push(point.surface - point.height);
                mesh.flows.push(point.current.to_array());
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(index);
        });
        Some(mesh)
    }
}

/// A triangle with some road or rock on it. Rock is faceted, and `shade` sets each facet off from the next.
fn paint(
    mesh: &mut Mesh,
    (edges, rock): &mut (Cutter<Corner>, Cutter<Vec4>),
    [a, b, c]: [&Corner; 3],
    shade: f32,
) {
    let banded = |corner: &Corner| corner.position.extend(corner.band);
    rock.rest.clear();
    if [a, b, c].iter().all(|it| it.road >= 0.0 && it.rock >= 0.0) {
        rock.rest.extend_from_slice(&[banded(a), banded(b), banded(c)]);
    } else {
        edges.rest.clear();
        edges.rest.extend_from_slice(&[*a, *b, *c]);
        mesh.polygon(
            edges.cut(|it| it.road).iter().map(|it| [it.position, it.normal, palette::road(it.road)]),
        );
        mesh.polygon(edges.cut(|it| it.rock).iter().map(|it| [it.position, it.normal, it.color]));
        if edges.rest.is_empty() {
            return;
        }
        rock.rest.extend(edges.rest.iter().map(banded));
    }
    let normal = (b.position - a.position).cross(c.position - a.position).normalize();
    let [first, last] = span(rock.rest.iter().map(|it| it.w)).map(|it| it.floor() as i32);
    let mut add = |part: &[Vec4], band: i32| {
        mesh.plain(part.iter().map(|it| it.truncate()), normal, palette::band(band) * shade);
    };
    if last - first <= MOST_BANDS {
        (first..last).for_each(|band| add(rock.cut(|it| it.w - (band + 1) as f32), band));
    }
    add(&rock.rest, last);
}

/// A little more than the vertices and indices of a mesh. A cliff's are megabytes, which growing would copy.
fn capacity(corners: &Grid<Corner>) -> [usize; 2] {
    let (all, width) = (&corners.values, corners.area.high.x as usize + 1);
    let (mut painted, mut cuts) = (0, 0.0);
    for ((corner, beside), ahead) in all.iter().zip(&all[1..]).zip(&all[width..]) {
        painted += usize::from(corner.rock >= 0.0 || corner.road < 0.0);
        if corner.rock >= 0.0 {
            let rise = (beside.band - corner.band).abs() + (ahead.band - corner.band).abs();
            cuts += rise.min(MOST_BANDS as f32);
        }
    }
    // A cell has two triangles, and a cut adds four vertices and two triangles to one.
    let (cuts, skirts) = (2 * cuts as usize, 4 * width);
    [all.len() + 4 * skirts + 12 * painted + 4 * cuts, 6 * (all.len() + skirts + 2 * painted + cuts)]
}

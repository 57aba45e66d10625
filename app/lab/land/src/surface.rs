//! The triangles of the ground and the water.
//!
//! Grass is smooth. Triangles are cut, within their own planes, along the edges of roads and rock and between the
//! bands of the rock, so that those are crisp while the surface stays the collider's.

use crate::grid::{Area, Grid};
use crate::ground::{Ground, lifted};
use crate::noise::{dice, mix};
use crate::palette::{self, BANDS_PER_STRATUM};
use crate::{Mesh, TILE, WaterMesh};
use glam::{IVec2, Vec3};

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

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    color: Vec3,
    rock: f32,
    road: f32,
    band: f32,
}

impl Corner {
    fn towards(&self, other: &Self, share: f32) -> Self {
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

/// The parts of a convex polygon where `field` is below 0, and where it is not.
fn split(polygon: &[Corner], field: impl Fn(&Corner) -> f32) -> [Vec<Corner>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for (corner, next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let is_below = field(corner) < 0.0;
        parts[usize::from(!is_below)].push(*corner);
        if is_below != (field(next) < 0.0) {
            // Always from below, so that the triangle across this edge finds the same point.
            let (low, high) = if is_below { (corner, next) } else { (next, corner) };
            let cut = low.towards(high, field(low) / (field(low) - field(high)));
            parts.iter_mut().for_each(|part| part.push(cut));
        }
    }
    parts
}

/// A cell's two triangles, as parry's height field divides it.
fn triangles(cell: IVec2) -> [[IVec2; 3]; 2] {
    [[cell, cell + IVec2::Y, cell + IVec2::X], [cell + IVec2::Y, cell + 1, cell + IVec2::X]]
}

impl Ground {
    pub fn mesh(&self, detail: Detail) -> Mesh {
        let (step, low) = (detail.step(), self.points.area.low);
        let cells = Area { low: IVec2::ZERO, high: IVec2::splat(TILE as i32 / step - 1) };
        let corners =
            Grid::new(Area { high: cells.high + 1, ..cells }, |at| self.corner(low + at * step, step));
        let mut mesh = Mesh::default();
        let mut shared = Grid::new(corners.area, |_| None);
        for cell in cells.points() {
            for (half, triangle) in triangles(cell).into_iter().enumerate() {
                if triangle.iter().all(|&at| corners[at].rock < 0.0 && corners[at].road >= 0.0) {
                    for at in triangle {
                        let Corner { position, normal, color, .. } = corners[at];
                        let index = *shared[at].get_or_insert_with(|| mesh.vertex(position, normal, color));
                        mesh.indices.push(index);
                    }
                } else {
                    let shade = mix(0.95, 1.05, dice(0, half as u8, low + cell * step).f32());
                    paint(&mut mesh, triangle.map(|at| corners[at]), shade);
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
            let post = |metres: i32| {
                let at = start + along * metres;
                let top = self.corner(at, step);
                let near = (-2 * coarsest..=2 * coarsest).map(|it| self.points[at + along * it].height);
                let foot = near.fold(f32::INFINITY, f32::min) - 0.25;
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
        let area = self.points.area;
        let mut mesh = WaterMesh::default();
        let mut shared = Grid::new(area, |_| None);
        let is_wet = |&at: &IVec2| self.points[at].surface > self.points[at].height;
        let cells = Area { high: area.high - 1, ..area }.points();
        for at in cells.flat_map(triangles).filter(|it| it.iter().any(is_wet)).flatten() {
            let index = *shared[at].get_or_insert_with(|| {
                let point = &self.points[at];
                mesh.positions.push(lifted(at.as_vec2(), point.surface).to_array());
                mesh.depths.push(point.surface - point.height);
                mesh.flows.push(point.current.to_array());
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(index);
        }
        (!mesh.indices.is_empty()).then_some(mesh)
    }
}

/// A triangle with some road or rock on it. Rock is faceted, and `shade` sets each facet off from the next.
fn paint(mesh: &mut Mesh, triangle: [Corner; 3], shade: f32) {
    let [road, rest] = split(&triangle, |it| it.road);
    mesh.polygon(road.iter().map(|it| [it.position, it.normal, palette::road(it.road)]));
    let [grass, mut rock] = split(&rest, |it| it.rock);
    mesh.polygon(grass.iter().map(|it| [it.position, it.normal, it.color]));
    let [a, b, c] = triangle.map(|it| it.position);
    let normal = (b - a).cross(c - a).normalize();
    let bands = rock.iter().map(|it| it.band.floor() as i32);
    let (Some(first), Some(last)) = (bands.clone().min(), bands.max()) else { return };
    let mut add = |part: &[Corner], band: i32| {
        mesh.polygon(part.iter().map(|it| [it.position, normal, palette::band(band) * shade]));
    };
    if last - first <= MOST_BANDS {
        for band in first..last {
            let [below, above] = split(&rock, |it| it.band - (band + 1) as f32);
            add(&below, band);
            rock = above;
        }
    }
    add(&rock, last);
}

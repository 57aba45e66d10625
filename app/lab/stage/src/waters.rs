//! The surfaces of rivers and lakes, and the beds and banks that they carve.

use crate::Recipe;
use crate::grid::{Area, Grid};
use crate::lanes::{Places, ramps};
use crate::noise::{Noise, mix, ramp};
use crate::spline::{smoothed, stations};
use glam::{Vec2, Vec4};
use std::cell::LazyCell;

/// Metres between a river's stations.
const SPACING: f32 = 2.0;
/// Metres that water lies below the ground beside it.
const FREEBOARD: f32 = 0.45;
/// The steepest rapids, in metres a metre. Above a greater drop, a river cuts back into the ground.
const STEEPEST: f32 = 0.3;
/// Metres from the shore beyond which the ground is left alone.
const BANK: f32 = 26.0;
/// Metres from the shore within which the ground is kept above the water, and the water's surface is known.
pub(crate) const LEVEE: f32 = 3.0;
/// Metres by which noise moves a river's shore, at most.
const WANDER: f32 = 1.0;
const SHORE_SAMPLES: u32 = 48;

/// A lake, or a place on a river.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Station {
    place: Vec2,
    radius: f32,
    surface: f32,
    depth: f32,
    speed: f32,
    /// The index of its river. A lake has none.
    river: Option<usize>,
}

/// A river from one station to the next, or a lake, whose ends are the same.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Reach {
    ends: [Vec2; 2],
    surfaces: [f32; 2],
    radius: f32,
    depth: f32,
    current: Vec2,
    is_lake: bool,
}

impl Reach {
    pub fn area(&self) -> Area {
        Area::around(self.ends, self.radius + BANK + WANDER)
    }
}

pub(crate) fn reaches(recipe: &Recipe, heights: &Grid<f32>) -> Vec<Reach> {
    let mut all = Vec::new();
    for (index, river) in recipe.rivers.iter().enumerate() {
        let (line, radius) = (stations(&river.points, SPACING), river.width / 2.0);
        let ground: Vec<f32> = line.iter().map(|&place| lowest(heights, place, radius, 8)).collect();
        all.extend(line.iter().zip(smoothed(&ground, 4)).map(|(&place, ground)| Station {
            place,
            radius,
            surface: ground - FREEBOARD,
            depth: river.depth,
            speed: river.speed,
            river: Some(index),
        }));
    }
    all.extend(recipe.lakes.iter().map(|lake| {
        let (place, radius) = (lake.center.into(), lake.radius);
        let surface = lowest(heights, place, radius * 0.8, SHORE_SAMPLES) - FREEBOARD;
        Station { place, radius, surface, depth: lake.depth, speed: 0.0, river: None }
    }));
    settle(&mut all);
    let lakes = all.iter().filter(|it| it.river.is_none()).map(|it| [it, it]);
    let rivers = all.windows(2).filter(|it| it[0].river.is_some() && it[0].river == it[1].river);
    let reach = |[from, to]: [&Station; 2]| {
        let speedup = 1.0 + ramp(0.0, STEEPEST, (from.surface - to.surface) / SPACING) * 1.5;
        Reach {
            ends: [from.place, to.place],
            surfaces: [from.surface, to.surface],
            radius: from.radius,
            depth: from.depth,
            current: (to.place - from.place).normalize_or_zero() * from.speed * speedup,
            is_lake: from.river.is_none(),
        }
    };
    rivers.map(|it| [&it[0], &it[1]]).chain(lakes).map(reach).collect()
}

/// Of `samples` places on a circle.
fn lowest(heights: &Grid<f32>, center: Vec2, radius: f32, samples: u32) -> f32 {
    let place =
        |it: u32| center + Vec2::from_angle(it as f32 / samples as f32 * std::f32::consts::TAU) * radius;
    (0..samples).map(|it| heights.bilinear(place(it))).fold(f32::INFINITY, f32::min)
}

/// Lowers surfaces as little as will make no river rise, none fall too steeply, and waters that meet agree.
/// Those are shortest paths, so this is Dijkstra's method: the lowest station that is left is final.
fn settle(stations: &mut [Station]) {
    let mut open: Vec<usize> = (0..stations.len()).collect();
    while let Some(at) =
        (0..open.len()).min_by(|&a, &b| stations[open[a]].surface.total_cmp(&stations[open[b]].surface))
    {
        let index = open.swap_remove(at);
        let low = stations[index];
        for &other in &open {
            let it = &mut stations[other];
            let touch = low.radius + it.radius + 2.0 * (LEVEE + WANDER);
            // A river meets itself only where it has looped back.
            let is_nearby_stretch = low.river.is_some()
                && low.river == it.river
                && index.abs_diff(other) as f32 * SPACING < 2.0 * touch;
            if is_nearby_stretch {
                let rise = index.saturating_sub(other) as f32 * SPACING * STEEPEST;
                it.surface = it.surface.min(low.surface + rise);
            } else if low.place.distance_squared(it.place) < touch * touch {
                it.surface = low.surface;
            }
        }
    }
}

/// How a place lies to the water around it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Waterside {
    /// Metres to the nearest shore; negative in the water.
    pub shore: f32,
    pub surface: f32,
    pub depth: f32,
    pub current: Vec2,
}

impl Waterside {
    const DRY: Self = Self { shore: BANK, surface: 0.0, depth: 0.0, current: Vec2::ZERO };

    /// Reaches that are too far to matter change no bit of it, so tiles with different lists agree on their edges.
    pub fn at(reaches: &[Reach], noise: &Noise, places: Places) -> [Self; 4] {
        if reaches.is_empty() {
            return [Self::DRY; 4];
        }
        let wander = LazyCell::new(|| places.map(|place| noise.at(place, 17.0) * WANDER));
        let [mut depth, mut surfaces, mut weights, mut stillness] = [Vec4::ZERO; 4];
        // Of the reach whose shore is nearest.
        let (mut nearest, [mut its_surface, mut its_inward, mut flow_x, mut flow_z]) =
            (Vec4::splat(BANK), [Vec4::ZERO; 4]);
        for reach in reaches {
            let range = reach.radius + BANK + WANDER + SPACING;
            let is_near = places.distance_squared(reach.ends[0]).cmple(Vec4::splat(range * range));
            if !is_near.any() {
                continue;
            }
            let (share, distance) = places.nearest(reach.ends);
            let radius = match reach.is_lake {
                true => places
                    .map(|it| reach.radius * (0.8 + 0.15 * noise.fractal(it, reach.radius * 1.7, 3, 0.4))),
                false => reach.radius + *wander * (reach.radius / 6.0).min(1.0),
            };
            let (shore, surface) =
                (distance - radius, reach.surfaces[0] + (reach.surfaces[1] - reach.surfaces[0]) * share);
            let counts = is_near & shore.cmplt(Vec4::splat(BANK));
            let counted = |value: Vec4| Vec4::select(counts, value, Vec4::ZERO);
            let closeness = (BANK - shore) / (shore.max(Vec4::ZERO) + 2.0);
            let weight = counted(closeness * closeness * closeness);
            (surfaces, weights) = (surfaces + surface * weight, weights + weight);
            let mut inward = Vec4::ZERO;
            if shore.cmplt(Vec4::ZERO).any() {
                let outward = distance / radius;
                inward = (1.0 - outward * outward).max(Vec4::ZERO);
                depth = depth.max(counted(reach.depth * inward));
                if reach.is_lake {
                    stillness = stillness.max(counted(ramps(0.0, -6.0, shore)));
                }
            }
            let is_nearest = counts & shore.cmplt(nearest);
            if !is_nearest.any() {
                continue;
            }
            nearest = Vec4::select(is_nearest, shore, nearest);
            its_surface = Vec4::select(is_nearest, surface, its_surface);
            its_inward = Vec4::select(is_nearest, inward, its_inward);
            flow_x = Vec4::select(is_nearest, Vec4::splat(reach.current.x), flow_x);
            flow_z = Vec4::select(is_nearest, Vec4::splat(reach.current.y), flow_z);
        }
        std::array::from_fn(|lane| {
            let (shore, mut surface) = (nearest[lane], its_surface[lane]);
            if weights[lane] > 0.0 {
                // The nearest surface jumps between two arms of a bend, which would crease the bank.
                surface = mix(surface, surfaces[lane] / weights[lane], ramp(LEVEE, 3.0 * LEVEE, shore));
            }
            let current = Vec2::new(flow_x[lane], flow_z[lane]) * mix(0.35, 1.0, its_inward[lane]);
            Self { shore, surface, depth: depth[lane], current: current * (1.0 - stillness[lane]) }
        })
    }

    /// What becomes of ground at `height`. The further that is from the water's surface, the wider the bank.
    pub fn carve(&self, height: f32) -> f32 {
        if self.shore >= BANK {
            return height;
        }
        if self.shore <= 0.0 {
            return self.surface - self.depth;
        }
        let beach = self.surface + FREEBOARD * (1.0 - (1.0 - (self.shore / LEVEE).min(1.0)).powi(2));
        let width = (9.0 + 1.3 * (height - self.surface).abs()).min(BANK);
        let start = if height < beach { LEVEE } else { 0.5 };
        mix(beach, height, ramp(start, width, self.shore))
    }
}

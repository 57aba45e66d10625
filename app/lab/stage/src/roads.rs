//! Roads, and how they even out the ground.

use crate::Recipe;
use crate::grid::Area;
use crate::lanes::Places;
use crate::noise::ramp;
use crate::spline::{smoothed, stations};
use glam::{Vec2, Vec4};

/// Metres between a road's stations.
const SPACING: f32 = 2.0;
/// Stations to either side over which bumps are smoothed out.
const SMOOTHING: usize = 5;
/// Metres from a road's edge beyond which the ground is left alone.
const VERGE: f32 = 8.0;

/// A road from one station to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stretch {
    ends: [Vec2; 2],
    heights: [f32; 2],
    half_width: f32,
}

impl Stretch {
    pub fn area(&self) -> Area {
        Area::around(self.ends, self.half_width + VERGE)
    }
}

pub(crate) fn stretches(recipe: &Recipe, height_at: impl Fn(Vec2) -> f32) -> Vec<Stretch> {
    let mut all = Vec::new();
    for road in &recipe.roads {
        let line = stations(&road.points, SPACING);
        let heights: Vec<f32> = line.iter().map(|&place| height_at(place)).collect();
        let heights = smoothed(&smoothed(&heights, SMOOTHING), SMOOTHING);
        all.extend(line.windows(2).zip(heights.windows(2)).map(|(ends, heights)| Stretch {
            ends: [ends[0], ends[1]],
            heights: [heights[0], heights[1]],
            half_width: road.width / 2.0,
        }));
    }
    all
}

/// How a place lies to the roads around it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Roadside {
    /// Metres to the nearest road's edge; negative on it.
    pub edge: f32,
    pub height: f32,
}

impl Roadside {
    pub fn at(stretches: &[Stretch], places: Places) -> [Self; 4] {
        let (mut edge, mut heights, mut weights) = (Vec4::splat(VERGE), Vec4::ZERO, Vec4::ZERO);
        for stretch in stretches {
            let (share, distance) = places.nearest(stretch.ends);
            let outside = distance - stretch.half_width;
            // A mean, so that roads which cross meet at one height. One beyond its verge has no weight.
            let closeness = (VERGE - outside).max(Vec4::ZERO) / (distance + 1.0);
            let weight = closeness * closeness * closeness;
            heights += (stretch.heights[0] + (stretch.heights[1] - stretch.heights[0]) * share) * weight;
            (edge, weights) = (edge.min(outside), weights + weight);
        }
        std::array::from_fn(|lane| Self {
            edge: edge[lane],
            height: if weights[lane] > 0.0 { heights[lane] / weights[lane] } else { 0.0 },
        })
    }

    /// 1 on the road, down to 0 beyond its verge.
    pub fn hold(&self) -> f32 {
        ramp(VERGE, 0.5, self.edge)
    }
}

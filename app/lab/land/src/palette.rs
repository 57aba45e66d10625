//! The colours of the ground, in sRGB from 0 to 255.

use crate::ground::Point;
use crate::mesh::rgb;
use crate::noise::{Noise, ramp};
use glam::{Vec2, Vec3};

const LUSH: Vec3 = rgb(88, 130, 60);
const MEADOW: Vec3 = rgb(118, 148, 66);
const STRAW: Vec3 = rgb(158, 160, 82);
const FOREST_FLOOR: Vec3 = rgb(72, 104, 54);
const SCREE: Vec3 = rgb(150, 138, 112);
const SAND: Vec3 = rgb(198, 182, 138);
const BED: Vec3 = rgb(132, 124, 94);
pub(crate) const EARTH: Vec3 = rgb(122, 100, 74);
const ROAD_EDGE: Vec3 = rgb(150, 128, 94);
const ROAD_CROWN: Vec3 = rgb(180, 158, 120);
/// From the bottom up, and round again.
const BANDS: [Vec3; 11] = [
    rgb(160, 144, 124),
    rgb(144, 128, 112),
    rgb(174, 158, 134),
    rgb(166, 148, 124),
    rgb(132, 120, 110),
    rgb(156, 140, 122),
    rgb(168, 138, 108),
    rgb(180, 166, 144),
    rgb(148, 136, 122),
    rgb(138, 122, 106),
    rgb(170, 152, 128),
];
/// Bands of colour from one ledge to the next.
pub(crate) const BANDS_PER_STRATUM: f32 = 4.0;

/// Grass, earth or sand. `mottle` is fine noise, -1 to 1.
pub(crate) fn soil(point: &Point, noise: &Noise, place: Vec2, mottle: f32) -> Vec3 {
    let damp = ramp(20.0, 2.0, point.shore) + ramp(0.0, -0.8, point.sediment);
    let dryness = 0.65 * noise.at(place, 97.0) + 0.3 * noise.at(place, 23.0) + 0.1 * mottle - 0.5 * damp;
    let grass = LUSH.lerp(MEADOW, ramp(-0.8, 0.1, dryness)).lerp(STRAW, ramp(0.1, 1.0, dryness));
    let grass = grass.lerp(FOREST_FLOOR, point.wood * 0.75);
    let bare = 0.45 * ramp(-12.0, 2.0, point.rock) + 0.5 * ramp(1.2, -0.2, point.road);
    let soil = grass.lerp(SCREE, 0.6 * ramp(0.35, 1.1, point.sediment + 0.15 * mottle)).lerp(EARTH, bare);
    let beach = soil.lerp(SAND, ramp(2.9, 1.4, point.shore + 0.6 * mottle));
    beach.lerp(BED, ramp(0.5, -0.8, point.shore)) * (1.0 + 0.025 * mottle)
}

pub(crate) fn band(index: i32) -> Vec3 {
    BANDS[index.rem_euclid(BANDS.len() as i32) as usize]
}

/// `edge` is in metres, negative on the road.
pub(crate) fn road(edge: f32) -> Vec3 {
    ROAD_EDGE.lerp(ROAD_CROWN, ramp(0.2, -1.6, edge))
}

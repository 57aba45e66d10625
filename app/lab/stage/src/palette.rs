//! The colours of the ground, in sRGB from 0 to 255.

use crate::biome::Biome;
use crate::mesh::rgb;
use crate::noise::ramp;
use glam::Vec3;

const LUSH: Vec3 = rgb(92, 126, 64);
const MEADOW: Vec3 = rgb(122, 144, 72);
const STRAW: Vec3 = rgb(162, 158, 88);
const FOREST_FLOOR: Vec3 = rgb(78, 102, 58);
const SCREE: Vec3 = rgb(136, 130, 110);
const SAND: Vec3 = rgb(186, 172, 134);
const BED: Vec3 = rgb(132, 124, 94);
pub(crate) const EARTH: Vec3 = rgb(122, 100, 74);
const ROAD_EDGE: Vec3 = rgb(138, 122, 94);
const ROAD_CROWN: Vec3 = rgb(166, 150, 120);
/// From the bottom up, and round again.
const BANDS: [Vec3; 11] = [
    rgb(138, 130, 118),
    rgb(122, 116, 108),
    rgb(152, 144, 126),
    rgb(144, 134, 118),
    rgb(112, 108, 104),
    rgb(134, 126, 114),
    rgb(146, 128, 104),
    rgb(156, 148, 132),
    rgb(128, 124, 116),
    rgb(118, 110, 100),
    rgb(148, 138, 120),
];
/// Degrees from being a cliff at which earth starts to show.
pub(crate) const BARING: f32 = -14.0;
/// Bands of colour from one ledge to the next.
pub(crate) const BANDS_PER_STRATUM: f32 = 5.0;

/// Grass, earth or sand. It is greener by water and on silt.
pub(crate) fn soil([shore, road, rock]: [f32; 3], biome: &Biome) -> Vec3 {
    let damp = ramp(20.0, 2.0, shore) + 0.7 * biome.silt;
    let (dryness, mottle) = (biome.dryness - 0.5 * damp, biome.mottle);
    let grass = LUSH.lerp(MEADOW, ramp(-0.8, 0.1, dryness)).lerp(STRAW, ramp(0.1, 1.0, dryness));
    let grass = grass.lerp(FOREST_FLOOR, biome.wood * 0.75);
    let bare = 0.6 * ramp(BARING, 2.0, rock) + 0.5 * ramp(1.2, -0.2, road);
    let soil = grass.lerp(SCREE, 0.75 * ramp(0.25, 0.75, biome.rubble + 0.12 * mottle)).lerp(EARTH, bare);
    let beach = soil.lerp(SAND, ramp(2.9, 1.4, shore + 0.6 * mottle));
    beach.lerp(BED, ramp(0.5, -0.8, shore)) * (1.0 + 0.025 * mottle)
}

pub(crate) fn band(index: i32) -> Vec3 {
    BANDS[index.rem_euclid(BANDS.len() as i32) as usize]
}

/// `edge` is in metres, negative on the road.
pub(crate) fn road(edge: f32) -> Vec3 {
    ROAD_EDGE.lerp(ROAD_CROWN, ramp(0.2, -1.6, edge))
}

//! What a place is like whatever strokes, water and roads do to it. It is mostly noise, which is slow, so a tile
//! keeps it through those edits.

use crate::Recipe;
use crate::bedrock::Bedrock;
use crate::grid::{Area, Grid};
use crate::noise::{Noise, mix, ramp};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Biome {
    /// Strata dip and buckle by this many, so that no ledge runs flat for long.
    pub buckle: f32,
    /// Fine noise, -1 to 1.
    pub mottle: f32,
    /// How much of it is under fallen rock, 0 to 1.
    pub rubble: f32,
    /// 0 in the open, and 1 in a wood.
    pub wood: f32,
    /// Of its grass, about -1 to 1.
    pub dryness: f32,
    /// 1 in gullies and on the silt below them, and 0 where the rain moved nothing.
    pub silt: f32,
}

/// Of `recipe`, it reads only `woods` and what `bedrock` was made from.
pub(crate) fn biomes(area: Area, recipe: &Recipe, bedrock: &Bedrock) -> Grid<Biome> {
    let (noise, tree_line) = (Noise::new(recipe.seed), mix(1.0, 0.0, libm::powf(recipe.woods, 0.8)));
    Grid::new(area, |point| {
        let place = point.as_vec2();
        let (mottle, woodland) = (noise.at(place, 4.3), 0.5 + 0.5 * noise.fractal(place, 140.0, 3, 0.45));
        Biome {
            buckle: 0.7 * noise.at(place, 83.0) + 0.12 * noise.at(place, 14.0),
            mottle,
            rubble: bedrock.erosion.rubble(place),
            wood: ramp(tree_line - 0.08, tree_line + 0.08, woodland) * ramp(0.0, 0.05, recipe.woods),
            dryness: 0.65 * noise.at(place, 97.0) + 0.3 * noise.at(place, 23.0) + 0.1 * mottle,
            silt: ramp(0.3, 1.8, bedrock.erosion.sediment(place).abs()),
        }
    })
}

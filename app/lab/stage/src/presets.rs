//! Recipes to start from.

use crate::bedrock::valley_line;
use crate::{Cliffs, Escarpment, Fence, Lake, PowerLine, Recipe, River, Road};

/// Points in each of a preset's splines, less one.
const LEGS: i32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Preset {
    Hills,
    /// An escarpment runs along X through the middle, with its high side towards -Z.
    Cliffs,
    /// A river runs through the middle towards +X.
    #[strum(serialize = "River valley")]
    RiverValley,
    /// That river, with a lake, plateaus, a road, a fence and a power line.
    Countryside,
}

impl Preset {
    pub const ALL: [Self; 4] = [Self::Hills, Self::Cliffs, Self::RiverValley, Self::Countryside];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn recipe(self, size: u32, seed: u32) -> Recipe {
        let side = size as f32;
        // A small stage is seen from nearby, so it has lower hills and thicker grass.
        let (scale, plants) =
            (libm::powf((side / 256.0).max(0.75), 0.75), if size <= 256 { 3.0 } else { 1.0 });
        let hills = Recipe { seed, size, relief: (26.0 * scale).round(), plants, ..Recipe::default() };
        let river = River { points: across(side, |x| valley_line(size, x)), ..River::default() };
        let valley = Recipe { valley: 1.0, rivers: vec![river], ..hills.clone() };
        match self {
            Self::Hills => hills,
            Self::Cliffs => {
                let points = across(side + 128.0, |x| 7.0 * libm::sinf(x / 45.0).powi(3));
                let escarpments = vec![Escarpment { points, height: 16.0 }];
                Recipe { relief: (14.0 * scale).round(), escarpments, ..hills }
            }
            Self::RiverValley => valley,
            Self::Countryside => {
                let beside =
                    |metres: f32| across(side, |x| 0.6 * valley_line(size, x) + 14.0 + side * 0.05 + metres);
                let (x, radius) = ((side * 0.27).round(), (side * 0.07 + 6.0).round());
                let center = [x, (valley_line(size, x) - radius * 0.5).round()];
                Recipe {
                    cliffs: Cliffs { height: (12.0 * scale).round(), ..Cliffs::default() },
                    lakes: vec![Lake { center, radius, depth: 3.0 }],
                    roads: vec![Road { points: beside(0.0), ..Road::default() }],
                    fences: vec![Fence { points: beside(-4.5), ..Fence::default() }],
                    power_lines: vec![PowerLine { points: beside(5.5), ..PowerLine::default() }],
                    ..valley
                }
            }
        }
    }
}

/// Points to a tenth of a metre, over `length` of X around the middle.
fn across(length: f32, z_at: impl Fn(f32) -> f32) -> Vec<[f32; 2]> {
    let places = (0..=LEGS).map(|leg| (leg as f32 / LEGS as f32 - 0.5) * length);
    places.map(|x| [x, z_at(x)].map(|it| (it * 10.0).round() / 10.0)).collect()
}

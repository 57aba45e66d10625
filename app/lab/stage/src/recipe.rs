//! What a project saves of a stage. Lengths are in metres, and a point is `[x, z]` with the stage's middle at 0.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Everything that a [`Stage`](crate::Stage) is made from. Equal recipes give equal stages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub seed: u32,
    /// A side of the square: a multiple of 64, up to 1,024.
    pub size: u32,
    /// From the valleys to the hilltops, 0 to 300. Unused with a heightmap.
    pub relief: f32,
    /// 0 is rolling, and 1 craggy. Unused with a heightmap.
    pub roughness: f32,
    /// 0 to 1: how far the hills give way to a valley that winds down along X. Unused with a heightmap.
    pub valley: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heightmap: Option<Heightmap>,
    pub cliffs: Cliffs,
    /// 0 to 1: how deeply rain has cut gullies, and how many rocks it has left below them.
    pub erosion: f32,
    /// 0 to 8: how thickly grass, flowers and bushes grow. At 1 there are about 0.7 to a square metre.
    pub plants: f32,
    /// 0 to 1: about the share of the ground that is wooded.
    pub woods: f32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub escarpments: Vec<Escarpment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lakes: Vec<Lake>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rivers: Vec<River>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roads: Vec<Road>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fences: Vec<Fence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub power_lines: Vec<PowerLine>,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strokes: Vec<Stroke>,
}

impl Default for Recipe {
    /// Gentle hills, with nothing drawn on them.
    fn default() -> Self {
        Self {
            seed: 1,
            size: 256,
            relief: 30.0,
            roughness: 0.4,
            valley: 0.0,
            heightmap: None,
            cliffs: Cliffs::default(),
            erosion: 0.5,
            plants: 1.0,
            woods: 0.3,
            escarpments: Vec::new(),
            lakes: Vec::new(),
            rivers: Vec::new(),
            roads: Vec::new(),
            fences: Vec::new(),
            power_lines: Vec::new(),
            strokes: Vec::new(),
        }
    }
}

/// A 16-bit grey PNG, stretched over the stage with its top row at -Z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heightmap {
    /// From the folder that is passed to [`Stage::generate`](crate::Stage::generate).
    pub path: PathBuf,
    /// The height of black.
    pub low: f32,
    /// The height of white.
    pub high: f32,
}

/// Where ground turns to layered rock.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cliffs {
    /// 0 to 100: of the plateaus that the seed scatters. Unused with a heightmap.
    pub height: f32,
    /// Degrees, 20 to 90. Anything steeper is cliff.
    pub slope: f32,
    /// 1 to 20: the thickness of a layer, which is the rise from one ledge to the next.
    pub strata: f32,
}

impl Default for Cliffs {
    fn default() -> Self {
        Self { height: 0.0, slope: 40.0, strata: 6.0 }
    }
}

/// A step in the ground along a spline: a cliff where you want one. Drawn towards +X, its high side is -Z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Escarpment {
    pub points: Vec<[f32; 2]>,
    pub height: f32,
}

impl Default for Escarpment {
    fn default() -> Self {
        Self { points: Vec::new(), height: 16.0 }
    }
}

/// Still water in a basin of its own, as high as the lowest part of its shore.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lake {
    pub center: [f32; 2],
    /// The shore wanders within this.
    pub radius: f32,
    pub depth: f32,
}

impl Default for Lake {
    fn default() -> Self {
        Self { center: [0.0; 2], radius: 24.0, depth: 3.0 }
    }
}

/// Water that runs from the first point to the last, and cuts through whatever rises in its way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct River {
    pub points: Vec<[f32; 2]>,
    pub width: f32,
    pub depth: f32,
    /// m/s in midstream where it is flat. It runs faster where it falls.
    pub speed: f32,
}

impl Default for River {
    fn default() -> Self {
        Self { points: Vec::new(), width: 10.0, depth: 1.6, speed: 1.5 }
    }
}

/// A dirt road that evens out the ground under it, and fords any water.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Road {
    pub points: Vec<[f32; 2]>,
    pub width: f32,
}

impl Default for Road {
    fn default() -> Self {
        Self { points: Vec::new(), width: 5.0 }
    }
}

/// Posts and rails, with gaps for roads and water.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fence {
    pub points: Vec<[f32; 2]>,
    pub height: f32,
}

impl Default for Fence {
    fn default() -> Self {
        Self { points: Vec::new(), height: 1.15 }
    }
}

/// Poles that carry three wires.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PowerLine {
    pub points: Vec<[f32; 2]>,
    pub height: f32,
    /// The most from one pole to the next.
    pub span: f32,
    /// How far the middle of a wire hangs below its ends.
    pub sag: f32,
}

impl Default for PowerLine {
    fn default() -> Self {
        Self { points: Vec::new(), height: 8.0, span: 28.0, sag: 1.2 }
    }
}

/// One drag of a brush. It acts once on each place, by its distance from the nearest part of the path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub brush: Brush,
    /// One or more, joined by straight lines.
    pub points: Vec<[f32; 2]>,
    /// 1 to 64.
    pub radius: f32,
    /// 0 to 1. At 1, the ground under the path rises or sinks by half the radius.
    pub strength: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Brush {
    Raise,
    Lower,
    Smooth,
    /// More trees, bushes and grass, wherever they can grow.
    Plant,
    /// Fewer plants and rocks; at full strength, none.
    Clear,
}

impl Brush {
    pub const ALL: [Self; 5] = [Self::Raise, Self::Lower, Self::Smooth, Self::Plant, Self::Clear];

    pub fn name(self) -> &'static str {
        match self {
            Self::Raise => "Raise",
            Self::Lower => "Lower",
            Self::Smooth => "Smooth",
            Self::Plant => "Plant",
            Self::Clear => "Clear",
        }
    }

    pub(crate) fn moves_ground(self) -> bool {
        matches!(self, Self::Raise | Self::Lower | Self::Smooth)
    }
}

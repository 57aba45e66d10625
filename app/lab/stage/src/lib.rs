//! Generates stages: terrain, cliffs, water, roads, fences, power lines and plants. No physics and no GPU.
//!
//! A [`Recipe`] becomes a [`Stage`] of [`Tile`]s, in steps that each read only those before: the bedrock, the strokes
//! that move ground, the courses of water and roads, each tile's ground, the structures, and what is scattered on each
//! tile. A tile's steps are pure functions of inputs that the stage keeps, so [`Stage::regenerate`] repeats only those
//! whose inputs differ, over only the part of the tile that they reach, and gives what [`Stage::generate`] would.
//!
//! Lengths are in metres, Y is up, and the middle of the stage is at X = Z = 0.

mod bedrock;
mod biome;
mod erosion;
mod error;
mod generate;
mod grid;
mod ground;
mod heightmap;
mod kind;
mod lanes;
mod map;
mod mesh;
mod models;
mod noise;
mod obstacle;
mod palette;
mod presets;
mod progress;
mod recipe;
mod roads;
mod scatter;
mod spline;
mod stage;
mod strokes;
mod structures;
mod surface;
mod tile;
mod validate;
mod waters;

pub use error::Error;
pub use ground::Water;
pub use kind::Kind;
pub use mesh::{Color, Mesh, WaterMesh};
pub use obstacle::{Obstacle, Part, Shape};
pub use presets::Preset;
pub use progress::Progress;
pub use recipe::{Brush, Cliffs, Escarpment, Fence, Heightmap, Lake, PowerLine, Recipe, River, Road, Stroke};
pub use scatter::{Instance, Scatter};
pub use spline::spline;
pub use stage::Stage;
pub use surface::Detail;
pub use tile::{Region, Tile};

/// A [`Tile`]'s side.
pub const TILE: u32 = 64;
/// A [`Region`]'s side.
pub const REGION: u32 = 256;
/// The largest stage's side.
pub const MAX_SIZE: u32 = 1024;
/// Heights along a tile's side, one metre apart.
pub const TILE_POINTS: usize = TILE as usize + 1;

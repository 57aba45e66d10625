//! Draws Tonus characters, ghosts and overlays: the same picture with a window and without one.
//!
//! Prepare a [`Model`] once per rig, describe each frame as a [`Scene`], and have a [`Renderer`] draw it on a
//! [`Canvas`]. [`Headless`] does the last step with no display.

mod bounds;
mod camera;
mod geometry;
mod ghost_color;
mod gpu;
mod headless;
mod heat;
mod model;
mod overlay;
mod picking;
mod posed;
mod scene;
mod tessellation;

pub use camera::{Camera, Ray};
pub use geometry::{Geometry, Instance, Instances};
pub use gpu::{Canvas, Renderer};
pub use headless::Headless;
pub use heat::heat_color;
pub use model::Model;
pub use overlay::{Color, Overlay};
pub use picking::{Hit, Surface};
pub use posed::PosedModel;
pub use scene::{Batch, Character, Fragment, Ghost, Look, Outdoors, Patch, Primitive, Scene, Shadows, Water};

/// Why nothing could be drawn.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("cannot draw without a window: {cause}. {remedy}")]
    NoContext { cause: String, remedy: &'static str },
    #[error("the graphics driver failed: {0}. Tonus needs OpenGL 3.3; update the driver")]
    Driver(String),
    #[error("a picture of {width}×{height} pixels is beyond this driver. Keep each side from 1 to {most}")]
    Size { width: u32, height: u32, most: u32 },
}

impl From<three_d::CoreError> for RenderError {
    fn from(error: three_d::CoreError) -> Self {
        Self::Driver(error.to_string())
    }
}

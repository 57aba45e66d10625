//! Pictures with no window.
#![allow(unsafe_code)]

#[cfg(target_os = "macos")]
mod cgl;
#[cfg(all(unix, not(target_os = "macos")))]
mod egl;
#[cfg(windows)]
mod wgl;

#[cfg(target_os = "macos")]
use cgl as system;
#[cfg(all(unix, not(target_os = "macos")))]
use egl as system;
#[cfg(windows)]
use wgl as system;

use crate::{Camera, Canvas, RenderError, Renderer, Scene};
use image::RgbaImage;

/// A renderer with an OpenGL context of its own, bound to the thread that made it.
pub struct Headless {
    canvas: Canvas,
    renderer: Renderer,
    /// Last, so that it outlives everything that was made in it.
    _context: system::Context,
}

impl Headless {
    /// # Errors
    /// If the system gives no OpenGL 3.3.
    pub fn new() -> Result<Self, RenderError> {
        let (gl, context) =
            system::open().map_err(|cause| RenderError::NoContext { cause, remedy: system::REMEDY })?;
        let renderer = Renderer::new(gl.into())?;
        Ok(Self { canvas: Canvas::new(&renderer)?, renderer, _context: context })
    }

    /// The picture that a viewport of this width and height would show.
    pub fn picture(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<RgbaImage, RenderError> {
        self.draw(scene, camera, size)?;
        Ok(self.canvas.read())
    }

    /// Draws a picture as a viewport does, and does not read it back.
    pub fn draw(&mut self, scene: &Scene, camera: &Camera, size: [u32; 2]) -> Result<(), RenderError> {
        self.renderer.draw(scene, camera, &mut self.canvas, size, 1.0)
    }

    /// Those of the last picture.
    pub fn draw_calls(&self) -> u32 {
        self.renderer.draw_calls()
    }

    /// As [`Renderer::uploads`].
    pub fn uploads(&self) -> usize {
        self.renderer.uploads()
    }
}

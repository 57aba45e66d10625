//! The renderer inside the window. Panels work without it, so tests need no GL.

use eframe::egui::{Color32, Rect, TextureId, Ui, emath::GuiRounding, pos2};
use std::sync::Arc;
use tonus_render::{Camera, Canvas, RenderError, Renderer, Scene};

/// The most panes on show at once. A window takes over a texture for good, so they are made once.
pub const PANES: usize = 12;

pub struct Graphics {
    renderer: Renderer,
    pictures: Vec<Picture>,
}

struct Picture {
    canvas: Canvas,
    texture: TextureId,
    /// What the canvas holds. A repaint of the panels alone must not pay for the scene.
    shows: Option<(Scene, Camera, [u32; 2])>,
}

impl Graphics {
    pub fn new(gl: Arc<eframe::glow::Context>, frame: &mut eframe::Frame) -> Result<Self, RenderError> {
        let renderer = Renderer::new(gl)?;
        let picture = |_| {
            let canvas = Canvas::new(&renderer)?;
            Ok(Picture { texture: frame.register_native_glow_texture(canvas.texture()), canvas, shows: None })
        };
        Ok(Self { pictures: (0..PANES).map(picture).collect::<Result<_, RenderError>>()?, renderer })
    }

    /// Paints a scene over `rect`, drawing it again only if it has changed.
    pub fn paint(
        &mut self,
        ui: &Ui,
        pane: usize,
        rect: Rect,
        scene: Scene,
        camera: Camera,
    ) -> Result<(), RenderError> {
        let scale = ui.pixels_per_point();
        let rect = rect.round_to_pixels(scale);
        let size = [rect.width(), rect.height()].map(|side| (side * scale).round() as u32);
        let Some(picture) = self.pictures.get_mut(pane).filter(|_| !size.contains(&0)) else { return Ok(()) };
        let wanted = (scene, camera, size);
        if picture.shows.as_ref() != Some(&wanted) {
            self.renderer.draw(&wanted.0, &camera, &mut picture.canvas, size, scale)?;
            picture.shows = Some(wanted);
        }
        let bottom_up = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));
        ui.painter().image(picture.texture, rect, bottom_up, Color32::WHITE);
        Ok(())
    }
}

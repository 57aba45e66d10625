//! The renderer inside the window. Panels work without it, so tests need no GL.

use crate::editor::Shared;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{Color32, Rect, TextureId, Ui, pos2};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonus_render::{Camera, Canvas, RenderError, Renderer, Scene, Shadows};

/// The most panes on show at once. A window takes over a texture for good, so they are made once.
pub const PANES: usize = 12;
/// With no GPU, a stage that is changing is drawn as a draft: this many times smaller, and with no plants that vanish
/// within so many metres. The whole picture follows once it has been still for a moment.
const DRAFT_SHRINK: u32 = 2;
const DRAFT_LEAST_REACH: f32 = 100.0;
const DRAFT_PAUSE: Duration = Duration::from_millis(400);

pub struct Graphics {
    renderer: Renderer,
    is_software: bool,
    pictures: Vec<Picture>,
}

struct Picture {
    canvas: Canvas,
    texture: TextureId,
    /// What the canvas holds. A repaint of the panels alone must not pay for the scene.
    shows: Option<(Scene, Camera, [u32; 2])>,
    /// When that was drawn, if only as a draft.
    drafted: Option<Instant>,
}

impl Graphics {
    pub fn new(gl: Arc<eframe::glow::Context>, frame: &mut eframe::Frame) -> Result<Self, RenderError> {
        let renderer = Renderer::new(gl)?;
        let picture = |_| {
            let canvas = Canvas::new(&renderer)?;
            Ok(Picture {
                texture: frame.register_native_glow_texture(canvas.texture()),
                canvas,
                shows: None,
                drafted: None,
            })
        };
        let pictures = (0..PANES).map(picture).collect::<Result<_, RenderError>>()?;
        Ok(Self { pictures, is_software: renderer.is_software(), renderer })
    }

    /// Paints a scene over `rect`, drawing it again only if it has changed.
    fn paint(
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
        let (is_new, is_down) =
            (picture.shows.as_ref() != Some(&wanted), ui.input(|it| it.pointer.any_down()));
        if is_new && self.is_software && !wanted.0.patches.is_empty() {
            let (size, scale) = (size.map(|side| side.div_ceil(DRAFT_SHRINK)), scale / DRAFT_SHRINK as f32);
            self.renderer.draw(&draft(&wanted.0), &camera, &mut picture.canvas, size, scale)?;
            (picture.shows, picture.drafted) = (Some(wanted), Some(Instant::now()));
        } else if is_new || picture.drafted.is_some_and(|at| at.elapsed() > DRAFT_PAUSE && !is_down) {
            self.renderer.draw(&wanted.0, &camera, &mut picture.canvas, size, scale)?;
            (picture.shows, picture.drafted) = (Some(wanted), None);
        }
        if picture.drafted.is_some() {
            ui.request_repaint_after(DRAFT_PAUSE);
        }
        let bottom_up = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));
        ui.painter().image(picture.texture, rect, bottom_up, Color32::WHITE);
        Ok(())
    }
}

/// A scene whose stage is plain and casts no shadows.
fn draft(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.plants.retain(|batch| batch.draw_distance > DRAFT_LEAST_REACH);
    scene.plants.iter_mut().for_each(|batch| (batch.grain, batch.casts_shadow) = (0.0, false));
    scene.patches.iter_mut().for_each(|patch| (patch.grain, patch.casts_shadow) = (0.0, false));
    Scene { shadows: if scene.shadows == Shadows::Off { Shadows::Off } else { Shadows::Low }, ..scene }
}

/// Draws a scene on the picture with this number. Graphics that fail are given up.
pub fn paint(
    graphics: &mut Option<Graphics>,
    ui: &Ui,
    shared: &mut Shared,
    picture: usize,
    rect: Rect,
    mut scene: Scene,
    camera: Camera,
) {
    scene.shadows = shared.preferences.shadows;
    if let Some(Err(error)) = graphics.as_mut().map(|it| it.paint(ui, picture, rect, scene, camera)) {
        *graphics = None;
        shared.refuse("The viewport cannot be drawn", error);
    }
}

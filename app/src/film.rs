//! A take as moving pictures for review. The editor's recorder and `tonus render` both go through here.

mod caption;
mod gif_writer;
mod reel;

pub use caption::Captions;
pub use reel::Reel;

use crate::staging::{Layer, Marks, Moment, Staged};
use glam::Vec3;
use image::{RgbaImage, imageops};
use std::sync::Arc;
use tonus_render::{Camera, Look, RenderError, Scene};

/// Pixels between panes, and their colour.
pub const GAP: u32 = 2;
pub const GAP_COLOR: [u8; 4] = [14, 15, 18, 255];

/// Draws a scene at a size in pixels, in whatever OpenGL context there is.
pub type Draw<'a> = dyn FnMut(&Scene, &Camera, [u32; 2]) -> Result<RgbaImage, RenderError> + 'a;

/// How each pane is dressed.
pub struct Dress {
    pub marks: Marks,
    /// The main character's skin.
    pub look: Look,
    pub captions: Captions,
}

impl Dress {
    /// One pane of one moment, captioned with its time and what it shows.
    pub fn pane(
        &mut self,
        moment: &Moment,
        layer: Layer,
        camera: &Camera,
        size: [u32; 2],
        draw: &mut Draw,
    ) -> Result<RgbaImage, RenderError> {
        let mut scene = moment.scene(layer, self.marks, &[]);
        let dressed = if self.look == Look::Clay { usize::MAX } else { 1 };
        scene.characters.iter_mut().take(dressed).for_each(|character| character.look = self.look.clone());
        let mut pane = draw(&scene, camera, size)?;
        let profile = moment.staged.take.shot.profile.as_deref().unwrap_or_default();
        let subject = if layer == Layer::Ghost { "keyframes" } else { profile };
        self.captions.write(&mut pane, &format!("{:.2} s   {subject}", moment.time));
        Ok(pane)
    }
}

/// A whole take through one camera, with its panes in a row.
pub struct Film {
    pub staged: Arc<Staged>,
    pub layers: Vec<Layer>,
    pub dress: Dress,
    /// If it `follows`, its target is relative to each moment's anchor.
    pub camera: Camera,
    pub follows: bool,
    /// The whole picture, in pixels.
    pub size: [u32; 2],
    /// Frames for each second of the take.
    pub rate: f64,
}

impl Film {
    /// The last frame is the take's last only where the rate divides it.
    pub fn frame_count(&self) -> usize {
        // Keeps a frame that falls on the end from being rounded away.
        const GRACE: f64 = 1e-3;
        (self.staged.take.duration() * self.rate + GRACE) as usize + 1
    }

    pub fn frame(&mut self, index: usize, draw: &mut Draw) -> Result<RgbaImage, RenderError> {
        let moment = self.staged.moment(index as f64 / self.rate);
        let carry = if self.follows { moment.anchor() } else { Vec3::ZERO };
        let camera = Camera { target: self.camera.target + carry, ..self.camera };
        let [width, height] = self.size;
        let stride = (width + GAP) / self.layers.len().max(1) as u32;
        let mut picture = RgbaImage::from_pixel(width, height, GAP_COLOR.into());
        for (column, &layer) in (0..).zip(&self.layers) {
            let pane =
                self.dress.pane(&moment, layer, &camera, [stride.saturating_sub(GAP), height], draw)?;
            if pane.dimensions() == picture.dimensions() {
                return Ok(pane);
            }
            imageops::replace(&mut picture, &pane, (column * stride).into(), 0);
        }
        Ok(picture)
    }
}

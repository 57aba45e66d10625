//! A take as moving pictures for review. The editor's recorder and `tonus render` both go through here.

mod caption;
mod destination;
mod gif_writer;

pub use caption::Captions;
pub use destination::Destination;
pub use gif_writer::GIF;

use crate::drawing::{Drawable, Layer, Marks, Moment};
use glam::Vec3;
use image::{RgbaImage, imageops};
use std::sync::Arc;
use tonus_render::{Camera, Look, RenderError, Scene, Shadows};

/// Pixels between panes, and their colour.
pub const GAP: u32 = 2;
pub const GAP_COLOR: [u8; 4] = [14, 15, 18, 255];

/// Draws a column's scene at a size in pixels, in whatever OpenGL context there is. It may add to the scene first.
pub type Draw<'a> =
    dyn FnMut(&Moment, Layer, Scene, &Camera, [u32; 2]) -> Result<RgbaImage, RenderError> + 'a;

/// How panes are drawn.
pub struct Style {
    pub marks: Marks,
    /// The main character's skin.
    pub look: Look,
    pub shadows: Shadows,
    pub captions: Captions,
    /// If it `follows`, its target is relative to each moment's anchor.
    pub camera: Camera,
    pub follows: bool,
}

impl Style {
    /// Its caption has the time, and what it shows after a `prefix`.
    pub fn pane(
        &mut self,
        moment: &Moment,
        layer: Layer,
        prefix: &str,
        size: [u32; 2],
        draw: &mut Draw,
    ) -> Result<RgbaImage, RenderError> {
        let carry = if self.follows { moment.anchor_in(layer) } else { Vec3::ZERO };
        let camera = moment.drawable.clear_view(Camera { target: self.camera.target + carry, ..self.camera });
        let mut scene = moment.scene(layer, self.marks, &[]);
        moment.add_stage(&mut scene, &camera);
        scene.shadows = self.shadows;
        let restyled = if self.look == Look::Clay { usize::MAX } else { 1 };
        scene.characters.iter_mut().take(restyled).for_each(|character| character.look = self.look.clone());
        let mut pane = draw(moment, layer, scene, &camera, size)?;
        let profile = moment.drawable.take.shot.profile.as_deref().unwrap_or_default();
        let subject = if layer == Layer::Ghost { "keyframes" } else { profile };
        let text = format!("{:.2} s   {prefix}{subject}", moment.time);
        self.captions.write(&mut pane, &text, moment.drawable.stage().is_some());
        Ok(pane)
    }
}

/// One pane of a film.
pub struct Column {
    pub drawable: Arc<Drawable>,
    pub layer: Layer,
    /// Tells one take from another in the caption.
    pub prefix: &'static str,
}

/// Whole takes through one camera, with their panes in a row. It is as long as the last pane's take.
pub struct Film {
    pub columns: Vec<Column>,
    pub style: Style,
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
        let seconds = self.columns.last().map_or(0.0, |column| column.drawable.take.duration());
        (seconds * self.rate + GRACE) as usize + 1
    }

    pub fn frame(&mut self, index: usize, draw: &mut Draw) -> Result<RgbaImage, RenderError> {
        let [width, height] = self.size;
        let stride = (width + GAP) / self.columns.len().max(1) as u32;
        let mut picture = None;
        for (place, &Column { ref drawable, layer, prefix }) in (0..).zip(&self.columns) {
            let moment = drawable.moment(index as f64 / self.rate);
            let pane = self.style.pane(&moment, layer, prefix, [stride.saturating_sub(GAP), height], draw)?;
            if self.columns.len() == 1 {
                return Ok(pane);
            }
            let picture =
                picture.get_or_insert_with(|| RgbaImage::from_pixel(width, height, GAP_COLOR.into()));
            imageops::replace(picture, &pane, (place * stride).into(), 0);
        }
        Ok(picture.unwrap_or_default())
    }
}

//! An anti-aliased picture in a texture that a window can show.
#![allow(unsafe_code)]

use super::Renderer;
use super::lens::Lens;
use crate::RenderError;
use image::RgbaImage;
use std::convert::Infallible;
use three_d::context::{self as gl, HasContext};
use three_d::{ClearState, Context, RenderTarget, RenderTargetMultisample, WriteMask, f24};

const SAMPLES: i32 = 4;

type Multisampled = RenderTargetMultisample<[u8; 4], f24>;

/// Where a [`Renderer`] draws. Its texture lasts as long as the context, because a window takes it over:
/// keep a canvas and draw on it again, at any size.
pub struct Canvas {
    context: Context,
    texture: gl::Texture,
    framebuffer: gl::Framebuffer,
    samples: Option<Multisampled>,
}

impl Canvas {
    pub fn new(renderer: &Renderer) -> Result<Self, RenderError> {
        let context = renderer.context.clone();
        // SAFETY: the renderer's context is current.
        let texture = unsafe { context.create_texture() }.map_err(RenderError::Driver)?;
        // SAFETY: the same.
        let framebuffer = unsafe { context.create_framebuffer() }.map_err(RenderError::Driver)?;
        Ok(Self { context, texture, framebuffer, samples: None })
    }

    /// Holds sRGB, with the bottom row first.
    pub fn texture(&self) -> gl::Texture {
        self.texture
    }

    fn size(&self) -> [u32; 2] {
        self.samples.as_ref().map_or([0; 2], |samples| [samples.width(), samples.height()])
    }

    pub(super) fn resize(&mut self, [width, height]: [u32; 2]) -> Result<(), RenderError> {
        let context = &self.context;
        // SAFETY: the context is current, and these only read its limits.
        let (most, most_samples) = unsafe {
            (context.get_parameter_i32(gl::MAX_RENDERBUFFER_SIZE), context.get_parameter_i32(gl::MAX_SAMPLES))
        };
        let most = most.unsigned_abs();
        if ![width, height].iter().all(|side| (1..=most).contains(side)) {
            return Err(RenderError::Size { width, height, most });
        }
        if self.size() == [width, height] {
            return Ok(());
        }
        // SAFETY: the context is current, both objects are its own, and no pixel data is passed.
        unsafe {
            context.bind_texture(gl::TEXTURE_2D, Some(self.texture));
            let (format, no_data) = (gl::RGBA8 as i32, gl::PixelUnpackData::Slice(None));
            let (width, height) = (width as i32, height as i32);
            context.tex_image_2d(
                gl::TEXTURE_2D,
                0,
                format,
                width,
                height,
                0,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                no_data,
            );
            for filter in [gl::TEXTURE_MIN_FILTER, gl::TEXTURE_MAG_FILTER] {
                context.tex_parameter_i32(gl::TEXTURE_2D, filter, gl::LINEAR as i32);
            }
            context.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffer));
            let texture = Some(self.texture);
            context.framebuffer_texture_2d(
                gl::FRAMEBUFFER,
                gl::COLOR_ATTACHMENT0,
                gl::TEXTURE_2D,
                texture,
                0,
            );
        }
        self.samples =
            Some(Multisampled::new(context, width, height, SAMPLES.min(most_samples).unsigned_abs()));
        Ok(())
    }

    /// Clears the canvas, lets `draw` fill it, and leaves the context as a window's painter expects it.
    pub(super) fn paint(&self, draw: impl FnOnce()) {
        let Some(samples) = &self.samples else { return };
        let Ok(_) =
            samples.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).write::<Infallible>(|| {
                draw();
                Ok(())
            });
        self.context.set_write_mask(WriteMask::COLOR_AND_DEPTH);
        let [width, height] = self.size();
        let target = RenderTarget::from_framebuffer(&self.context, width, height, self.framebuffer);
        samples.resolve_to(&target);
        // Dropping the target would delete our framebuffer.
        target.into_framebuffer();
        // SAFETY: the context is current, and these only reset its state.
        unsafe {
            self.context.bind_framebuffer(gl::FRAMEBUFFER, None);
            self.context.disable(gl::SCISSOR_TEST);
            self.context.active_texture(gl::TEXTURE0);
        }
    }

    /// While it is being painted, clears the depth of the part that a lens looks at.
    pub(super) fn clear_depth(&self, lens: Lens) {
        self.context.set_scissor(lens.scissor());
        self.context.set_write_mask(WriteMask::DEPTH);
        // SAFETY: the context is current, and this only writes to the bound target.
        unsafe { self.context.clear(gl::DEPTH_BUFFER_BIT) };
        self.context.set_scissor(lens.viewport.into());
    }

    /// The last picture drawn.
    pub fn read(&self) -> RgbaImage {
        let [width, height] = self.size();
        let resolved = self.samples.as_ref().map(Multisampled::resolve_color);
        let pixels = resolved.map(|texture| texture.as_color_target(None).read::<[u8; 4]>());
        RgbaImage::from_raw(width, height, pixels.unwrap_or_default().into_flattened()).unwrap_or_default()
    }
}

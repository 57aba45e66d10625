//! The key light's shadow map: two cascades, side by side in one texture.
#![allow(unsafe_code)]

use super::cascade::Cascade;
use super::lens::Lens;
use super::shading::matrix;
use crate::Shadows;
use std::convert::Infallible;
use three_d::context::{self as gl, HasContext};
use three_d::{ClearState, Context, DepthTexture2D, Program, Wrapping, f16};

pub(super) struct Shadow {
    context: Context,
    quality: Shadows,
    map: DepthTexture2D,
}

impl Shadow {
    pub fn new(context: &Context, quality: Shadows) -> Self {
        let side = match quality {
            Shadows::Off => 1,
            Shadows::Low => 1024,
            Shadows::High => 2048,
        };
        let clamp = Wrapping::ClampToEdge;
        let map = DepthTexture2D::new::<f16>(context, 2 * side, side, clamp, clamp);
        for (parameter, value) in [
            (gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE),
            (gl::TEXTURE_MIN_FILTER, gl::LINEAR),
            (gl::TEXTURE_MAG_FILTER, gl::LINEAR),
        ] {
            // SAFETY: the context is current, and the new texture is still bound.
            unsafe { context.tex_parameter_i32(gl::TEXTURE_2D, parameter, value as i32) };
        }
        Self { context: context.clone(), quality, map }
    }

    pub fn prepare(&mut self, quality: Shadows) {
        if quality != self.quality {
            *self = Self::new(&self.context, quality);
        }
    }

    /// Texels along one cascade.
    pub fn side(&self) -> u32 {
        self.map.height()
    }

    /// Fills each cascade that is used with the depths that `draw` writes through its lens.
    pub fn cast<'a>(&self, lights: impl Iterator<Item = Lens<'a>>, draw: impl Fn(Lens)) {
        let mut lights = lights.peekable();
        if lights.peek().is_none() {
            return;
        }
        let Ok(_) = self.map.as_depth_target().clear(ClearState::depth(1.0)).write::<Infallible>(|| {
            self.clamp_depth(true);
            lights.for_each(draw);
            self.clamp_depth(false);
            Ok(())
        });
    }

    /// Flattens a far cliff onto the light's near plane, where it would otherwise be cut away. OpenGL ES cannot.
    fn clamp_depth(&self, is_on: bool) {
        let context = &self.context;
        if !context.version().is_embedded {
            // SAFETY: the context is current, and has had this switch since OpenGL 3.2.
            unsafe { if is_on { context.enable(gl::DEPTH_CLAMP) } else { context.disable(gl::DEPTH_CLAMP) } }
        }
    }

    /// Sets the uniforms of `shadow.glsl`, where the first `used` cascades have been drawn.
    pub fn bind(&self, program: &Program, cascades: &[Cascade; 2], used: usize) {
        program.use_depth_texture("shadow_map", &self.map);
        program.use_uniform_array("cascade_from_world", &cascades.map(|it| matrix(it.clip_from_world)));
        program.use_uniform("cascade_texels", three_d::Vec2::from(cascades.map(|it| it.texel)));
        program.use_uniform("cascade_side", self.side() as f32);
        program.use_uniform("cascades_used", used as i32);
        program.use_uniform("has_many_taps", i32::from(self.quality == Shadows::High));
    }
}

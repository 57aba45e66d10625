//! The key light's shadow map, fitted to the characters and props on every frame.

use super::view::Lens;
use crate::Scene;
use crate::model::bounds;
use glam::Vec3;
use glam::camera::rh::{proj::opengl, view};
use std::convert::Infallible;
use three_d::context::{self as gl, HasContext};
use three_d::{ClearState, Context, DepthTexture2D, Viewport, Wrapping};

/// Texels a side. The shadows are soft, so more would not show.
const MAP_SIDE: u32 = 768;
/// Room around the casters for the soft edge.
const MARGIN: f32 = 1.08;

pub(super) struct Shadow {
    pub map: DepthTexture2D,
}

impl Shadow {
    #[allow(unsafe_code)]
    pub fn new(context: &Context) -> Self {
        let clamp = Wrapping::ClampToEdge;
        let map = DepthTexture2D::new::<f32>(context, MAP_SIDE, MAP_SIDE, clamp, clamp);
        for (parameter, value) in [
            (gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE),
            (gl::TEXTURE_MIN_FILTER, gl::LINEAR),
            (gl::TEXTURE_MAG_FILTER, gl::LINEAR),
        ] {
            // SAFETY: the context is current, and the new texture is still bound.
            unsafe { context.tex_parameter_i32(gl::TEXTURE_2D, parameter, value as i32) };
        }
        Self { map }
    }

    /// The middle and radius of a sphere around all that casts a shadow.
    pub fn casters(scene: &Scene) -> (Vec3, f32) {
        let lone_ghosts =
            scene.ghosts.iter().filter(|_| scene.characters.is_empty()).map(|ghost| &ghost.figure);
        let figures = scene.characters.iter().map(|character| &character.figure).chain(lone_ghosts);
        let skins = figures.flat_map(|figure| figure.outline());
        let props = scene.solids.iter().filter(|solid| solid.is_prop).flat_map(|prop| {
            let (corners, radius) = prop.shape.moved(&prop.world_from_shape).corners();
            corners.into_iter().flat_map(move |corner| [corner - radius, corner + radius])
        });
        let (low, high) = bounds(skins.chain(props)).unwrap_or_default();
        (low.midpoint(high), (low.distance(high) / 2.0).max(scene.height / 2.0) * MARGIN)
    }

    pub fn lens((middle, radius): (Vec3, f32), to_key: Vec3) -> Lens {
        let clip_from_light = opengl::orthographic(-radius, radius, -radius, radius, -radius, radius);
        Lens {
            clip_from_world: clip_from_light * view::look_to_mat4(middle, -to_key, Vec3::Y),
            viewport: Viewport::new_at_origo(MAP_SIDE, MAP_SIDE),
        }
    }

    /// Fills the map with the depths that `draw` writes.
    pub fn cast(&self, draw: impl FnOnce()) {
        let Ok(_) = self.map.as_depth_target().clear(ClearState::depth(1.0)).write::<Infallible>(|| {
            draw();
            Ok(())
        });
    }
}

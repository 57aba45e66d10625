//! Fits the two shadow cascades so that shadows hold still while the camera moves.
//!
//! Each is a square about the camera's target, which orbiting does not move. Its size changes only in steps, and it
//! slides only by whole texels, so a still caster covers the same texels from frame to frame.

use crate::Camera;
use crate::bounds::{self, Aabb};
use glam::camera::rh::proj::opengl;
use glam::camera::rh::view;
use glam::{Affine3A, Mat4, Vec3};

/// The near cascade's least half-width, in orbit distances: a wide picture's at the target, and a little more.
const NEAR_REACH: f32 = 0.6;
/// The same in character heights, so that a close-up still has the whole character in it.
const LEAST_REACH: f32 = 1.0;
/// How many times wider the far cascade is.
const FAR_RATIO: f32 = 12.0;
const SIZES_PER_DOUBLING: f32 = 2.0;
/// Its half-depth, in half-widths. A 16-bit depth is then finer than a texel.
const DEPTH_RATIO: f32 = 4.0;
const DEPTH_STEPS: f32 = u16::MAX as f32;
/// The share of a cascade within which it alone is used. `shadow.glsl` agrees.
const CORE: f32 = 0.8;

#[derive(Clone, Copy)]
pub(super) struct Cascade {
    pub clip_from_world: Mat4,
    /// Metres.
    pub texel: f32,
}

impl Cascade {
    /// The near one and the far one, each `side` texels wide.
    pub fn pair(camera: &Camera, height: f32, to_key: Vec3, side: u32) -> [Self; 2] {
        let wanted = (NEAR_REACH * camera.distance).max(LEAST_REACH * height);
        let reach = ((wanted.log2() * SIZES_PER_DOUBLING).ceil() / SIZES_PER_DOUBLING).exp2();
        let up = if to_key.y > 0.999 { Vec3::Z } else { Vec3::Y };
        let light_from_world = view::look_to_mat4(Vec3::ZERO, -to_key, up);
        [reach, FAR_RATIO * reach].map(|reach| {
            let (texel, depth) = (2.0 * reach / side as f32, DEPTH_RATIO * reach);
            let step = Vec3::new(texel, texel, 2.0 * depth / DEPTH_STEPS);
            let middle = (light_from_world.transform_point3(camera.target) / step).round() * step;
            let clip_from_middle = opengl::orthographic(-reach, reach, -reach, reach, -depth, depth);
            let clip_from_world = clip_from_middle * Mat4::from_translation(-middle) * light_from_world;
            Self { clip_from_world, texel }
        })
    }

    /// Whether a box lies where this cascade alone is used.
    pub fn holds(&self, bounds: Aabb) -> bool {
        let seen = bounds::moved(&bounds, &Affine3A::from_mat4(self.clip_from_world));
        seen.mins.abs().max(seen.maxs.abs()).max_element() < CORE
    }
}

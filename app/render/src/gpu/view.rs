//! What every pass of one frame shares: the camera, the lights and the draw states.

use super::shadow::Shadow;
use crate::{Camera, Color, RenderError, Scene};
use glam::{Mat4, Quat, Vec3};
use three_d::{Blend, Context, Cull, DepthTest, Program, RenderStates, Viewport, WriteMask};

/// Toward the key light, for a camera on +Z. The lights turn with the camera, so no side is ever dark.
const KEY_LIGHT: Vec3 = Vec3::new(-0.48, 0.78, 0.5);

/// The canvas stays opaque, so no pass writes alpha.
pub(super) const OPAQUE: RenderStates = RenderStates {
    write_mask: WriteMask { alpha: false, ..WriteMask::COLOR_AND_DEPTH },
    depth_test: DepthTest::LessOrEqual,
    blend: Blend::Disabled,
    cull: Cull::None,
};
pub(super) const DEPTH_ONLY: RenderStates = RenderStates { write_mask: WriteMask::DEPTH, ..OPAQUE };
pub(super) const TRANSLUCENT: RenderStates = RenderStates {
    write_mask: WriteMask { alpha: false, ..WriteMask::COLOR },
    blend: Blend::TRANSPARENCY,
    ..OPAQUE
};
pub(super) const ON_TOP: RenderStates = RenderStates { depth_test: DepthTest::Always, ..TRANSLUCENT };

/// Links two shaders, each after `studio.glsl`.
pub(super) fn program(context: &Context, vertex: &str, fragment: &str) -> Result<Program, RenderError> {
    let whole = |source: &str| [include_str!("../shaders/studio.glsl"), source].concat();
    Ok(Program::from_source(context, &whole(vertex), &whole(fragment))?)
}

pub(super) fn vector(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

pub(super) fn unit_color(color: Color) -> [f32; 4] {
    color.map(|part| f32::from(part) / 255.0)
}

fn matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

/// A projection onto a target: the camera's or the key light's.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub clip_from_world: Mat4,
    pub viewport: Viewport,
}

impl Lens {
    pub fn bind(&self, program: &Program) {
        program.use_uniform_if_required("clip_from_world", matrix(self.clip_from_world));
    }
}

pub(super) struct View<'a> {
    pub scene: &'a Scene,
    pub camera: &'a Camera,
    pub lens: Lens,
    pub light: Lens,
    /// The middle and radius of the sphere around all that casts a shadow.
    pub casters: (Vec3, f32),
    pub to_key: Vec3,
    shadow: &'a Shadow,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene, camera: &'a Camera, [width, height]: [u32; 2], shadow: &'a Shadow) -> Self {
        let viewport = Viewport::new_at_origo(width, height);
        let lens = Lens { clip_from_world: camera.clip_from_world(viewport.aspect()), viewport };
        let to_key = Quat::from_rotation_y(camera.yaw) * KEY_LIGHT.normalize();
        let casters = Shadow::casters(scene);
        Self { scene, camera, lens, light: Shadow::lens(casters, to_key), casters, to_key, shadow }
    }

    /// Sets those uniforms of `studio.glsl` that a program uses.
    pub fn bind(&self, program: &Program) {
        self.lens.bind(program);
        program.use_uniform_if_required("eye", vector(self.camera.eye()));
        program.use_uniform_if_required("focus", vector(self.camera.target));
        program.use_uniform_if_required("to_key", vector(self.to_key));
        program.use_uniform_if_required("height", self.scene.height);
        program.use_uniform_if_required("haze_radius", 2.0 * self.scene.height + 1.2 * self.camera.distance);
        // A metre for a human, and the nearest power of ten for a mouse or a giant.
        program
            .use_uniform_if_required("grid_cell", 10.0_f32.powf((self.scene.height / 1.8).log10().round()));
        if program.requires_uniform("shadow_map") {
            program.use_depth_texture("shadow_map", &self.shadow.map);
            program.use_uniform("light_from_world", matrix(self.light.clip_from_world));
            program.use_uniform("shadow_radius", self.casters.1);
        }
    }
}

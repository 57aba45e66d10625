//! Draw states, shader programs, and our types as their uniforms.

use crate::{Color, RenderError};
use glam::{Mat4, Vec3};
use three_d::{Blend, Context, Cull, DepthTest, Program, RenderStates, WriteMask};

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

/// Links two shaders, each after `studio.glsl`, and the second after the shadows and the lights too.
pub(super) fn program(context: &Context, vertex: &str, fragment: &str) -> Result<Program, RenderError> {
    let studio = include_str!("../shaders/studio.glsl");
    let lights = [include_str!("../shaders/shadow.glsl"), include_str!("../shaders/light.glsl")].concat();
    Ok(Program::from_source(context, &[studio, vertex].concat(), &[studio, &lights, fragment].concat())?)
}

pub(super) fn with_grain(fragment: &str) -> String {
    [include_str!("../shaders/grain.glsl"), fragment].concat()
}

pub(super) fn vector(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

pub(super) fn unit_color(color: Color) -> [f32; 4] {
    color.map(|part| f32::from(part) / 255.0)
}

pub(super) fn matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

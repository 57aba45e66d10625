//! A projection onto a target: the camera's or the key light's. Every draw call goes through one, and is counted.

use super::attributes::{Attribute, bind};
use super::shading::matrix;
use super::uploads::Triangles;
use crate::bounds::{self, Aabb};
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};
use std::cell::Cell;
use three_d::{Program, RenderStates, ScissorBox, Viewport};

/// Pixels around a narrowed lens's part, for rounding and anti-aliasing.
const NARROWING_MARGIN: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Lens<'a> {
    clip_from_world: Mat4,
    pub viewport: Viewport,
    /// The lowest and highest corner of the part that it looks at, within -1 to 1.
    window: [Vec2; 2],
    /// What lies behind a light's near plane still casts a shadow.
    is_light: bool,
    draw_calls: &'a Cell<u32>,
}

impl<'a> Lens<'a> {
    pub fn new(clip_from_world: Mat4, viewport: Viewport, draw_calls: &'a Cell<u32>) -> Self {
        Self { clip_from_world, viewport, window: [Vec2::NEG_ONE, Vec2::ONE], is_light: false, draw_calls }
    }

    pub fn of_light(self, clip_from_world: Mat4, viewport: Viewport) -> Self {
        Self { is_light: true, ..Self::new(clip_from_world, viewport, self.draw_calls) }
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.viewport.width as f32, self.viewport.height as f32)
    }

    /// The same projection, looking only at the part of the picture that a box covers.
    pub fn narrowed_to(self, bounds: Aabb) -> Self {
        let corners = bounds.vertices().map(|it| self.clip_from_world * it.extend(1.0));
        if !corners.iter().all(|corner| corner.is_finite() && corner.w > 0.0) {
            return self;
        }
        let drawn = bounds::around(corners.map(|corner| corner.xyz() / corner.w));
        let margin = 2.0 * NARROWING_MARGIN / self.size();
        let window = [drawn.mins.truncate() - margin, drawn.maxs.truncate() + margin];
        Self { window: window.map(|corner| corner.clamp(Vec2::NEG_ONE, Vec2::ONE)), ..self }
    }

    /// The pixels that lie wholly in the part that it looks at, and at least one: none would mean all.
    pub fn scissor(&self) -> ScissorBox {
        let [low, high] = self.window.map(|corner| (corner + 1.0) / 2.0 * self.size());
        let (corner, size) = (low.ceil().as_ivec2(), (high.floor() - low.ceil()).max(Vec2::ONE).as_uvec2());
        let Viewport { x, y, .. } = self.viewport;
        ScissorBox { x: x + corner.x, y: y + corner.y, width: size.x, height: size.y }
    }

    /// False only if none of a box is in view.
    pub fn sees(&self, bounds: Aabb) -> bool {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.clip_from_world.row(row));
        let ([low, high], middle, half) = (self.window, bounds.center().extend(1.0), bounds.half_extents());
        let near = if self.is_light { Vec4::W } else { w + z };
        let planes = [x - low.x * w, high.x * w - x, y - low.y * w, high.y * w - y, near, w - z];
        !bounds::is_empty(&bounds)
            && planes.iter().all(|plane| plane.dot(middle) + plane.xyz().abs().dot(half) >= 0.0)
    }

    /// Metres across one of a light's texels.
    pub fn texel(&self) -> f32 {
        2.0 / (self.clip_from_world.row(0).xyz().length() * self.size().x)
    }

    pub fn bind(&self, program: &Program) {
        program.use_uniform_if_required("clip_from_world", matrix(self.clip_from_world));
    }

    pub fn draw(&self, program: &Program, states: RenderStates, vertices: u32, copies: u32) {
        self.draw_calls.update(|count| count + 1);
        program.draw_arrays_instanced(states, self.viewport, vertices, copies);
    }

    pub fn draw_indexed(&self, program: &Program, states: RenderStates, triangles: &Triangles, copies: u32) {
        self.draw_changed(program, states, triangles, &[], copies);
    }

    /// The same, with some attributes in place of the triangles' own.
    pub fn draw_changed(
        &self,
        program: &Program,
        states: RenderStates,
        triangles: &Triangles,
        changed: &[Attribute],
        copies: u32,
    ) {
        self.draw_calls.update(|count| count + 1);
        bind(program, &triangles.attributes);
        bind(program, changed);
        program.draw_elements_instanced(states, self.viewport, &triangles.indices, copies);
    }
}

//! The overlay's glass and lines.

use super::attributes::{Attribute, bind, per_copy, per_vertex};
use super::shading::{ON_TOP, program, unit_color};
use super::view::View;
use crate::{Overlay, RenderError};
use glam::Vec3;
use three_d::{Context, Program};

/// Along a line from 0 to 1, and across it from -1 to 1.
const RIBBON: [[f32; 2]; 6] = [[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, -1.0], [1.0, 1.0], [0.0, 1.0]];

pub(super) struct Marks {
    context: Context,
    glass: Program,
    lines: Program,
    ribbon: [Attribute; 1],
}

impl Marks {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        Ok(Self {
            context: gl.clone(),
            glass: program(gl, include_str!("../shaders/glass.vert"), include_str!("../shaders/glass.frag"))?,
            lines: program(gl, include_str!("../shaders/line.vert"), include_str!("../shaders/line.frag"))?,
            ribbon: [per_vertex(gl, "corner", &RIBBON)],
        })
    }

    pub fn draw(&self, Overlay { glass, lines }: &Overlay, view: &View, pixels_per_point: f32) {
        let gl = &self.context;
        if !glass.is_empty() {
            let vertices = [
                per_vertex(gl, "position", &Vec::from_iter(glass.iter().map(|(at, ..)| at.to_array()))),
                per_vertex(
                    gl,
                    "normal",
                    &Vec::from_iter(glass.iter().map(|(_, normal, _)| normal.to_array())),
                ),
                per_vertex(gl, "color", &Vec::from_iter(glass.iter().map(|(.., color)| unit_color(*color)))),
            ];
            view.bind(&self.glass);
            bind(&self.glass, &vertices);
            view.lens.draw(&self.glass, ON_TOP, glass.len() as u32, 1);
        }
        if !lines.is_empty() {
            let end = |at: Vec3, width: f32| at.extend(width * pixels_per_point / 2.0).to_array();
            let copies = [
                per_copy(gl, "start", &Vec::from_iter(lines.iter().map(|it| end(it.from, it.width)))),
                per_copy(gl, "end", &Vec::from_iter(lines.iter().map(|it| end(it.to, it.width)))),
                per_copy(gl, "color", &Vec::from_iter(lines.iter().map(|it| unit_color(it.color)))),
            ];
            view.bind(&self.lines);
            self.lines.use_uniform("half_size", three_d::Vec2::from(view.lens.size().to_array()) / 2.0);
            bind(&self.lines, &self.ribbon);
            bind(&self.lines, &copies);
            view.lens.draw(&self.lines, ON_TOP, RIBBON.len() as u32, lines.len() as u32);
        }
    }
}

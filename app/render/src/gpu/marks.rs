//! The overlay's glass and lines.

use super::shading::{ON_TOP, program, unit_color};
use super::view::View;
use crate::{Overlay, RenderError};
use three_d::{Context, InstanceBuffer, Program, VertexBuffer};

pub(super) struct Marks {
    context: Context,
    glass: Program,
    lines: Program,
    /// Along a line from 0 to 1, and across it from -1 to 1.
    ribbon: VertexBuffer<[f32; 2]>,
}

impl Marks {
    pub fn new(context: &Context) -> Result<Self, RenderError> {
        let ribbon = [[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, -1.0], [1.0, 1.0], [0.0, 1.0]];
        let glass =
            program(context, include_str!("../shaders/glass.vert"), include_str!("../shaders/glass.frag"))?;
        let lines =
            program(context, include_str!("../shaders/line.vert"), include_str!("../shaders/line.frag"))?;
        Ok(Self {
            context: context.clone(),
            glass,
            lines,
            ribbon: VertexBuffer::new_with_data(context, &ribbon),
        })
    }

    pub fn draw(&self, overlay: &Overlay, view: &View, pixels_per_point: f32) {
        let (context, viewport) = (&self.context, view.lens.viewport);
        if !overlay.glass.is_empty() {
            let vertices = overlay.glass.iter();
            let (positions, normals, colors): (Vec<_>, Vec<_>, Vec<_>) = vertices
                .map(|(at, normal, color)| (at.to_array(), normal.to_array(), unit_color(*color)))
                .collect();
            let [positions, normals] =
                [positions, normals].map(|data| VertexBuffer::new_with_data(context, &data));
            let colors = VertexBuffer::new_with_data(context, &colors);
            view.bind(&self.glass);
            self.glass.use_vertex_attribute("position", &positions);
            self.glass.use_vertex_attribute("normal", &normals);
            self.glass.use_vertex_attribute("color", &colors);
            view.lens.draw(&self.glass, ON_TOP, positions.vertex_count(), 1);
        }
        if !overlay.lines.is_empty() {
            let lines = overlay.lines.iter().map(|line| {
                let radius = line.width * pixels_per_point / 2.0;
                (
                    line.from.extend(radius).to_array(),
                    line.to.extend(radius).to_array(),
                    unit_color(line.color),
                )
            });
            let (starts, ends, colors): (Vec<_>, Vec<_>, Vec<_>) = lines.collect();
            let buffers = [("start", starts), ("end", ends), ("color", colors)]
                .map(|(name, data)| (name, InstanceBuffer::new_with_data(context, &data)));
            view.bind(&self.lines);
            self.lines
                .use_uniform("half_size", three_d::vec2(viewport.width as f32, viewport.height as f32) / 2.0);
            self.lines.use_vertex_attribute("corner", &self.ribbon);
            buffers.iter().for_each(|(name, buffer)| self.lines.use_instance_attribute(name, buffer));
            view.lens.draw(&self.lines, ON_TOP, 6, overlay.lines.len() as u32);
        }
    }
}

//! Statics and props.

use super::attributes::{Attribute, bind, per_vertex};
use super::lens::Lens;
use super::shading::{DEPTH_ONLY, OPAQUE, TRANSLUCENT, matrix, program, unit_color};
use super::view::View;
use crate::bounds::{self, Aabb};
use crate::tessellation::triangles;
use crate::{Camera, Primitive, RenderError, Scene};
use glam::Vec3;
use three_d::{Context, Cull, Program, RenderStates};

/// The opacity of a static that stands in the camera's way.
const GLASS_OPACITY: f32 = 0.22;

pub(super) struct Primitives {
    context: Context,
    lit: Program,
    depth: Program,
}

pub(super) struct Uploaded<'a> {
    pub primitive: &'a Primitive,
    vertices: [Attribute; 2],
    vertex_count: u32,
    pub is_glass: bool,
    pub bounds: Aabb,
}

impl Primitives {
    pub fn new(context: &Context) -> Result<Self, RenderError> {
        let vertex = include_str!("../shaders/solid.vert");
        Ok(Self {
            context: context.clone(),
            lit: program(context, vertex, include_str!("../shaders/solid.frag"))?,
            depth: program(context, vertex, include_str!("../shaders/depth.frag"))?,
        })
    }

    pub fn upload<'a>(&self, scene: &'a Scene, camera: &Camera) -> Vec<Uploaded<'a>> {
        let upload = |primitive: &'a Primitive| {
            let vertices = triangles(&primitive.shape);
            let (gl, world_from_shape) = (&self.context, &primitive.world_from_shape);
            let sight = [camera.eye(), camera.target].map(|point| world_from_shape.inverse().point(point));
            (!vertices.is_empty()).then(|| Uploaded {
                primitive,
                vertices: [
                    per_vertex(gl, "position", &Vec::from_iter(vertices.iter().map(|(at, _)| at.to_array()))),
                    per_vertex(
                        gl,
                        "normal",
                        &Vec::from_iter(vertices.iter().map(|(_, normal)| normal.to_array())),
                    ),
                ],
                vertex_count: vertices.len() as u32,
                is_glass: !primitive.is_prop && crosses(sight, &vertices),
                bounds: bounds::around(vertices.iter().map(|(at, _)| world_from_shape.point(*at))),
            })
        };
        scene.primitives.iter().filter_map(upload).collect()
    }

    pub fn draw_depth<'a>(&self, primitives: impl Iterator<Item = &'a Uploaded<'a>>, lens: Lens) {
        lens.bind(&self.depth);
        primitives
            .filter(|it| lens.sees(it.bounds))
            .for_each(|primitive| primitive.draw(&self.depth, DEPTH_ONLY, lens));
    }

    pub fn draw_opaque<'a>(&self, primitives: impl Iterator<Item = &'a Uploaded<'a>>, view: &View) {
        primitives.for_each(|primitive| self.draw_lit(primitive, 1.0, OPAQUE, view));
    }

    pub fn draw_glass(&self, primitives: &[Uploaded], view: &View) {
        for primitive in primitives.iter().filter(|it| it.is_glass) {
            self.draw_lit(primitive, GLASS_OPACITY, TRANSLUCENT, view);
        }
    }

    fn draw_lit(&self, uploaded: &Uploaded, opacity: f32, states: RenderStates, view: &View) {
        view.bind(&self.lit);
        let [red, green, blue, _] = unit_color(uploaded.primitive.color);
        self.lit.use_uniform("tint", three_d::vec4(red, green, blue, opacity));
        let is_static = !uploaded.primitive.is_prop && view.scene.outdoors.is_none();
        self.lit.use_uniform("is_static", f32::from(is_static));
        uploaded.draw(&self.lit, RenderStates { cull: Cull::Back, ..states }, view.lens);
    }
}

impl Uploaded<'_> {
    fn draw(&self, program: &Program, states: RenderStates, lens: Lens) {
        program.use_uniform("world_from_shape", matrix(self.primitive.world_from_shape.to_affine().into()));
        bind(program, &self.vertices);
        lens.draw(program, states, self.vertex_count, 1);
    }
}

/// Whether any of a line lies within the convex shape that has these points and normals.
fn crosses([from, to]: [Vec3; 2], surface: &[(Vec3, Vec3)]) -> bool {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for (point, normal) in surface {
        let (start, end) = ((from - *point).dot(*normal), (to - *point).dot(*normal));
        match (start > 0.0, end > 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(start / (start - end)),
            (false, true) => leaves = leaves.min(start / (start - end)),
            (false, false) => {}
        }
    }
    enters <= leaves
}

//! Statics and props.

use super::lens::Lens;
use super::shading::{DEPTH_ONLY, OPAQUE, TRANSLUCENT, matrix, program, unit_color};
use super::view::View;
use crate::bounds::Bounds;
use crate::tessellation::triangles;
use crate::{Camera, Primitive, RenderError, Scene};
use glam::Vec3;
use three_d::{Context, Cull, Program, RenderStates, VertexBuffer};

/// The opacity of a static that stands in the camera's way.
const GLASS_OPACITY: f32 = 0.22;

pub(super) struct Primitives {
    context: Context,
    lit: Program,
    depth: Program,
}

pub(super) struct Uploaded<'a> {
    pub primitive: &'a Primitive,
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    pub is_glass: bool,
    pub bounds: Bounds,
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
            let shape_from_world = primitive.world_from_shape.inverse();
            let sight = [camera.eye(), camera.target].map(|point| shape_from_world.point(point));
            let (positions, normals): (Vec<_>, Vec<_>) =
                vertices.iter().map(|(position, normal)| (position.to_array(), normal.to_array())).unzip();
            (!vertices.is_empty()).then(|| Uploaded {
                primitive,
                positions: VertexBuffer::new_with_data(&self.context, &positions),
                normals: VertexBuffer::new_with_data(&self.context, &normals),
                is_glass: !primitive.is_prop && crosses(sight, &vertices),
                bounds: vertices
                    .iter()
                    .map(|(position, _)| primitive.world_from_shape.point(*position))
                    .collect(),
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
        self.lit.use_uniform(
            "is_static",
            f32::from(!uploaded.primitive.is_prop && view.scene.outdoors.is_none()),
        );
        self.lit.use_vertex_attribute("normal", &uploaded.normals);
        uploaded.draw(&self.lit, RenderStates { cull: Cull::Back, ..states }, view.lens);
    }
}

impl Uploaded<'_> {
    fn draw(&self, program: &Program, states: RenderStates, lens: Lens) {
        program.use_uniform("world_from_shape", matrix(self.primitive.world_from_shape.to_affine().into()));
        program.use_vertex_attribute("position", &self.positions);
        lens.draw(program, states, self.positions.vertex_count(), 1);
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

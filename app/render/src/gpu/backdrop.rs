//! The sky, the floor with its grid, and the shadow on the floor.

use super::shading::{DEPTH_ONLY, ON_TOP, program, vector, with_grain};
use super::view::View;
use crate::{Camera, RenderError, Scene};
use glam::Vec3;
use three_d::{Blend, Context, Program, RenderStates, VertexBuffer};

/// The floor hides what is below it out to this many orbit distances.
const FLOOR_REACH: f32 = 20.0;
/// Room around the casters for their shadows' soft edge.
const SHADOW_MARGIN: f32 = 1.08;

pub(super) struct Backdrop {
    context: Context,
    sky: Program,
    /// Made when it is first needed.
    open_sky: Option<Program>,
    floor_shadow: Program,
    floor_depth: Program,
    square: VertexBuffer<[f32; 2]>,
}

impl Backdrop {
    pub fn new(context: &Context) -> Result<Self, RenderError> {
        let patch = include_str!("../shaders/floor_patch.vert");
        let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Ok(Self {
            context: context.clone(),
            open_sky: None,
            sky: program(context, include_str!("../shaders/sky.vert"), include_str!("../shaders/sky.frag"))?,
            floor_shadow: program(context, patch, include_str!("../shaders/floor_shadow.frag"))?,
            floor_depth: program(context, patch, include_str!("../shaders/depth.frag"))?,
            square: VertexBuffer::new_with_data(context, &square),
        })
    }

    pub fn prepare(&mut self, scene: &Scene) -> Result<(), RenderError> {
        if scene.outdoors.is_some() && self.open_sky.is_none() {
            let fragment = with_grain(include_str!("../shaders/open_sky.frag"));
            self.open_sky = Some(program(&self.context, include_str!("../shaders/sky.vert"), &fragment)?);
        }
        Ok(())
    }

    pub fn draw(&self, view: &View) {
        let (camera, eye) = (view.camera, view.camera.eye());
        let sky =
            view.scene.outdoors.and(self.open_sky.as_ref()).filter(|_| !camera.is_flat).unwrap_or(&self.sky);
        let spread = Camera::spread(view.lens.viewport.aspect());
        sky.use_uniform("right", vector(camera.rotation() * Vec3::X * spread.x));
        sky.use_uniform("up", vector(camera.rotation() * Vec3::Y * spread.y));
        sky.use_uniform("forward", vector(camera.rotation() * Vec3::NEG_Z));
        sky.use_uniform_if_required("flat_distance", if camera.is_flat { camera.distance } else { 0.0 });
        sky.use_uniform("floor_level", view.scene.floor.unwrap_or_default());
        sky.use_uniform("floor_opacity", if view.scene.floor.is_some() { 1.0_f32 } else { 0.0 });
        self.draw_square(sky, RenderStates { blend: Blend::Disabled, ..ON_TOP }, view);

        let Some(height) = view.scene.floor.filter(|&height| height < eye.y) else { return };
        // Only the patch that a shadow can reach pays for the shadow's many samples.
        let (middle, radius) = (view.casters.center(), SHADOW_MARGIN * view.casters.half_extents().length());
        let along = view.to_key.with_y(0.0).normalize_or(Vec3::X);
        let shadow_patch = [
            middle - view.to_key * (middle.y - height) / view.to_key.y,
            along * radius / view.to_key.y,
            along.cross(Vec3::Y) * radius,
        ];
        if view.lights().next().is_some() {
            self.floor_shadow.use_uniform_array("middle_and_sides", &shadow_patch.map(vector));
            self.draw_square(&self.floor_shadow, ON_TOP, view);
        }
        self.draw_depth(view);
    }

    /// Makes the floor hide what is below it.
    pub fn draw_depth(&self, view: &View) {
        let (eye, reach) = (view.camera.eye(), FLOOR_REACH * view.camera.distance);
        let Some(height) = view.scene.floor.filter(|&height| height < eye.y) else { return };
        let whole_floor = [eye.with_y(height), Vec3::X * reach, Vec3::Z * reach];
        self.floor_depth.use_uniform_array("middle_and_sides", &whole_floor.map(vector));
        self.draw_square(&self.floor_depth, DEPTH_ONLY, view);
    }

    fn draw_square(&self, program: &Program, states: RenderStates, view: &View) {
        view.bind(program);
        program.use_vertex_attribute("corner", &self.square);
        view.lens.draw(program, states, 6, 1);
    }
}

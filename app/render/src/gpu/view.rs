//! What every pass of one frame shares: the camera, the lights and the draw states.

use super::cascade::Cascade;
use super::lens::Lens;
use super::shading::vector;
use super::shadow::Shadow;
use crate::bounds::{self, Aabb};
use crate::{Camera, Scene, Shadows};
use glam::{Quat, Vec3};
use std::cell::Cell;
use three_d::{Program, Viewport};

/// Toward the key light, for a camera on +Z. The lights turn with the camera, so no side is ever dark.
const KEY_LIGHT: Vec3 = Vec3::new(-0.48, 0.78, 0.5);
/// The sine of the sun's least height. A lower one would throw shadows without end.
const LOWEST_SUN: f32 = 0.105;

pub(super) struct View<'a> {
    pub scene: &'a Scene,
    pub camera: &'a Camera,
    pub lens: Lens<'a>,
    /// Around all that casts a shadow.
    pub casters: Aabb,
    pub to_key: Vec3,
    cascades: [Cascade; 2],
    /// How many of the cascades are drawn: the second only if the first misses something.
    cascades_used: usize,
    shadow: &'a Shadow,
}

impl<'a> View<'a> {
    pub fn new(
        scene: &'a Scene,
        camera: &'a Camera,
        [width, height]: [u32; 2],
        casters: Aabb,
        shadow: &'a Shadow,
        draw_calls: &'a Cell<u32>,
    ) -> Self {
        let viewport = Viewport::new_at_origo(width, height);
        let clip_from_world = camera.clip_from_world(viewport.aspect(), scene.outdoors.is_some());
        let to_key = match scene.outdoors {
            Some(outdoors) => {
                let to_sun = outdoors.to_sun.normalize_or(Vec3::Y);
                to_sun.with_y(to_sun.y.max(LOWEST_SUN)).normalize()
            }
            None => Quat::from_rotation_y(camera.yaw) * KEY_LIGHT.normalize(),
        };
        let cascades = Cascade::pair(camera, scene.height, to_key, shadow.side());
        let cascades_used = if scene.shadows == Shadows::Off || bounds::is_empty(&casters) {
            0
        } else if cascades[0].holds(casters) {
            1
        } else {
            2
        };
        let lens = Lens::new(clip_from_world, viewport, draw_calls);
        Self { scene, camera, lens, casters, to_key, cascades, cascades_used, shadow }
    }

    /// The key light's view of each cascade that is drawn. They lie side by side in the map.
    pub fn lights(&self) -> impl Iterator<Item = Lens<'a>> {
        let side = self.shadow.side();
        (0..).zip(&self.cascades[..self.cascades_used]).map(move |(index, cascade)| {
            let viewport = Viewport { x: index * side as i32, y: 0, width: side, height: side };
            self.lens.of_light(cascade.clip_from_world, viewport)
        })
    }

    /// Sets those uniforms of `studio.glsl` and `shadow.glsl` that a program uses.
    pub fn bind(&self, program: &Program) {
        let scene = self.scene;
        self.lens.bind(program);
        program.use_uniform_if_required("eye", vector(self.camera.eye()));
        program.use_uniform_if_required("focus", vector(self.camera.target));
        program.use_uniform_if_required("to_key", vector(self.to_key));
        program.use_uniform_if_required("height", scene.height);
        program.use_uniform_if_required("time", scene.time);
        program.use_uniform_if_required("daylight", f32::from(scene.outdoors.is_some()));
        let haze_radius = match scene.outdoors {
            Some(outdoors) => outdoors.visibility.max(1.0) + 3.0 * self.camera.distance,
            None => 2.0 * scene.height + 1.2 * self.camera.distance,
        };
        program.use_uniform_if_required("haze_radius", haze_radius);
        // A metre for a human, and the nearest power of ten for a mouse or a giant.
        program.use_uniform_if_required("grid_cell", 10.0_f32.powf((scene.height / 1.8).log10().round()));
        if program.requires_uniform("shadow_map") {
            self.shadow.bind(program, &self.cascades, self.cascades_used);
        }
    }
}

//! The passes of a frame, in order.

mod attributes;
mod backdrop;
mod canvas;
mod cascade;
mod fragments;
mod lens;
mod marks;
mod palette;
mod primitives;
mod shading;
mod shadow;
mod skin;
mod surfaces;
mod uploads;
mod view;

pub use canvas::Canvas;

use crate::{Camera, Look, RenderError, Scene, Shadows, bounds};
use backdrop::Backdrop;
use fragments::Fragments;
use marks::Marks;
use primitives::Primitives;
use shadow::Shadow;
use skin::Skins;
use std::cell::Cell;
use std::sync::Arc;
use surfaces::Surfaces;
use three_d::Context;
use three_d::context::HasContext;
use view::View;

/// A ghost is two layers of these strengths. In the open both show; inside a wall only the first, and in front
/// of a character only the second, so that the character stays readable.
const GHOST_THROUGH_STATICS: f32 = 0.8;
const GHOST_OVER_CHARACTERS: f32 = 0.55;
/// The second layer where there is no character, or a heat map whose colours it would falsify. It then goes
/// behind, where it can be stronger.
const GHOST_BEHIND: f32 = 1.0;
/// A further layer over the water where there is no character, so that a deep river does not leave the pane empty.
const GHOST_THROUGH_WATER: f32 = 0.6;
/// Parts of their names.
const SOFTWARE_DRIVERS: [&str; 5] =
    ["llvmpipe", "softpipe", "SwiftShader", "Basic Render", "Software Renderer"];

/// Draws scenes in one OpenGL context. It uploads a model when it first meets it, and frees it once dropped.
pub struct Renderer {
    context: Context,
    backdrop: Backdrop,
    shadow: Shadow,
    skins: Skins,
    primitives: Primitives,
    surfaces: Surfaces,
    fragments: Fragments,
    marks: Marks,
    draw_calls: Cell<u32>,
}

impl Renderer {
    /// `gl` must be current on this thread whenever the renderer or its canvases are used or dropped.
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Self, RenderError> {
        let context = Context::from_gl_context(gl)?;
        Ok(Self {
            backdrop: Backdrop::new(&context)?,
            shadow: Shadow::new(&context, Shadows::Off),
            skins: Skins::new(&context)?,
            primitives: Primitives::new(&context)?,
            surfaces: Surfaces::new(&context),
            fragments: Fragments::new(&context),
            marks: Marks::new(&context)?,
            draw_calls: Cell::new(0),
            context,
        })
    }

    /// Whether the driver draws with no GPU.
    #[allow(unsafe_code)]
    pub fn is_software(&self) -> bool {
        // SAFETY: the context is current, and this only reads its name.
        let name = unsafe { self.context.get_parameter_string(three_d::context::RENDERER) };
        SOFTWARE_DRIVERS.iter().any(|driver| name.contains(driver))
    }

    /// Those of the last picture, in all its passes.
    pub fn draw_calls(&self) -> u32 {
        self.draw_calls.get()
    }

    /// How many geometries and lists of instances it holds for patches, batches, cloths and waters.
    pub fn uploads(&self) -> usize {
        self.surfaces.uploads()
    }

    /// Draws a picture of `size` pixels on a canvas.
    pub fn draw(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        canvas: &mut Canvas,
        size: [u32; 2],
        pixels_per_point: f32,
    ) -> Result<(), RenderError> {
        canvas.resize(size)?;
        self.draw_calls.set(0);
        self.shadow.prepare(scene.shadows);
        self.backdrop.prepare(scene)?;
        self.surfaces.prepare(scene)?;
        self.fragments.prepare(scene)?;
        let (skins, surfaces, fragments) = (&self.skins, &self.surfaces, &self.fragments);
        let [characters, ghosts, levels] = skins.pose(scene);
        let debris = fragments.pose(scene);
        let primitives = self.primitives.upload(scene, camera);
        let props = || primitives.iter().filter(|it| it.primitive.is_prop);
        let statics = || primitives.iter().filter(|it| !it.primitive.is_prop && !it.is_glass);
        let shows_heat = scene.characters.iter().any(|character| matches!(character.look, Look::Heat(_)));
        let is_ghost_behind = shows_heat || characters.is_empty();

        let casting_skins = if characters.is_empty() { &ghosts } else { &characters };
        let casting_primitives = || {
            primitives.iter().filter(|it| it.primitive.is_prop || (scene.outdoors.is_some() && !it.is_glass))
        };
        let casters =
            [skin::bounds_of(casting_skins), debris.opaque_bounds(), surfaces::casters(scene, camera)];
        let casters = bounds::union(casting_primitives().map(|primitive| primitive.bounds).chain(casters));
        let view = View::new(scene, camera, size, casters, &self.shadow, &self.draw_calls);

        self.shadow.cast(view.lights(), |light| {
            casting_skins.iter().for_each(|group| skins.draw_depth(group, light));
            self.primitives.draw_depth(casting_primitives(), light);
            surfaces.draw_shadows(&view, light);
            fragments.draw_depth(&debris, light);
        });
        canvas.paint(|| {
            let draw_ghosts = |share| ghosts.iter().for_each(|group| skins.draw_ghosts(group, share, &view));
            self.backdrop.draw(&view);
            self.primitives.draw_opaque(statics(), &view);
            fragments.draw_opaque(&debris, &view);
            surfaces.draw_stage(&view);
            levels.iter().for_each(|group| skins.draw_lit(group, &view));
            if !ghosts.is_empty() {
                if is_ghost_behind {
                    draw_ghosts(GHOST_BEHIND);
                }
                // The depth that this layer wipes must be drawn again, so on a stage it wipes only what it needs.
                let has_stage = !(scene.patches.is_empty()
                    && scene.plants.is_empty()
                    && scene.batches.is_empty()
                    && levels.is_empty());
                let lens =
                    if has_stage { view.lens.narrowed_to(skin::bounds_of(&ghosts)) } else { view.lens };
                canvas.clear_depth(lens);
                draw_ghosts(GHOST_THROUGH_STATICS);
                canvas.clear_depth(lens);
                self.backdrop.draw_depth(&view);
                self.primitives.draw_depth(statics(), lens);
                fragments.draw_depth(&debris, lens);
                surfaces.draw_stage_depth(&view, lens);
                levels.iter().for_each(|group| skins.draw_level_depth(group, &view, lens));
            }
            self.primitives.draw_opaque(props(), &view);
            characters.iter().for_each(|group| skins.draw_lit(group, &view));
            surfaces.draw_cloths(&view);
            characters.iter().chain(&levels).for_each(|group| skins.draw_blended(group, &view));
            let has_water = !scene.waters.is_empty();
            if has_water {
                // Water goes after the ghosts and against their depth, so that it covers only what is under it.
                draw_ghosts(if is_ghost_behind { 0.0 } else { GHOST_OVER_CHARACTERS });
                surfaces.draw_waters(&view);
                if characters.is_empty() {
                    draw_ghosts(GHOST_THROUGH_WATER);
                }
            }
            fragments.draw_glass(&debris, &view);
            if !is_ghost_behind && !has_water {
                draw_ghosts(GHOST_OVER_CHARACTERS);
            }
            self.primitives.draw_glass(&primitives, &view);
            self.marks.draw(&scene.overlay, &view, pixels_per_point);
        });
        Ok(())
    }
}

//! The passes of a frame, in order.

mod backdrop;
mod canvas;
mod marks;
mod shadow;
mod skin;
mod solids;
mod view;

pub use canvas::Canvas;

use crate::{Camera, Look, RenderError, Scene};
use backdrop::Backdrop;
use marks::Marks;
use shadow::Shadow;
use skin::Skins;
use solids::Solids;
use std::sync::Arc;
use three_d::Context;
use view::View;

/// A ghost is two layers of these strengths. In the open both show; inside a wall only the first, and in front
/// of a character only the second, so that the character stays readable.
const GHOST_THROUGH_STATICS: f32 = 0.8;
const GHOST_OVER_CHARACTERS: f32 = 0.55;
/// The second layer where there is no character, or a heat map whose colours it would falsify. It then goes
/// behind, where it can be stronger.
const GHOST_BEHIND: f32 = 1.0;

/// Draws scenes in one OpenGL context. It uploads a model when it first meets it, and frees it once dropped.
pub struct Renderer {
    context: Context,
    backdrop: Backdrop,
    shadow: Shadow,
    skins: Skins,
    solids: Solids,
    marks: Marks,
}

impl Renderer {
    /// `gl` must be current on this thread whenever the renderer or its canvases are used or dropped.
    pub fn new(gl: Arc<three_d::context::Context>) -> Result<Self, RenderError> {
        let context = Context::from_gl_context(gl)?;
        Ok(Self {
            backdrop: Backdrop::new(&context)?,
            shadow: Shadow::new(&context),
            skins: Skins::new(&context)?,
            solids: Solids::new(&context)?,
            marks: Marks::new(&context)?,
            context,
        })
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
        self.skins.upload(scene);
        let skins = &self.skins;
        let characters: Vec<_> = scene
            .characters
            .iter()
            .filter_map(|it| skins.pose(&it.figure, &it.look, &it.highlight))
            .collect();
        let ghosts: Vec<_> = scene
            .ghosts
            .iter()
            .filter_map(|it| Some((skins.pose(&it.figure, &Look::Clay, &[])?, it.color)))
            .collect();
        let solids = self.solids.upload(scene, camera);
        let props = || solids.iter().filter(|it| it.solid.is_prop);
        let statics = || solids.iter().filter(|it| !it.solid.is_prop && !it.is_glass);
        let shows_heat = scene.characters.iter().any(|character| matches!(character.look, Look::Heat(_)));
        let is_ghost_behind = shows_heat || characters.is_empty();
        let view = View::new(scene, camera, size, &self.shadow);

        self.shadow.cast(|| {
            characters.iter().for_each(|character| skins.draw_depth(character, view.light));
            for (ghost, _) in ghosts.iter().filter(|_| characters.is_empty()) {
                skins.draw_depth(ghost, view.light);
            }
            self.solids.draw_depth(props(), view.light);
        });
        canvas.paint(|depth| {
            let draw_ghosts = |share: f32| {
                ghosts.iter().for_each(|(ghost, color)| skins.draw_ghost(ghost, *color, share, &view));
            };
            self.backdrop.draw(&view);
            self.solids.draw_opaque(statics(), &view);
            if is_ghost_behind {
                draw_ghosts(GHOST_BEHIND);
            }
            depth.clear();
            draw_ghosts(GHOST_THROUGH_STATICS);
            depth.clear();
            self.backdrop.draw_depth(&view);
            self.solids.draw_depth(statics(), view.lens);
            self.solids.draw_opaque(props(), &view);
            characters.iter().for_each(|character| skins.draw_lit(character, &view));
            if !is_ghost_behind {
                draw_ghosts(GHOST_OVER_CHARACTERS);
            }
            self.solids.draw_glass(&solids, &view);
            self.marks.draw(&scene.overlay, &view, pixels_per_point);
        });
        Ok(())
    }
}

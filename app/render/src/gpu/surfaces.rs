//! Patches, batches, cloths and waters. Each is some copies of a geometry: for all but a batch, one plain copy.

use super::attributes::{Attribute, bind};
use super::lens::Lens;
use super::shading::{DEPTH_ONLY, OPAQUE, TRANSLUCENT, matrix, program, with_grain};
use super::uploads::{Triangles, Uploads, copies};
use super::view::View;
use crate::bounds::{self, Aabb};
use crate::{Batch, Camera, Geometry, Instance, Instances, RenderError, Scene};
use glam::{Affine3A, Vec3};
use rapier3d::parry::query::PointQuery;
use std::sync::Arc;
use three_d::{Context, Program, RenderStates};

/// Metres: a draw distance that stands for none, and is finite for the shader's sake.
const ENDLESS: f32 = 1e9;
/// Texels. The blur would leave almost nothing of a smaller copy's shadow, so it casts none.
const LEAST_CASTER: f32 = 3.0;

pub(super) struct Surfaces {
    context: Context,
    /// Most scenes need none of the programs, so each is made when it is first needed.
    lit_and_depth: Option<[Program; 2]>,
    water: Option<Program>,
    geometries: Uploads<Geometry, Triangles>,
    lists: Uploads<Instances, [Attribute; 4]>,
    plain: [Attribute; 4],
}

/// One draw call.
struct Surface<'a> {
    geometry: &'a Arc<Geometry>,
    instances: Option<&'a Arc<Instances>>,
    world_from_copies: Affine3A,
    /// In the world.
    bounds: Aabb,
    /// Metres from a copy's origin to its furthest point, at most.
    reach: f32,
    draw_distance: f32,
    grain: f32,
    sway: f32,
    casts_shadow: bool,
}

impl<'a> Surface<'a> {
    fn plain(geometry: &'a Arc<Geometry>) -> Self {
        let (bounds, reach, draw_distance) = (geometry.bounds, ENDLESS, ENDLESS);
        Self {
            geometry,
            instances: None,
            world_from_copies: Affine3A::IDENTITY,
            bounds,
            reach,
            draw_distance,
            grain: 0.0,
            sway: 0.0,
            casts_shadow: true,
        }
    }

    fn of_batch(batch: &'a Batch) -> Self {
        let Aabb { mins, maxs } = batch.geometry.bounds;
        let reach = mins.abs().max(maxs.abs()).length() * batch.instances.largest_scale;
        Self {
            instances: Some(&batch.instances),
            bounds: batch.instances.bounds.add_half_extents(Vec3::splat(reach * (1.0 + batch.sway.abs()))),
            reach,
            draw_distance: batch.draw_distance.min(ENDLESS),
            grain: batch.grain,
            sway: batch.sway,
            casts_shadow: batch.casts_shadow,
            ..Self::plain(&batch.geometry)
        }
    }

    fn on_stage(self, scene: &Scene) -> Self {
        let world_from_copies = scene.world_from_stage.to_affine();
        Self { world_from_copies, bounds: bounds::moved(&self.bounds, &world_from_copies), ..self }
    }
}

/// The batches that are within reach, then the patches, which they partly hide.
fn stage<'a>(scene: &'a Scene, camera: &Camera) -> impl Iterator<Item = Surface<'a>> {
    let eye = camera.eye();
    let near = |batches: &'a [Batch], eye| {
        let is_near =
            move |it: &&Batch| it.instances.bounds.distance_to_local_point(eye, true) < it.draw_distance;
        batches.iter().filter(is_near).map(Surface::of_batch)
    };
    let patches = scene.patches.iter().map(|patch| Surface {
        grain: patch.grain,
        casts_shadow: patch.casts_shadow,
        ..Surface::plain(&patch.geometry)
    });
    let plants = near(&scene.plants, scene.world_from_stage.inverse().point(eye));
    near(&scene.batches, eye).chain(plants.chain(patches).map(|surface| surface.on_stage(scene)))
}

fn casting<'a>(scene: &'a Scene, camera: &Camera) -> impl Iterator<Item = Surface<'a>> {
    stage(scene, camera).filter(|it| it.casts_shadow).chain(scene.cloths.iter().map(Surface::plain))
}

/// Around those that cast a shadow.
pub(super) fn casters(scene: &Scene, camera: &Camera) -> Aabb {
    bounds::union(casting(scene, camera).map(|surface| surface.bounds))
}

impl Surfaces {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            lit_and_depth: None,
            water: None,
            geometries: Uploads::default(),
            lists: Uploads::default(),
            plain: copies(context, &[Instance::PLAIN]),
        }
    }

    pub fn uploads(&self) -> usize {
        self.geometries.count() + self.lists.count()
    }

    pub fn prepare(&mut self, scene: &Scene) -> Result<(), RenderError> {
        self.geometries.free_dropped();
        self.lists.free_dropped();
        let link = |fragment: &str| program(&self.context, include_str!("../shaders/surface.vert"), fragment);
        let lit = scene.patches.len() + scene.plants.len() + scene.batches.len() + scene.cloths.len();
        if self.lit_and_depth.is_none() && lit > 0 {
            let lit = link(&with_grain(include_str!("../shaders/surface.frag")))?;
            self.lit_and_depth = Some([lit, link(include_str!("../shaders/depth.frag"))?]);
        }
        if self.water.is_none() && !scene.waters.is_empty() {
            self.water = Some(link(&with_grain(include_str!("../shaders/water.frag")))?);
        }
        Ok(())
    }

    pub fn draw_shadows(&self, view: &View, light: Lens) {
        let Some([_, depth]) = &self.lit_and_depth else { return };
        let least = LEAST_CASTER * light.texel();
        let casters = casting(view.scene, view.camera).filter(|it| it.reach > least);
        self.draw(depth, casters, DEPTH_ONLY, view, light);
    }

    pub fn draw_stage(&self, view: &View) {
        let Some([lit, _]) = &self.lit_and_depth else { return };
        lit.use_uniform("is_cloth", 0.0_f32);
        self.draw(lit, stage(view.scene, view.camera), OPAQUE, view, view.lens);
    }

    pub fn draw_stage_depth(&self, view: &View, lens: Lens) {
        let Some([_, depth]) = &self.lit_and_depth else { return };
        self.draw(depth, stage(view.scene, view.camera), DEPTH_ONLY, view, lens);
    }

    pub fn draw_cloths(&self, view: &View) {
        let Some([lit, _]) = &self.lit_and_depth else { return };
        lit.use_uniform("is_cloth", 1.0_f32);
        self.draw(lit, view.scene.cloths.iter().map(Surface::plain), OPAQUE, view, view.lens);
    }

    pub fn draw_waters(&self, view: &View) {
        let Some(water) = &self.water else { return };
        let waters = view.scene.waters.iter().map(|water| Surface::plain(&water.0).on_stage(view.scene));
        self.draw(water, waters, TRANSLUCENT, view, view.lens);
    }

    /// What a lens does not see is not even uploaded.
    fn draw<'a>(
        &self,
        program: &Program,
        surfaces: impl Iterator<Item = Surface<'a>>,
        states: RenderStates,
        view: &View,
        lens: Lens,
    ) {
        view.bind(program);
        lens.bind(program);
        for surface in surfaces.filter(|it| !it.geometry.indices.is_empty() && lens.sees(it.bounds)) {
            let triangles = self.geometries.of(surface.geometry, |it| Triangles::new(&self.context, it));
            let list = surface.instances.map(|it| self.lists.of(it, |it| copies(&self.context, &it.list)));
            program.use_uniform("world_from_copies", matrix(surface.world_from_copies.into()));
            program.use_uniform("draw_distance", surface.draw_distance);
            program.use_uniform("sway", surface.sway);
            program.use_uniform_if_required("grain", surface.grain);
            bind(program, list.as_deref().unwrap_or(&self.plain));
            lens.draw_indexed(
                program,
                states,
                &triangles,
                surface.instances.map_or(1, |it| it.list.len() as u32),
            );
        }
    }
}

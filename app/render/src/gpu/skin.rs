//! Skinned meshes: lit, as ghosts, and as depth alone. Figures that look alike are drawn together, by instancing.

mod uploaded;

use super::lens::Lens;
use super::palette::{self, Palette};
use super::uploads::Uploads;
use super::view::{DEPTH_ONLY, OPAQUE, TRANSLUCENT, View, program, unit_color};
use crate::bounds::Bounds;
use crate::heat::HEAT_STOPS;
use crate::{Color, Figure, Look, Model, RenderError, Scene};
use image::RgbaImage;
use std::rc::Rc;
use std::sync::Arc;
use three_d::{Context, InstanceBuffer, Program, RenderStates, Texture2D};
use uploaded::{Part, Uploaded, texture};

/// How far a ghost is pushed from the eye, in character heights, so that a character in the same place wins.
const GHOST_SETBACK: f32 = 0.006;
/// Character heights around a figure's box, for skin that weak influences carry out of it.
const BOUNDS_MARGIN: f32 = 0.05;

pub(super) struct Skins {
    context: Context,
    lit: Program,
    ghost: Program,
    depth: Program,
    cutout_depth: Program,
    white: Texture2D,
    models: Uploads<Model, Uploaded>,
}

/// What the figures of a troop share, besides their model.
#[derive(Clone, Copy, PartialEq)]
enum Dress {
    Materials,
    Clay,
    Heat,
    Ghost(Color),
}

struct Member<'a> {
    figure: &'a Figure,
    dress: Dress,
    heat: &'a [f32],
    highlight: &'a [f32],
}

/// Posed figures that take one draw call for each part of their model.
pub(super) struct Troop {
    uploaded: Rc<Uploaded>,
    dress: Dress,
    /// The joints of each figure in turn.
    joints: Texture2D,
    boxes: Vec<Bounds>,
}

impl Troop {
    pub fn bounds(&self) -> Bounds {
        self.boxes.iter().copied().collect()
    }
}

impl Skins {
    pub fn new(context: &Context) -> Result<Self, RenderError> {
        let vertex = palette::with_palette(include_str!("../shaders/skin.vert"));
        let skinned = |fragment: &str| program(context, &vertex, fragment);
        let with_material = |main: &str| skinned(&[include_str!("../shaders/material.glsl"), main].concat());
        Ok(Self {
            context: context.clone(),
            lit: with_material(include_str!("../shaders/skin.frag"))?,
            ghost: with_material(include_str!("../shaders/ghost.frag"))?,
            depth: skinned(include_str!("../shaders/depth.frag"))?,
            cutout_depth: with_material("void main() { base_color(); }")?,
            white: texture(context, &RgbaImage::from_pixel(1, 1, [255; 4].into())),
            models: Uploads::default(),
        })
    }

    /// The scene's characters, and its ghosts.
    pub fn pose(&self, scene: &Scene) -> (Vec<Troop>, Vec<Troop>) {
        self.models.free_dropped();
        let characters = scene.characters.iter().map(|it| {
            let (dress, heat) = match &it.look {
                Look::Materials => (Dress::Materials, &[][..]),
                Look::Heat(heat) if !heat.is_empty() => (Dress::Heat, &heat[..]),
                Look::Clay | Look::Heat(_) => (Dress::Clay, &[][..]),
            };
            Member { figure: &it.figure, dress, heat, highlight: &it.highlight }
        });
        let ghosts = (scene.ghosts.iter()).map(|it| Member {
            figure: &it.figure,
            dress: Dress::Ghost(it.color),
            heat: &[],
            highlight: &[],
        });
        let margin = BOUNDS_MARGIN * scene.height;
        (self.troops(characters, margin), self.troops(ghosts, margin))
    }

    fn troops<'a>(&self, members: impl Iterator<Item = Member<'a>>, margin: f32) -> Vec<Troop> {
        let mut groups: Vec<Vec<Member>> = Vec::new();
        for member in members {
            let is_like =
                |it: &Member| it.dress == member.dress && Arc::ptr_eq(&it.figure.model, &member.figure.model);
            match groups.iter_mut().find(|group| is_like(&group[0])) {
                Some(group) => group.push(member),
                None => groups.push(vec![member]),
            }
        }
        let mut troops = Vec::new();
        for group in groups {
            let uploaded = self.models.of(&group[0].figure.model, |it| Uploaded::new(&self.context, it));
            for members in group.chunks((Palette::MOST / uploaded.joints.len().max(1)).max(1)) {
                let mut palette = Palette::with_room(members.len() * uploaded.joints.len());
                for Member { figure, heat, highlight, .. } in members {
                    for joint in &uploaded.joints {
                        let of_bone = |values: &[f32]| values.get(joint.bone).copied().unwrap_or_default();
                        let world_from_mesh = figure.world_from_bone(joint.bone) * joint.bone_from_mesh;
                        palette.push(&world_from_mesh, [of_bone(heat), of_bone(highlight)]);
                    }
                }
                troops.push(Troop {
                    uploaded: uploaded.clone(),
                    dress: members[0].dress,
                    joints: palette.upload(&self.context),
                    boxes: members.iter().map(|it| it.figure.bounds().grown(margin)).collect(),
                });
            }
        }
        troops
    }

    pub fn draw_lit(&self, troop: &Troop, view: &View) {
        view.bind(&self.lit);
        let stops = HEAT_STOPS.map(|stop| three_d::Vec3::from(stop.map(|part| f32::from(part) / 255.0)));
        self.lit.use_uniform_array("heat_stops", &stops);
        self.lit.use_uniform("heat_share", f32::from(troop.dress == Dress::Heat));
        self.lit.use_uniform("material_share", f32::from(troop.dress == Dress::Materials));
        self.draw(troop, |_| &self.lit, OPAQUE, view.lens);
    }

    pub fn draw_depth(&self, troop: &Troop, lens: Lens) {
        let program =
            |part: &Part| if part.material.alpha_cutoff.is_some() { &self.cutout_depth } else { &self.depth };
        self.draw(troop, program, DEPTH_ONLY, lens);
    }

    /// Depth goes first, so that only the nearest surface is tinted.
    pub fn draw_ghosts(&self, troop: &Troop, share: f32, view: &View) {
        self.draw_ghost_passes(troop, share, &[DEPTH_ONLY, TRANSLUCENT], view);
    }

    /// Set back as a ghost is, unlike [`draw_depth`](Self::draw_depth).
    pub fn draw_ghost_depth(&self, troop: &Troop, view: &View) {
        self.draw_ghost_passes(troop, 0.0, &[DEPTH_ONLY], view);
    }

    fn draw_ghost_passes(&self, troop: &Troop, share: f32, passes: &[RenderStates], view: &View) {
        let Dress::Ghost(color) = troop.dress else { return };
        view.bind(&self.ghost);
        let [red, green, blue, alpha] = unit_color(color);
        self.ghost.use_uniform("tint", three_d::vec4(red, green, blue, alpha * share));
        self.ghost.use_uniform("setback", GHOST_SETBACK * view.scene.height);
        for &states in passes {
            self.draw(troop, |_| &self.ghost, states, view.lens);
        }
    }

    /// Draws the figures that a lens sees.
    fn draw<'a>(
        &self,
        troop: &Troop,
        program: impl Fn(&Part) -> &'a Program,
        states: RenderStates,
        lens: Lens,
    ) {
        let seen = troop.boxes.iter().enumerate().filter(|(_, bounds)| lens.sees(**bounds));
        let first_joints: Vec<f32> =
            seen.map(|(figure, _)| (figure * troop.uploaded.joints.len()) as f32).collect();
        if first_joints.is_empty() {
            return;
        }
        let first_joints = InstanceBuffer::new_with_data(&self.context, &first_joints);
        for part in &troop.uploaded.parts {
            let (program, material) = (program(part), &part.material);
            lens.bind(program);
            program.use_texture("palette", &troop.joints);
            if program.requires_uniform("material_image") {
                let image =
                    material.base_color_image.and_then(|index| troop.uploaded.textures.get(index)?.as_ref());
                program.use_texture("material_image", image.unwrap_or(&self.white));
                program.use_uniform("material_color", three_d::Vec4::from(material.base_color));
                program.use_uniform("alpha_cutoff", material.alpha_cutoff.unwrap_or(-1.0));
            }
            program.use_uniform_if_required("metallic", material.metallic);
            program.use_uniform_if_required("roughness", material.roughness);
            program.use_uniform_if_required("emissive", three_d::Vec3::from(material.emissive));
            part.bind(program);
            program.use_instance_attribute("first_joint", &first_joints);
            lens.draw_indexed(program, states, &part.indices, first_joints.instance_count());
        }
    }
}

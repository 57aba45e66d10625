//! Skinned meshes: lit, as ghosts, and as depth alone. Models that look alike are drawn together, by instancing.

mod uploaded;

use super::attributes::{Attribute, per_vertex};
use super::lens::Lens;
use super::palette::{self, Palette};
use super::shading::{DEPTH_ONLY, OPAQUE, TRANSLUCENT, program, unit_color};
use super::uploads::Uploads;
use super::view::View;
use crate::bounds::{self, Aabb};
use crate::heat::HEAT_STOPS;
use crate::{Color, Look, Model, PosedModel, RenderError, Scene};
use glam::Vec3;
use image::RgbaImage;
use std::rc::Rc;
use three_d::{Context, InstanceBuffer, Program, RenderStates, Texture2D};
use tonus_formats::Material;
use uploaded::{Part, Uploaded, texture};

/// How far a ghost is pushed from the eye, in character heights, so that a character in the same place wins.
const GHOST_SETBACK: f32 = 0.006;
/// How far a level is drawn toward the eye, so that its own floor wins over the endless one.
const LEVEL_ADVANCE: f32 = 0.004;
/// Character heights around a posed model's box, for skin that weak influences carry out of it.
const BOUNDS_MARGIN: f32 = 0.05;

/// The alpha from which a blended material hides what is behind it, so that strands of hair need no sorting.
const SOLID: f32 = 0.95;

pub(super) struct Skins {
    context: Context,
    lit: Program,
    ghost: Program,
    depth: Program,
    cutout_depth: Program,
    white: Texture2D,
    models: Uploads<Model, Uploaded>,
}

/// What the posed models of a group share, besides their model.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Materials,
    Clay,
    Heat,
    Ghost(Color),
    Level,
}

struct Member<'a> {
    posed: &'a PosedModel,
    style: Style,
    heat: &'a [f32],
    highlight: &'a [f32],
}

/// Posed models that take one draw call for each part of their model.
pub(super) struct Group {
    uploaded: Rc<Uploaded>,
    style: Style,
    hides_bones: bool,
    /// The joints of each posed model in turn.
    joints: Texture2D,
    boxes: Vec<Aabb>,
    /// Per part that is drawn, its positions and normals if they are not the model's own.
    reshaped: Vec<Option<Vec<Attribute>>>,
}

impl Group {
    fn has_materials(&self) -> bool {
        matches!(self.style, Style::Materials | Style::Level)
    }
}

fn cut_out(material: &Material) -> Option<[f32; 2]> {
    Some([material.alpha_cutoff.unwrap_or(-1.0), f32::MAX])
}

/// Around all their posed models.
pub(super) fn bounds_of(groups: &[Group]) -> Aabb {
    bounds::union(groups.iter().flat_map(|group| &group.boxes).copied())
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
            white: texture(context, &RgbaImage::from_pixel(1, 1, [255; 4].into()), Default::default()),
            models: Uploads::default(),
        })
    }

    /// The scene's characters, its ghosts and its levels.
    pub fn pose(&self, scene: &Scene) -> [Vec<Group>; 3] {
        self.models.free_dropped();
        let characters = scene.characters.iter().map(|it| {
            let (style, heat) = match &it.look {
                Look::Materials => (Style::Materials, &[][..]),
                Look::Heat(heat) if !heat.is_empty() => (Style::Heat, &heat[..]),
                Look::Clay | Look::Heat(_) => (Style::Clay, &[][..]),
            };
            Member { posed: &it.posed, style, heat, highlight: &it.highlight }
        });
        let ghosts = (scene.ghosts.iter()).map(|it| Member {
            posed: &it.posed,
            style: Style::Ghost(it.color),
            heat: &[],
            highlight: &[],
        });
        let margin = BOUNDS_MARGIN * scene.height;
        let levels =
            scene.levels.iter().map(|posed| Member { posed, style: Style::Level, heat: &[], highlight: &[] });
        [self.groups(characters, margin), self.groups(ghosts, margin), self.groups(levels, margin)]
    }

    fn groups<'a>(&self, members: impl Iterator<Item = Member<'a>>, margin: f32) -> Vec<Group> {
        let mut alike: Vec<Vec<Member>> = Vec::new();
        for member in members {
            let is_like = |it: &Member| it.style == member.style && it.posed.is_like(member.posed);
            match alike.iter_mut().find(|group| is_like(&group[0])) {
                Some(group) => group.push(member),
                None => alike.push(vec![member]),
            }
        }
        let mut groups = Vec::new();
        for group in alike {
            let uploaded = self.models.of(&group[0].posed.model, |it| Uploaded::new(&self.context, it));
            for members in group.chunks((Palette::MOST / uploaded.joints.len().max(1)).max(1)) {
                let mut palette = Palette::with_capacity(members.len() * uploaded.joints.len());
                for Member { posed, heat, highlight, .. } in members {
                    for joint in &uploaded.joints {
                        let of_bone = |values: &[f32]| values.get(joint.bone).copied().unwrap_or_default();
                        let world_from_mesh = posed.world_from_bone(joint.bone) * joint.bone_from_mesh;
                        let mark = if posed.shows_bone(joint.bone) { of_bone(highlight) } else { -1.0 };
                        palette.push(&world_from_mesh, [of_bone(heat), mark]);
                    }
                }
                let posed = members[0].posed;
                let reshaped = |mesh: usize| {
                    let named =
                        ["position", "normal"].into_iter().zip(posed.reshaped(mesh).into_iter().flatten());
                    named.map(|(name, values)| per_vertex(&self.context, name, &values)).collect()
                };
                groups.push(Group {
                    reshaped: (0..uploaded.parts.len())
                        .map(|mesh| posed.shows(mesh).then(|| reshaped(mesh)))
                        .collect(),
                    uploaded: uploaded.clone(),
                    style: members[0].style,
                    hides_bones: !posed.hidden_bones.is_empty(),
                    joints: palette.upload(&self.context),
                    boxes: members
                        .iter()
                        .map(|it| it.posed.bounds().add_half_extents(Vec3::splat(margin)))
                        .collect(),
                });
            }
        }
        groups
    }

    pub fn draw_lit(&self, group: &Group, view: &View) {
        self.bind_lit(group, view);
        let alphas = |material: &Material| match material.is_blended && group.has_materials() {
            true => Some([SOLID, f32::MAX]),
            false => cut_out(material),
        };
        self.draw(group, |_| &self.lit, alphas, OPAQUE, view.lens);
    }

    /// What [`draw_lit`](Self::draw_lit) left out because it is see-through. It is not sorted.
    pub fn draw_blended(&self, group: &Group, view: &View) {
        if group.has_materials() && group.uploaded.parts.iter().any(|part| part.material.is_blended) {
            self.bind_lit(group, view);
            let alphas = |material: &Material| material.is_blended.then_some([0.0, SOLID]);
            self.draw(group, |_| &self.lit, alphas, TRANSLUCENT, view.lens);
        }
    }

    fn bind_lit(&self, group: &Group, view: &View) {
        view.bind(&self.lit);
        let is_level = group.style == Style::Level;
        self.lit.use_uniform("ground", view.scene.ground);
        self.lit.use_uniform("cutaway", f32::from(is_level));
        self.lit.use_uniform("setback", if is_level { -LEVEL_ADVANCE * view.scene.height } else { 0.0 });
        let stops = HEAT_STOPS.map(|stop| three_d::Vec3::from(stop.map(|part| f32::from(part) / 255.0)));
        self.lit.use_uniform_array("heat_stops", &stops);
        self.lit.use_uniform("heat_share", f32::from(group.style == Style::Heat));
        self.lit.use_uniform("material_share", f32::from(group.has_materials()));
    }

    /// The same depth as [`draw_lit`](Self::draw_lit) gives.
    pub fn draw_level_depth(&self, group: &Group, view: &View, lens: Lens) {
        self.bind_lit(group, view);
        self.draw(group, |_| &self.lit, cut_out, DEPTH_ONLY, lens);
    }

    pub fn draw_depth(&self, group: &Group, lens: Lens) {
        let program = |part: &Part| {
            if group.hides_bones || part.material.alpha_cutoff.is_some() {
                &self.cutout_depth
            } else {
                &self.depth
            }
        };
        self.draw(group, program, cut_out, DEPTH_ONLY, lens);
    }

    /// Depth goes first, so that only the nearest surface is tinted. With a `share` of 0 it is all that is drawn,
    /// set back as a ghost is.
    pub fn draw_ghosts(&self, group: &Group, share: f32, view: &View) {
        let Style::Ghost(color) = group.style else { return };
        view.bind(&self.ghost);
        let [red, green, blue, alpha] = unit_color(color);
        self.ghost.use_uniform("tint", three_d::vec4(red, green, blue, alpha * share));
        self.ghost.use_uniform("setback", GHOST_SETBACK * view.scene.height);
        self.draw(group, |_| &self.ghost, cut_out, DEPTH_ONLY, view.lens);
        if share > 0.0 {
            self.draw(group, |_| &self.ghost, cut_out, TRANSLUCENT, view.lens);
        }
    }

    /// Draws the posed models that a lens sees, and of each material the range of alpha that `alphas` gives.
    fn draw<'a>(
        &self,
        group: &Group,
        program: impl Fn(&Part) -> &'a Program,
        alphas: impl Fn(&Material) -> Option<[f32; 2]>,
        states: RenderStates,
        lens: Lens,
    ) {
        let seen = group.boxes.iter().enumerate().filter(|(_, bounds)| lens.sees(**bounds));
        let first_joints: Vec<f32> =
            seen.map(|(posed, _)| (posed * group.uploaded.joints.len()) as f32).collect();
        if first_joints.is_empty() {
            return;
        }
        let first_joints = InstanceBuffer::new_with_data(&self.context, &first_joints);
        for (part, reshaped) in group.uploaded.parts.iter().zip(&group.reshaped) {
            let Some((alphas, reshaped)) = alphas(&part.material).zip(reshaped.as_ref()) else { continue };
            let (program, material) = (program(part), &part.material);
            lens.bind(program);
            program.use_texture("palette", &group.joints);
            if program.requires_uniform("material_image") {
                program.use_texture("material_image", part.texture.as_deref().unwrap_or(&self.white));
                program.use_uniform("material_color", three_d::Vec4::from(material.base_color));
                program.use_uniform("alphas", three_d::Vec2::from(alphas));
            }
            program.use_uniform_if_required("unlit", f32::from(material.is_unlit));
            program.use_uniform_if_required("metallic", material.metallic);
            program.use_uniform_if_required("roughness", material.roughness);
            program.use_uniform_if_required("emissive", three_d::Vec3::from(material.emissive));
            program.use_instance_attribute("first_joint", &first_joints);
            lens.draw_changed(program, states, &part.triangles, reshaped, first_joints.instance_count());
        }
    }
}
